package dev.sqlveil.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.spec.McpSchema.CallToolRequest;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.Tool;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OwnMcpServerTest {
  @Test
  void aClientFindsAndCallsBothKindsOfTool() {
    try (TestDatabase shop = TestDatabase.shop(Engine.SQLITE);
        McpSyncClient client = start(shop.jdbcUrl())) {
      client.initialize();
      assertThat(client.listTools().tools())
          .map(Tool::name)
          .contains("opening_hours", "run_select");
      assertThat(call(client, "opening_hours", Map.of()).toString()).contains("9 to 5");

      CallToolResult rows =
          call(client, "run_select", Map.of("sql", "SELECT id, ssn FROM customers WHERE id = 1"));
      assertThat(rows.content().toString()).contains("<untrusted-data-", "[[1,\"<redacted>\"]]");
      assertThat(rows.toString()).doesNotContain("canary");

      CallToolResult refusal = call(client, "run_select", Map.of("sql", "DROP TABLE customers"));
      assertThat(refusal.isError()).isTrue();
      assertThat(refusal.structuredContent().toString()).contains("code=not_a_query");
    }
  }

  private static McpSyncClient start(String url) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath = System.getProperty("java.class.path");
    ServerParameters server =
        ServerParameters.builder(java)
            .args("-XX:TieredStopAtLevel=1", "-cp", classPath, OwnMcpServer.class.getName(), url)
            .build();
    return McpClient.sync(new StdioClientTransport(server, McpJsonDefaults.getMapper()))
        .initializationTimeout(Duration.ofMinutes(2))
        .requestTimeout(Duration.ofMinutes(2))
        .build();
  }

  private static CallToolResult call(McpSyncClient client, String tool, Map<String, Object> given) {
    return client.callTool(CallToolRequest.builder(tool).arguments(given).build());
  }
}
