package dev.sqlveil.mcp;

import dev.sqlveil.database.Cancellation;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCNotification;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCRequest;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import io.modelcontextprotocol.modern.server.McpRequestManager;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import io.modelcontextprotocol.modern.server.transport.HttpServletMcpTransport;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import reactor.core.publisher.Mono;

/** Revision 2026-07-28 over HTTP: the SDK's transport, with a hang-up taken as a cancel. */
final class SessionlessEndpoint implements McpRequestManager {
  private static final String REQUEST = HttpServletRequest.class.getName();

  /** A reply repeats its request's id, and must stay within 1 MiB. */
  private static final int MAX_ID_CHARS = 512;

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
      throws IOException, ServletException {
    transport.service(request, response);
  }

  @Override
  public Mono<McpTransportResponse> handleBlocking(
      McpTransportContext context, JSONRPCRequest request) {
    if (request.id() instanceof String id && id.length() > MAX_ID_CHARS) {
      return Mono.just(
          McpTransportResponse.error(
              Messages.error(null, ErrorCodes.INVALID_REQUEST, "The id is too long")));
    }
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
