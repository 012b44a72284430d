package dev.sqlveil.mcp;

import com.fasterxml.jackson.databind.util.RawValue;
import dev.sqlveil.database.Consent;
import io.modelcontextprotocol.json.schema.JsonSchemaValidator.ValidationResponse;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCRequest;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.McpSchema.CallToolOutcome;
import io.modelcontextprotocol.modern.McpSchema.CallToolRequest;
import io.modelcontextprotocol.modern.McpSchema.CallToolResult;
import io.modelcontextprotocol.modern.server.HmacRequestStateCodec;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.McpSyncResponse;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import io.modelcontextprotocol.modern.server.feature.McpSyncTool;
import io.modelcontextprotocol.modern.server.feature.McpSyncToolRepository;
import io.modelcontextprotocol.modern.server.feature.ToolsFeature;
import io.modelcontextprotocol.modern.server.feature.ToolsPage;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Presents a {@link Toolbox} to the SDK's server. */
final class SdkTools implements McpSyncToolRepository {
  private static final Map<String, Object> ANY_ARGUMENTS = Map.of("type", "object");

  private final Caller caller;
  private final Tickets tickets;

  private SdkTools(Caller caller, Tickets tickets) {
    this.tickets = tickets;
    this.caller = caller;
  }

  static McpServer server(Caller caller, Tickets tickets, String version, byte[] stateKey) {
    return McpServer.builder()
        .serverInfo(
            new McpSchema.Implementation(Protocol.SERVER_NAME, null, version, null, null, null))
        .instructions(caller.toolbox().instructions())
        .jsonMapper(Json.SDK)
        .requestStateCodec(
            HmacRequestStateCodec.builder()
                .key(stateKey)
                .ttl(Question.PATIENCE)
                .jsonMapper(Json.SDK)
                .build())
        // The toolbox checks the arguments. The SDK's refusal would have no envelope and no audit.
        .feature(
            ToolsFeature.ofSync(
                new SdkTools(caller, tickets),
                Json.SDK,
                (schema, value) -> ValidationResponse.asValid(null),
                0,
                McpSchema.CacheScope.PRIVATE))
        .build();
  }

  /** Does the work on this thread. */
  static JSONRPCResponse answer(McpServer server, Exchange exchange, JSONRPCRequest request) {
    McpTransportResponse response = server.handleBlocking(exchange.context(), request).block();
    if (response instanceof McpTransportResponse.Result result) {
      return result.response();
    }
    if (response instanceof McpTransportResponse.Error error) {
      return error.response();
    }
    throw new IllegalStateException("The SDK's server gave no single reply");
  }

  @Override
  public ToolsPage list(McpRequestContext context, @Nullable String cursor) {
    return ToolsPage.of(caller.toolbox().refreshed().stream().map(SdkTools::definition).toList());
  }

  @Override
  public @Nullable McpSyncTool find(McpRequestContext context, String name) {
    Tool tool = caller.find(name, client(context));
    if (tool == null) {
      return null;
    }
    // A call needs none of the definition, which is slow to convert.
    var named = new McpSchema.Tool(name, null, null, ANY_ARGUMENTS, null, null, null, null);
    return McpSyncTool.of(
        named, (same, request) -> McpSyncResponse.result(call(tool, same, request)));
  }

  private static McpSchema.Tool definition(Tool tool) {
    return Json.MAPPER.convertValue(tool.definition(), McpSchema.Tool.class);
  }

  private CallToolOutcome call(Tool tool, McpRequestContext context, CallToolRequest request) {
    if (!context.clientCapabilities().supportsElicitationForm()) {
      return outcome(run(tool, context, request, null));
    }
    var repeated = new RepeatedCall(tickets, request);
    ToolResult result = run(tool, context, request, repeated);
    return repeated.question().map(CallToolOutcome.class::cast).orElseGet(() -> outcome(result));
  }

  private ToolResult run(
      Tool tool, McpRequestContext context, CallToolRequest request, @Nullable Consent consent) {
    Map<String, Object> arguments = Objects.requireNonNullElse(request.arguments(), Map.of());
    Exchange exchange = Exchange.of(context.transportContext());
    return caller.run(tool, arguments, client(context), exchange.cancellation(), consent).result();
  }

  private static CallToolOutcome outcome(ToolResult result) {
    return CallToolResult.builder()
        .addContent(McpSchema.TextContent.builder(result.text()).build())
        // Raw, so that the rows are not parsed and written a second time.
        .structuredContent(new RawValue(result.json()))
        .isError(result.isError())
        .build();
  }

  private static @Nullable String client(McpRequestContext context) {
    return context.clientInfo() == null ? null : context.clientInfo().name();
  }
}
