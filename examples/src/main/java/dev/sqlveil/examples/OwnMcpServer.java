package dev.sqlveil.examples;

import com.zaxxer.hikari.HikariDataSource;
import dev.sqlveil.database.Call;
import dev.sqlveil.database.GuardedDatabase;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.mcp.ToolDefinition;
import dev.sqlveil.mcp.ToolResult;
import dev.sqlveil.mcp.ToolServer;
import dev.sqlveil.schema.Dialect;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.transport.StdioServerTransportProvider;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.Tool;
import io.modelcontextprotocol.spec.McpSchema.ToolAnnotations;
import java.util.Map;
import java.util.Objects;

/** An application's own MCP server, on the MCP Java SDK, with sqlveil's tools beside its own. */
public final class OwnMcpServer {
  private OwnMcpServer() {}

  /** Takes a JDBC URL, and serves on standard input and output. */
  public static void main(String[] arguments) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(arguments[0]);
    GuardedDatabase database = GuardedDatabase.of(pool, Policy.defaults());
    Dialect dialect = database.guard().dialect();

    var server =
        McpServer.sync(new StdioServerTransportProvider(McpJsonDefaults.getMapper()))
            .serverInfo("shop", "1")
            .validateToolInputs(false) // sqlveil checks its own, and fences and audits the refusal.
            .toolCall(
                Tool.builder("opening_hours", Map.of("type", "object")).build(),
                (client, request) -> CallToolResult.builder().addTextContent("9 to 5").build());

    ToolServer sqlveil = ToolServer.builder().database("shop", dialect, database).build();
    for (ToolDefinition tool : sqlveil.tools()) {
      server.toolCall(
          Tool.builder(tool.name(), tool.inputSchema())
              .description(tool.description())
              .annotations(ToolAnnotations.builder().readOnlyHint(tool.readOnly()).build())
              .build(),
          (client, request) -> {
            Map<String, Object> given = Objects.requireNonNullElse(request.arguments(), Map.of());
            ToolResult result = tool.call(given, Call.of("mcp"));
            return CallToolResult.builder()
                .addTextContent(result.text())
                .structuredContent(result.structuredContent())
                .isError(result.isError())
                .build();
          });
    }
    server.build();
  }
}
