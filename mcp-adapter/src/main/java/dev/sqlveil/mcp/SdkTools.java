package dev.sqlveil.mcp;

import com.fasterxml.jackson.databind.util.RawValue;
import dev.sqlveil.database.Call;
import dev.sqlveil.database.Consent;
import dev.sqlveil.database.SqlveilException;
import io.modelcontextprotocol.json.schema.JsonSchemaValidator.ValidationResponse;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.McpSchema.CallToolOutcome;
import io.modelcontextprotocol.modern.McpSchema.CallToolRequest;
import io.modelcontextprotocol.modern.McpSchema.CallToolResult;
import io.modelcontextprotocol.modern.server.McpFeature;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.McpSyncResponse;
import io.modelcontextprotocol.modern.server.feature.McpSyncTool;
import io.modelcontextprotocol.modern.server.feature.McpSyncToolRepository;
import io.modelcontextprotocol.modern.server.feature.ToolsFeature;
import io.modelcontextprotocol.modern.server.feature.ToolsPage;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Presents a {@link Toolbox} to the SDK's server. */
final class SdkTools implements McpSyncToolRepository {
  private final Toolbox toolbox;
  private final Call user;
  private final @Nullable Admission admission;
  private final Tickets tickets = new Tickets();

  /** {@code admission} is null where the transport bounds the calls itself. */
  SdkTools(Toolbox toolbox, Call user, @Nullable Admission admission) {
    this.toolbox = toolbox;
    this.user = user;
    this.admission = admission;
  }

  McpFeature feature() {
    // The toolbox checks the arguments. The SDK's refusal would have no envelope and no audit.
    return ToolsFeature.ofSync(
        this,
        Json.SDK,
        (schema, value) -> ValidationResponse.asValid(null),
        0,
        McpSchema.CacheScope.PRIVATE);
  }

  @Override
  public ToolsPage list(McpRequestContext context, @Nullable String cursor) {
    return ToolsPage.of(toolbox.refreshed().stream().map(SdkTools::definition).toList());
  }

  @Override
  public @Nullable McpSyncTool find(McpRequestContext context, String name) {
    Tool tool = toolbox.find(name);
    if (tool == null) {
      toolbox.recordUnknownTool(caller(context));
      return null;
    }
    return McpSyncTool.of(
        definition(tool), (same, request) -> McpSyncResponse.result(call(tool, same, request)));
  }

  private static McpSchema.Tool definition(Tool tool) {
    var annotations =
        new McpSchema.ToolAnnotations(
            null,
            /* readOnlyHint= */ tool.readOnly(),
            /* destructiveHint= */ !tool.readOnly(),
            /* idempotentHint= */ null,
            /* openWorldHint= */ false);
    return new McpSchema.Tool(
        tool.name(), null, tool.description(), tool.inputSchema(), null, annotations, null, null);
  }

  private CallToolOutcome call(Tool tool, McpRequestContext context, CallToolRequest request) {
    if (!context.clientCapabilities().supportsElicitationForm()) {
      return outcome(
          run(tool, context, request, Exchange.of(context.transportContext()).consent()));
    }
    var repeated = new RepeatedCall(tickets, request);
    ToolResult result = run(tool, context, request, repeated);
    return repeated.question().map(CallToolOutcome.class::cast).orElseGet(() -> outcome(result));
  }

  private ToolResult run(
      Tool tool, McpRequestContext context, CallToolRequest request, @Nullable Consent consent) {
    Map<String, Object> arguments = Objects.requireNonNullElse(request.arguments(), Map.of());
    Call call = caller(context);
    if (admission == null) {
      return toolbox.call(tool, arguments, consent == null ? call : call.consent(consent));
    }
    try (Admission.Turn turn =
        admission.enter(
            toolbox.databaseOf(tool, arguments),
            Exchange.of(context.transportContext()).cancellation())) {
      return toolbox.call(
          tool, arguments, consent == null ? call : call.consent(turn.yieldingTo(consent)));
    } catch (SqlveilException busy) {
      return toolbox.refuse(tool, arguments, call, busy);
    }
  }

  private static CallToolOutcome outcome(ToolResult result) {
    return CallToolResult.builder()
        .addContent(McpSchema.TextContent.builder(result.text()).build())
        // Raw, so that the rows are not parsed and written a second time.
        .structuredContent(new RawValue(result.json()))
        .isError(result.isError())
        .build();
  }

  private Call caller(McpRequestContext context) {
    Call call = user.cancellation(Exchange.of(context.transportContext()).cancellation());
    return context.clientInfo() == null ? call : call.client(context.clientInfo().name());
  }
}
