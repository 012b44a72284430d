package dev.sqlveil.mcp;

import com.fasterxml.jackson.databind.util.RawValue;
import dev.sqlveil.database.Call;
import dev.sqlveil.database.Cancellation;
import io.modelcontextprotocol.json.schema.JsonSchemaValidator.ValidationResponse;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.McpSchema.CallToolOutcome;
import io.modelcontextprotocol.modern.McpSchema.CallToolResult;
import io.modelcontextprotocol.modern.server.McpFeature;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.McpSyncResponse;
import io.modelcontextprotocol.modern.server.feature.McpSyncTool;
import io.modelcontextprotocol.modern.server.feature.McpSyncToolRepository;
import io.modelcontextprotocol.modern.server.feature.ToolsFeature;
import io.modelcontextprotocol.modern.server.feature.ToolsPage;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Presents a {@link Toolbox} to the SDK's server. */
final class SdkTools implements McpSyncToolRepository {
  /** The key under which a transport may put a request's {@link Cancellation} in its context. */
  static final String CANCELLATION = Cancellation.class.getName();

  private static final McpSchema.ToolAnnotations READ_ONLY =
      new McpSchema.ToolAnnotations(
          null,
          /* readOnlyHint= */ true,
          /* destructiveHint= */ false,
          /* idempotentHint= */ true,
          /* openWorldHint= */ false);

  private final Toolbox toolbox;
  private final Map<String, McpSyncTool> tools = new LinkedHashMap<>();

  private SdkTools(Toolbox toolbox) {
    this.toolbox = toolbox;
    toolbox.tools().forEach(tool -> tools.put(tool.name(), adapt(tool)));
  }

  static McpFeature feature(Toolbox toolbox) {
    // The toolbox checks the arguments. The SDK's refusal would have no envelope and no audit.
    return ToolsFeature.ofSync(
        new SdkTools(toolbox),
        Json.SDK,
        (schema, value) -> ValidationResponse.asValid(null),
        0,
        McpSchema.CacheScope.PRIVATE);
  }

  @Override
  public ToolsPage list(McpRequestContext context, @Nullable String cursor) {
    return ToolsPage.of(tools.values().stream().map(McpSyncTool::definition).toList());
  }

  @Override
  public @Nullable McpSyncTool find(McpRequestContext context, String name) {
    McpSyncTool tool = tools.get(name);
    if (tool == null) {
      toolbox.recordUnknownTool(caller(context));
    }
    return tool;
  }

  private McpSyncTool adapt(Tool tool) {
    return McpSyncTool.of(
        new McpSchema.Tool(
            tool.name(), null, tool.description(), tool.inputSchema(), null, READ_ONLY, null, null),
        (context, request) -> {
          Map<String, Object> arguments = Objects.requireNonNullElse(request.arguments(), Map.of());
          return McpSyncResponse.result(outcome(toolbox.call(tool, arguments, caller(context))));
        });
  }

  private static CallToolOutcome outcome(ToolResult result) {
    return CallToolResult.builder()
        .addContent(McpSchema.TextContent.builder(result.text()).build())
        // Raw, so that the rows are not parsed and written a second time.
        .structuredContent(new RawValue(result.json()))
        .isError(result.isError())
        .build();
  }

  private static Call caller(McpRequestContext context) {
    Call call = Call.of("mcp");
    if (context.clientInfo() != null) {
      call = call.client(context.clientInfo().name());
    }
    if (context.transportContext().get(CANCELLATION) instanceof Cancellation cancellation) {
      call = call.cancellation(cancellation);
    }
    return call;
  }
}
