package dev.sqlveil.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sqlveil.database.Cancellation;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCNotification;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCRequest;
import io.modelcontextprotocol.modern.server.McpRequestManager;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import io.modelcontextprotocol.modern.server.transport.HttpServletMcpTransport;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import reactor.core.publisher.Mono;

/** Revision 2026-07-28 over HTTP: the SDK's transport, with a hang-up taken as a cancel. */
final class SessionlessEndpoint implements McpRequestManager {
  private static final String REQUEST = HttpServletRequest.class.getName();

  private final Protocol protocol;
  private final HttpCalls calls;
  private final HttpServletMcpTransport transport;

  SessionlessEndpoint(Protocol protocol, HttpCalls calls) {
    this.protocol = protocol;
    this.calls = calls;
    transport =
        HttpServletMcpTransport.builder(this)
            .jsonMapper(Json.SDK)
            .maxRequestSize(BufferedRequest.MAX_BYTES)
            // Addressing has checked Host and Origin, for both eras alike.
            .httpHeaderValidator(headers -> {})
            .contextExtractor(request -> McpTransportContext.create(Map.of(REQUEST, request)))
            .build();
  }

  void post(BufferedRequest request, HttpServletResponse response)
      throws HttpError, IOException, ServletException {
    // Held back, so that its size can be checked and it leaves in one piece.
    var reply = new StringWriter();
    transport.service(
        request,
        new HttpServletResponseWrapper(response) {
          @Override
          public PrintWriter getWriter() {
            return new PrintWriter(reply);
          }
        });
    byte[] body = reply.toString().getBytes(UTF_8);
    if (body.length > ToolServer.MAX_MESSAGE_BYTES) {
      throw new HttpError(400, "The reply would pass 1 MiB.");
    }
    if (body.length > 0) {
      response.setContentLength(body.length);
      response.getOutputStream().write(body);
    }
  }

  @Override
  public Mono<McpTransportResponse> handleBlocking(
      McpTransportContext context, JSONRPCRequest request) {
    var exchange = new Exchange(new Cancellation(), message -> {});
    return Mono.fromSupplier(
        () ->
            calls.watching(
                (HttpServletRequest) context.get(REQUEST),
                exchange.cancellation(),
                () -> protocol.server().handleBlocking(exchange.context(), request).block()));
  }

  @Override
  public Mono<McpTransportResponse> handle(McpTransportContext context, JSONRPCRequest request) {
    return handleBlocking(context, request);
  }

  @Override
  public Mono<Void> handleNotification(
      McpTransportContext context, JSONRPCNotification notification) {
    return Mono.empty();
  }
}
