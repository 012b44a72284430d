package dev.sqlveil.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sqlveil.database.GuardedDatabase;
import dev.sqlveil.database.WritableDatabase;
import dev.sqlveil.database.audit.AuditRecord;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.mcp.TestClient.Era;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Consent for queries and confirmation of writes, over both transports and in both eras. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ConsentTest {
  private static final Map<String, String> SELECT = Map.of("sql", "SELECT body FROM notes");
  private static final Map<String, String> INSERT =
      Map.of("sql", "INSERT INTO notes (body) VALUES ('second')");

  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest
  @CsvSource({"stdio, HANDSHAKE", "stdio, SESSIONLESS", "http, HANDSHAKE", "http, SESSIONLESS"})
  @interface EveryClient {}

  private final TestDatabase database =
      TestDatabase.create(Engine.SQLITE)
          .execute(
              "CREATE TABLE notes (id integer PRIMARY KEY, body text);"
                  + " INSERT INTO notes VALUES (1, 'first');");
  private final List<AuditRecord> audit = new CopyOnWriteArrayList<>();
  private final List<AutoCloseable> open = new ArrayList<>(List.of(database));

  @AfterEach
  void closeAll() throws Exception {
    for (int i = open.size() - 1; i >= 0; i--) {
      open.get(i).close();
    }
  }

  @EveryClient
  void eachResultIsSentOnlyIfTheUserAccepts(String link, Era era) throws IOException {
    List<String> answers = new ArrayList<>(List.of("accept", "decline", "cancel"));
    TestClient client = connect(link, era, question -> answers.remove(0));

    assertThat(client.call("run_select", SELECT).get("rows")).hasToString("[[\"first\"]]");
    assertThat(client.call("run_select", SELECT).toString())
        .contains("did not agree", "\"rows\":[]");
    assertThat(client.call("sample_rows", Map.of("table", "notes")).get("rows")).isEmpty();
    assertThat(client.questions).hasSize(3);
    assertThat(client.questions.get(0)).contains("on shop").endsWith(SELECT.get("sql"));
    assertThat(audit).hasSize(era == Era.HANDSHAKE ? 3 : 6);
  }

  @EveryClient
  void aClientThatCannotAskGetsColumnsOnlyAndChangesNothing(String link, Era era)
      throws IOException {
    TestClient client = connect(link, era, null);

    assertThat(client.call("run_select", SELECT).toString())
        .contains("\"name\":\"body\"", "\"rows\":[]", "cannot ask the user");
    assertThat(client.call("explain_query", SELECT).get("rows")).isEmpty();
    assertThat(client.call("execute", INSERT).at("/error/code").asText())
        .isEqualTo("confirmation_unavailable");
    assertThat(notes()).isEqualTo(1);
  }

  @EveryClient
  void aWriteRunsOnceForEachYes(String link, Era era) throws IOException {
    List<String> answers = new ArrayList<>(List.of("decline", "accept"));
    TestClient client = connect(link, era, question -> answers.remove(0));

    assertThat(client.call("execute", INSERT).at("/error/code").asText())
        .isEqualTo("not_confirmed");
    assertThat(client.call("execute", INSERT).get("affected_rows").asInt()).isEqualTo(1);
    assertThat(client.questions.get(1)).startsWith("Change main.notes on shop");
    assertThat(notes()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({"stdio", "http"})
  void anAnswerIsGoodForItsOwnStatementAndOnlyOnce(String link) throws IOException {
    TestClient client = connect(link, Era.SESSIONLESS, question -> "accept");
    Map<String, ?> asked =
        Map.of("sql", "INSERT INTO notes (body) VALUES (?)", "params", List.of(1));
    JsonNode question = client.request("tools/call", Map.of("name", "execute", "arguments", asked));

    for (Map<String, ?> other :
        List.of(INSERT, Map.of("sql", asked.get("sql"), "params", List.of("1")))) {
      assertThat(client.repeat("execute", other, question, "accept").has("inputRequests")).isTrue();
    }
    assertThat(client.repeat("run_select", SELECT, question, "accept").has("error")).isTrue();
    assertThat(notes()).isEqualTo(1);
    assertThat(client.repeat("execute", asked, question, "accept").has("inputRequests")).isFalse();
    assertThat(client.repeat("execute", asked, question, "accept").has("inputRequests")).isTrue();
    assertThat(notes()).isEqualTo(2);
  }

  @Test
  void anAnswerThatNobodyAskedForIsIgnored() throws IOException {
    TestClient client = connect("stdio", Era.SESSIONLESS, question -> "accept");
    var yes = Map.of("consent", Map.of("action", "accept"));

    assertThat(
            client
                .request(
                    "tools/call",
                    Map.of("name", "execute", "arguments", INSERT, "inputResponses", yes))
                .has("inputRequests"))
        .isTrue();
    assertThat(notes()).isEqualTo(1);
  }

  @Test
  void anotherReplicaTakesTheAnswerButAnotherTokenDoesNot() throws IOException {
    HttpToolServer first = replica();
    HttpToolServer second = replica();
    var client = new WebClient(first.uri(), "one", Era.SESSIONLESS);
    client.user = question -> "accept";
    JsonNode question =
        client.request("tools/call", Map.of("name", "run_select", "arguments", SELECT));

    client.uri = second.uri();
    client.token = "two";
    assertThat(client.repeat("run_select", SELECT, question, "accept").has("error")).isTrue();
    client.token = "one";
    assertThat(client.repeat("run_select", SELECT, question, "accept").toString())
        .contains("first");
  }

  @Test
  void theEndOfInputIsANo() throws IOException {
    var client = (StdioClient) connect("stdio", Era.HANDSHAKE, question -> "accept");
    client.write(client.message("tools/call", Map.of("name", "execute", "arguments", INSERT)));
    assertThat(client.read().get("method").asText()).isEqualTo("elicitation/create");
    client.close();

    assertThat(client.read().get("method").asText()).isEqualTo("notifications/cancelled");
    assertThat(client.read().toString()).contains("not_confirmed");
  }

  @Test
  void theQuestionShowsWhatWouldBeInvisibleAndIsNeverCut() throws IOException {
    TestClient client = connect("stdio", Era.HANDSHAKE, question -> "accept");
    client.call("run_select", Map.of("sql", "SELECT '\u001b[2J" + (char) 0x202e + "' AS a"));

    assertThat(client.call("run_select", Map.of("sql", "SELECT 1" + " ".repeat(60_000) + "AS a")))
        .extracting(reply -> reply.at("/code").asText())
        .containsExactly("invalid_arguments");
    assertThat(client.questions).singleElement().asString().endsWith("'<U+001B>[2J<U+202E>' AS a");
  }

  private ToolServer tools() {
    Policy policy = Policy.builder().sendRows(Policy.SendRows.ASK).build();
    return ToolServer.builder()
        .database(
            "shop",
            database.dialect(),
            GuardedDatabase.builder(database.dataSource(), policy)
                .name("shop")
                .audit(audit::add)
                .build())
        .allowWrites(
            "shop", WritableDatabase.builder(database.dataSource(), policy).name("shop").build())
        .build();
  }

  private HttpToolServer replica() throws IOException {
    HttpToolServer server =
        HttpToolServer.builder(tools())
            .stateless(true)
            .token("one")
            .token("other", "two", List.of("shop"), List.of())
            .start();
    open.add(server);
    return server;
  }

  private TestClient connect(String link, Era era, Function<String, String> user)
      throws IOException {
    TestClient client;
    if (link.equals("stdio")) {
      client = new StdioClient(tools(), era);
    } else {
      HttpToolServer server = HttpToolServer.builder(tools()).token("secret").start();
      open.add(server);
      client = new WebClient(server.uri(), "secret", era);
    }
    open.add(client);
    client.user = user;
    return client.greet();
  }

  private int notes() {
    return GuardedDatabase.of(database.dataSource(), Policy.defaults())
        .select("SELECT id FROM notes")
        .rowCount();
  }
}
