package dev.sqlveil.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sqlveil.database.GuardedDatabase;
import dev.sqlveil.database.WritableDatabase;
import dev.sqlveil.database.audit.AuditRecord;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.mcp.TestClient.Era;
import dev.sqlveil.redaction.LogReader;
import dev.sqlveil.redaction.Redactor;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ToolServerTest {
  private static final String PING = "{\"jsonrpc\":\"2.0\",\"id\":\"last\",\"method\":\"ping\"}";

  private static TestDatabase shop;

  private final List<AuditRecord> audit = new CopyOnWriteArrayList<>();
  private final ToolServer.Builder server = ToolServer.builder().audit(audit::add);

  @TempDir Path folder;

  @BeforeAll
  static void createShop() {
    shop = TestDatabase.shop(Engine.SQLITE);
  }

  @AfterAll
  static void dropShop() {
    shop.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          run_select       | {"sql":"SELECT ?, ?","params":[0.5,null],"limit":1.0} | [[0.5,null]]
          run_select       | {"sql":"SELECT 1","params":null,"connection":"shop"}  | [[1]]
          run_select       | {"sql":"SELECT 1","limit":99999999999}                | [[1]]
          explain_query    | {"sql":"SELECT id FROM orders"}                       | SCAN
          sample_rows      | {"table":"customers","limit":1}                       | <redacted>
          search_schema    | {"query":"orders","limit":1}                          | {"results":[{"name":"orders"
          describe_object  | {"names":["ORDERS"],"ddl":true}                       | CREATE TABLE
          describe_object  | {"names":"orders"}                                    | customer_id
          get_join_path    | {"from":"orders","to":"customers"}                    | JOIN
          orient           | {}                                                    | sqlite
          list_connections | {}                                                    | [{"name":"shop","engine":"sqlite"}]
          """)
  void eachToolAnswersInAnEnvelopeAndIsAuditedOnce(String tool, String arguments, String part)
      throws IOException {
    expose("shop", Policy.defaults());
    JsonNode result = callTool(tool, arguments);

    assertThat(result.path("isError").asBoolean()).isFalse();
    assertThat(result.get("structuredContent").toString()).contains(part);
    assertThat(audit)
        .extracting(record -> record.tool() + " " + record.outcome())
        .containsExactly(tool + " ok");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          run_select      | null                                     | invalid_arguments
          run_select      | {"sql":7}                                | invalid_arguments
          run_select      | {"canary":"SELECT 1"}                    | invalid_arguments
          run_select      | {"sql":"SELECT 1","limit":0}             | invalid_arguments
          run_select      | {"sql":"SELECT 1","limit":1.5}           | invalid_arguments
          run_select      | {"sql":"SELECT ?","params":[[1]]}        | invalid_arguments
          describe_object | {"names":[]}                             | invalid_arguments
          describe_object | {"names":[null]}                         | invalid_arguments
          orient          | {"connection":"canary"}                  | unknown_connection
          run_select      | {"sql":"SELECT 1 FROM customers WHERE ssn > ''"} | masked_column_use
          """)
  void aRefusalComesInAnEnvelopeAndIsAuditedOnce(String tool, String arguments, String code)
      throws IOException {
    expose("shop", Policy.defaults());
    JsonNode result = callTool(tool, arguments);

    assertThat(result.path("isError").asBoolean()).isTrue();
    assertThat(result.at("/structuredContent/error/code").asText()).isEqualTo(code);
    assertThat(audit).extracting(AuditRecord::outcome).containsExactly(code);
    assertThat(audit.get(0).json()).doesNotContain("canary");
  }

  @Test
  void withSeveralDatabasesEachCallNamesOne() throws IOException {
    expose("open", Policy.defaults());
    expose("strict", Policy.builder().denyTables("payroll").build());

    assertThat(callTool("sample_rows", "{\"table\":\"payroll\"}").toString())
        .contains("`connection` is missing");
    assertThat(
            callTool("sample_rows", "{\"table\":\"payroll\",\"connection\":\"open\"}")
                .get("isError")
                .asBoolean())
        .isFalse();
    assertThat(
            callTool("sample_rows", "{\"table\":\"payroll\",\"connection\":\"strict\"}")
                .get("isError")
                .asBoolean())
        .isTrue();
  }

  @ParameterizedTest
  @EnumSource(Era.class)
  void theFullestListingIsSmallAndOnlyExecuteWrites(Era era) throws IOException {
    expose("one", Policy.defaults());
    expose("two", Policy.defaults());
    server.log("database", LogReader.of(folder.resolve("database.log"), Redactor.defaults()));
    server.setup(new Additions(List.of())).allowWrites("one", writable());
    try (var client = new StdioClient(server.build(), era)) {
      JsonNode reply = client.send(client.message("tools/list", Map.of()));

      assertThat(reply.toString().getBytes(UTF_8).length).isLessThanOrEqualTo(6000);
      assertThat(reply.at("/result/tools"))
          .hasSize(11)
          .filteredOn(tool -> !tool.at("/annotations/readOnlyHint").asBoolean())
          .extracting(tool -> tool.get("name").asText())
          .containsExactly("execute");
    }
  }

  @Test
  void executeExistsOnlyWhereWritesAreAllowed() throws IOException {
    expose("one", Policy.defaults());
    expose("two", Policy.defaults());
    assertThat(server.build().tools()).extracting(ToolDefinition::name).doesNotContain("execute");

    server.allowWrites("one", writable());
    String arguments = "{\"sql\":\"DELETE FROM orders WHERE id = 1\",\"connection\":\"two\"}";
    assertThat(callTool("execute", arguments).at("/structuredContent/error/code").asText())
        .isEqualTo("write_not_allowed");
  }

  @Test
  void aDatabaseAddedMeanwhileIsServedAndTheClientIsTold() throws IOException {
    List<NamedDatabase> added = new CopyOnWriteArrayList<>();
    expose("shop", Policy.builder().denyTables("payroll").build());
    try (var client =
        new StdioClient(server.setup(new Additions(added)).build(), Era.HANDSHAKE).greet()) {
      assertThat(client.toolNames()).contains("add_database");
      assertThat(client.call("add_database", Map.of("name", "new")).get("command").asText())
          .isEqualTo("add new");

      GuardedDatabase open = GuardedDatabase.of(shop.dataSource(), Policy.defaults());
      added.add(new NamedDatabase("shop", shop.dialect(), open));
      added.add(new NamedDatabase("new", shop.dialect(), open));

      assertThat(
              client
                  .call("sample_rows", Map.of("table", "payroll", "connection", "new"))
                  .has("rows"))
          .isTrue();
      assertThat(
              client
                  .call("sample_rows", Map.of("table", "payroll", "connection", "shop"))
                  .has("rows"))
          .as("a name that is served keeps its policy")
          .isFalse();
      client.request("ping", Map.of());
      assertThat(client.notifications).containsExactly("notifications/tools/list_changed");
    }
  }

  private record Additions(List<NamedDatabase> poll) implements DatabaseSetup {
    @Override
    public String command(String name) {
      return "add " + name;
    }
  }

  private static WritableDatabase writable() {
    return WritableDatabase.builder(shop.dataSource(), Policy.defaults()).build();
  }

  @Test
  void readsALogByNameAndNeverByPath() throws IOException {
    Path log =
        Files.writeString(
            folder.resolve("app.log"), "INFO started\nERROR no account for ada@example.com\n");
    server.log("app", LogReader.of(log, Redactor.defaults()));

    assertThat(callTool("read_logs", "{\"name\":\"app\",\"errors_only\":true}").toString())
        .contains("no account for <redacted>")
        .doesNotContain("started");
    assertThat(
            callTool("read_logs", "{\"name\":\"" + log + "\"}")
                .at("/structuredContent/error/code")
                .asText())
        .isEqualTo("unknown_log");
    Files.delete(log);
    assertThat(callTool("read_logs", "{\"name\":\"app\"}").toString())
        .contains("\"isError\":true")
        .doesNotContain(folder.toString());
    assertThat(audit).hasSize(3);
  }

  @ParameterizedTest
  @CsvSource({"2024-11-05, 2024-11-05", "2025-06-18, 2025-06-18", "1999-01-01, 2025-11-25"})
  void agreesOnAHandshakeVersion(String asked, String agreed) throws IOException {
    String initialize =
        "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"initialize\",\"params\":{\"protocolVersion\":\"%s\"}}";

    assertThat(exchange(initialize.formatted(asked)).get(0).at("/result/protocolVersion").asText())
        .isEqualTo(agreed);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          not json                                                                 | -32700
          {"jsonrpc":"2.0","id":1,"method":"ping"} and more                        | -32700
          [1]                                                                      | -32600
          null                                                                     | -32600
          {"jsonrpc":"2.0","id":{},"method":"ping"}                                | -32600
          {"jsonrpc":"2.0","id":1,"method":"resources/list"}                       | -32601
          {"jsonrpc":"2.0","id":1,"method":"tools/call"}                           | -32602
          {"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"drop"}}  | -32602
          """)
  void aBadLineGetsAnErrorAndTheServerGoesOn(String line, int code) throws IOException {
    assertThat(exchange(line, "", "\r", PING))
        .extracting(reply -> reply.at("/error/code").asInt())
        .containsExactlyInAnyOrder(code, 0);
  }

  @Test
  void aLinePastTheLimitIsAnsweredByItsId() throws IOException {
    String frame =
        "{\"params\":{\"pad\":\"%s\"},\"jsonrpc\":\"2.0\",\"method\":\"ping\",\"id\":%d}";
    int room = StdioTransport.MAX_LINE_BYTES - frame.formatted("", 1).length();
    List<JsonNode> replies =
        exchange(
            frame.formatted("x".repeat(room), 1),
            frame.formatted("x".repeat(room + 1), 2),
            frame.formatted("x".repeat(room * 3), 3),
            "[".repeat(StdioTransport.MAX_LINE_BYTES * 2),
            PING);

    assertThat(replies)
        .extracting(reply -> reply.path("id").asText() + " " + reply.at("/error/code").asInt())
        .containsExactly("1 0", "2 -32600", "3 -32600", " -32600", "last 0");
  }

  @Test
  void noMessagePassesOneMebibyte() throws IOException {
    expose("shop", Policy.builder().maxResponseChars(262_144).build());
    String wideRows =
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 999)"
            + " SELECT replace(hex(zeroblob(900)), '0', '語') FROM n";
    String huge = "x".repeat(2 << 20);

    assertThat(
            callTool("run_select", "{\"limit\":999,\"sql\":\"" + wideRows + "\"}")
                .at("/structuredContent/truncated")
                .asBoolean())
        .isTrue();
    assertThat(exchange(call(huge, "{}"), PING.replace("last", huge)))
        .hasSize(2)
        .allMatch(reply -> reply.has("error"));
    assertThat(Answer.of(() -> "\"" + "語".repeat(200_000) + "\"").result().json())
        .contains("result_too_large");
  }

  @Test
  void halfASurrogatePairStillGetsItsReply() throws IOException {
    expose("shop", Policy.defaults());

    assertThat(callTool("sample_rows", "{\"table\":\"\\ud800\"}").get("isError").asBoolean())
        .isTrue();
  }

  private void expose(String name, Policy policy) {
    server.database(
        name,
        shop.dialect(),
        GuardedDatabase.builder(shop.dataSource(), policy).audit(audit::add).build());
  }

  private static String call(String tool, String arguments) {
    return "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/call\",\"params\":{\"name\":\"%s\",\"arguments\":%s}}"
        .formatted(tool, arguments);
  }

  /** Also checks that the text is the structured content inside the envelope. */
  private JsonNode callTool(String tool, String arguments) throws IOException {
    JsonNode result = exchange(call(tool, arguments)).get(0).get("result");
    List<String> text = result.at("/content/0/text").asText().lines().toList();
    assertThat(text).hasSize(4);
    assertThat(text.get(1)).startsWith("<untrusted-data-");
    assertThat(Json.MAPPER.readTree(text.get(2))).isEqualTo(result.get("structuredContent"));
    return result;
  }

  private List<JsonNode> exchange(String... lines) throws IOException {
    var out = new ByteArrayOutputStream();
    server.build().serve(new ByteArrayInputStream(String.join("\n", lines).getBytes(UTF_8)), out);
    List<JsonNode> replies = new ArrayList<>();
    for (String line : out.toString(UTF_8).lines().toList()) {
      assertThat(line.getBytes(UTF_8).length).isLessThan(ToolServer.MAX_MESSAGE_BYTES);
      replies.add(Json.MAPPER.readTree(line));
    }
    return replies;
  }
}
