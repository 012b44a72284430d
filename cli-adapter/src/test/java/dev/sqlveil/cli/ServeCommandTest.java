package dev.sqlveil.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sqlveil.cli.ServerProcess.Era;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The real process, over its standard streams. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ServeCommandTest {
  private static final String ENDLESS =
      "SELECT count(*) AS endless FROM generate_series(1, 100000) a, generate_series(1, 100000) b,"
          + " generate_series(1, 100000) c";

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(Era.class)
  void servesTheDemoAndAuditsEachCall(Era era) throws Exception {
    try (var server = new ServerProcess(era, folder, "--demo")) {
      assertThat(server.greet().path("instructions").asText()).contains("search_schema");
      assertThat(server.request("tools/list", Map.of()).findValuesAsText("name"))
          .contains("run_select");

      JsonNode found = server.call("search_schema", Map.of("query", "support tickets"));
      assertThat(found.at("/structuredContent/results/0/name").asText()).isEqualTo("tickets");
      JsonNode rows =
          server.call(
              "run_select",
              Map.of(
                  "sql",
                  "SELECT id, email, ? FROM customers WHERE id = 1",
                  "params",
                  List.of("Zoë 日本")));
      assertThat(rows.at("/structuredContent/rows")).hasToString("[[1,\"<redacted>\",\"Zoë 日本\"]]");
      assertThat(server.call("sample_rows", Map.of("table", "payroll")).path("isError").asBoolean())
          .isTrue();

      assertThat(server.finish()).isEmpty();
      assertThat(server.log()).isEmpty();
    }
    Run history =
        Run.sqlveil(
            "history", "--mcp", "--format=json", "--audit", folder.resolve("sqlveil/audit.jsonl"));
    assertThat(history.jsonLines())
        .extracting(line -> line.get("client").asText() + " " + line.get("tool").asText())
        .containsExactly(
            "test-client search_schema", "test-client run_select", "test-client sample_rows");
  }

  @Test
  void answersEachOf3000CallsSentBeforeAnyReplyIsRead() throws Exception {
    try (var server = new ServerProcess(Era.HANDSHAKE, folder, "--demo")) {
      server.greet();
      for (int id = 2; id < 3002; id++) {
        server.sendCall("run_select", Map.of("sql", "SELECT " + id));
      }
      List<JsonNode> replies = server.finish();

      assertThat(replies)
          .hasSize(3000)
          .extracting(reply -> reply.get("id"))
          .doesNotHaveDuplicates();
      assertThat(replies)
          .allSatisfy(
              reply ->
                  assertThat(reply.at("/result/structuredContent/rows/0/0"))
                      .isEqualTo(reply.get("id")));
    }
  }

  @Test
  void cancellingOrStoppingEndsTheQueryInTheDatabase() throws Exception {
    Path policy = Files.writeString(folder.resolve("policy.yaml"), "timeout: 10m");
    try (TestDatabase database = TestDatabase.shop(Engine.POSTGRESQL);
        var server =
            new ServerProcess(
                Era.HANDSHAKE, folder, "--url=" + database.url(), "--policy=" + policy)) {
      server.greet();
      int slow = server.sendCall("run_select", Map.of("sql", ENDLESS));
      awaitEndlessQueries(database, 1);
      assertThat(server.call("run_select", Map.of("sql", "SELECT 7")).at("/structuredContent/rows"))
          .hasToString("[[7]]");

      server.notify("notifications/cancelled", Map.of("requestId", slow));
      awaitEndlessQueries(database, 0);
      assertThat(server.request("ping", Map.of()))
          .as("the next reply is not the cancelled call's")
          .isEmpty();

      server.sendCall("run_select", Map.of("sql", ENDLESS));
      awaitEndlessQueries(database, 1);
      server.terminate();
      awaitEndlessQueries(database, 0);
    }
  }

  @Test
  void oneDatabaseThatHangsHoldsUpNeitherTheListingNorTheOthers() throws Exception {
    try (TestDatabase shop = TestDatabase.shop(Engine.SQLITE);
        var silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      Files.writeString(folder.resolve("password"), "pw-canary-4471\n");
      Path config =
          Files.writeString(
              folder.resolve("sqlveil.yaml"),
              """
              connections:
                down:
                  url: postgresql://user_canary@127.0.0.1:%d/db_canary
                  password: ${file:password}
                shop:
                  url: %s
                hidden:
                  url: ${env:NEVER_READ}
              expose: [down, shop]
              """
                  .formatted(silent.getLocalPort(), shop.url()));
      try (var server = new ServerProcess(Era.SESSIONLESS, folder, "--config=" + config)) {
        assertThat(server.call("list_connections", Map.of()).findValuesAsText("engine"))
            .containsExactly("postgresql", "sqlite");
        assertThat(select(server, "shop").at("/structuredContent/rows")).hasToString("[[1]]");
        assertThat(select(server, "hidden").at("/structuredContent/error/code").asText())
            .isEqualTo("unknown_connection");

        closeEarly(silent);
        JsonNode failure = select(server, "down");
        assertThat(failure.at("/structuredContent/error/code").asText())
            .isEqualTo("connection_failed");
        server.finish();
        assertThat(failure + server.log()).doesNotContain("canary", "127.0.0.1");
      }
    }
  }

  private static void closeEarly(AutoCloseable resource) throws Exception {
    resource.close();
  }

  private static JsonNode select(ServerProcess server, String connection) throws Exception {
    return server.call("run_select", Map.of("sql", "SELECT 1", "connection", connection));
  }

  private static void awaitEndlessQueries(TestDatabase database, int expected) throws Exception {
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      while (true) {
        try (ResultSet count =
            statement.executeQuery(
                "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
                    + " AND state = 'active' AND query LIKE '%endless%' AND pid <> pg_backend_pid()"
                    + " AND backend_type = 'client backend'")) {
          if (count.next() && count.getInt(1) == expected) {
            return;
          }
        }
        Thread.sleep(50);
      }
    }
  }
}
