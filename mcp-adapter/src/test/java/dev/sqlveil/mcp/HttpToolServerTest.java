package dev.sqlveil.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sqlveil.database.GuardedDatabase;
import dev.sqlveil.database.audit.AuditRecord;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.mcp.TestClient.Era;
import dev.sqlveil.redaction.LogReader;
import dev.sqlveil.redaction.Redactor;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(value = 90, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class HttpToolServerTest {
  private static final String TOKEN = "Owner-Token";
  private static final String INITIALIZE =
      "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"initialize\"}";

  /** Waits, at no cost, for as long as a test holds the table's lock. */
  private static final Map<String, ?> BLOCKED =
      Map.of("name", "run_select", "arguments", Map.of("sql", "TABLE gate", "connection", "slow"));

  private static TestDatabase shop;
  private static TestDatabase slow;

  private final List<AuditRecord> audit = new CopyOnWriteArrayList<>();
  private final GuardedDatabase slowDatabase = guarded("slow", slow);
  private final HttpToolServer.Builder builder =
      HttpToolServer.builder(
              ToolServer.builder()
                  .database("shop", shop.dialect(), guarded("shop", shop))
                  .database("slow", slow.dialect(), slowDatabase)
                  .log("app", LogReader.of(Path.of("app.log"), Redactor.defaults()))
                  .audit(audit::add)
                  .build())
          .token(TOKEN)
          .token("ana", "ana-token", List.of("shop"), List.of());
  private HttpToolServer server;

  @BeforeAll
  static void create() {
    shop = TestDatabase.shop(Engine.SQLITE);
    slow = TestDatabase.create(Engine.POSTGRESQL).execute("CREATE TABLE gate AS SELECT 7 AS id");
  }

  @AfterAll
  static void drop() {
    shop.close();
    slow.close();
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @ParameterizedTest
  @EnumSource(Era.class)
  void aNamedTokenSeesOnlyItsOwnConnectionsAndIsTheAuditsUser(Era era) throws IOException {
    server = builder.start();
    WebClient ana = client("ana-token", era);

    assertThat(ana.call("run_select", Map.of("sql", "SELECT 'Zoë 日本'")).get("rows"))
        .hasToString("[[\"Zoë 日本\"]]");
    assertThat(ana.call("orient", Map.of("connection", "slow")))
        .isEqualTo(ana.call("orient", Map.of("connection", "missing")));
    assertThat(ana.call("list_connections", Map.of()).findValuesAsText("name"))
        .containsExactly("shop");
    assertThat(ana.toolNames()).doesNotContain("read_logs");
    assertThat(client(TOKEN, era).toolNames()).contains("read_logs");
    assertThat(audit).hasSize(4).allMatch(record -> record.user().equals("ana"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          POST /mcp    | Origin: http://localhost:6274          | 200
          POST /mcp    | Origin: https://app.example.com        | 200
          POST /mcp    | Host: MCP.example.com:443              | 200
          POST /mcp    | Host: [::1]:8080                       | 200
          POST /mcp/   | Authorization: bearer Owner-Token      | 200
          POST /mcp    | Content-Type: application/json; charset=x | 200
          GET /health  | Authorization:                         | 200
          POST /mcp    | Authorization:                         | 401
          POST /mcp    | Authorization: Bearer                  | 401
          POST /mcp    | Authorization: Owner-Token             | 401
          POST /mcp    | Authorization: Bearer owner-token      | 401
          POST /mcp    | Authorization: Bearer Owner-Token2     | 401
          GET /mcp     | Authorization:                         | 401
          DELETE /mcp  | Authorization:                         | 401
          POST /mcp    | Host: rebound.example                  | 421
          POST /mcp    | Host: localhost.rebound.example        | 421
          POST /mcp    | Origin: http://localhost.example       | 403
          POST /mcp    | Origin: null                           | 403
          POST /mcp    | Content-Type: text/plain               | 415
          POST /mcp    | MCP-Protocol-Version: 1999-01-01       | 400
          DELETE /mcp  | Mcp-Session-Id: unknown                | 404
          GET /mcp     | Accept: text/event-stream              | 405
          TRACE /mcp   | Accept: */*                            | 405
          GET /other   | Accept: text/html                      | 404
          GET /%zz     | Accept: text/html                      | 400
          """)
  void answersWithAStatusAndNeverATrace(String line, String header, int status) throws IOException {
    server = builder.allowHost("mcp.example.com").allowOrigin("https://app.example.com/").start();
    Map<String, String> headers =
        new WebClient(server.uri(), TOKEN, Era.HANDSHAKE).headers(Map.of());
    headers.put("Connection", "close");
    headers.put(header.split(":", 2)[0], header.split(":", 2)[1].strip());

    try (Socket socket = open(line, headers, INITIALIZE)) {
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .startsWith("HTTP/1.1 " + status)
          .contains("application/json")
          .doesNotContainIgnoringCase("jetty", "exception", "java.");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "4194304, false, 200",
    "4194305, false, 413",
    "4194305, true, 413",
    "20000000, true, 413"
  })
  void aBodyMayHaveFourMebibytes(int size, boolean chunked, int status) throws Exception {
    server = builder.start();
    byte[] body = (INITIALIZE + " ".repeat(size - INITIALIZE.length())).getBytes(UTF_8);
    var request = HttpRequest.newBuilder(server.uri());
    new WebClient(server.uri(), TOKEN, Era.HANDSHAKE).headers(Map.of()).forEach(request::header);
    request.POST(
        chunked
            ? HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body))
            : HttpRequest.BodyPublishers.ofByteArray(body));

    // More than the budget of all bodies, which must therefore be given back.
    for (int i = 0; i < 5; i++) {
      assertThat(send(request.build()).get().statusCode()).isEqualTo(status);
    }
  }

  @Test
  void aSessionBelongsToItsTokenAndTheIdlestMakesRoom() throws IOException {
    server = builder.maxSessions(2).start();
    WebClient first = client(TOKEN, Era.HANDSHAKE);
    WebClient second = client(TOKEN, Era.HANDSHAKE);
    WebClient ana = client("ana-token", Era.HANDSHAKE);
    assertThat(statusOfPing(first)).isEqualTo(200);
    client(TOKEN, Era.HANDSHAKE);

    assertThat(List.of(statusOfPing(first), statusOfPing(second), statusOfPing(ana)))
        .containsExactly(200, 404, 200);
    ana.session = first.session;
    assertThat(statusOfPing(ana)).isEqualTo(404);
    ana.session = null;
    assertThat(statusOfPing(ana)).isEqualTo(400);
  }

  @Test
  void anIdleSessionIsDropped() throws Exception {
    server = builder.sessionIdle(Duration.ofMillis(50)).start();
    WebClient client = client(TOKEN, Era.HANDSHAKE);
    Thread.sleep(100);

    assertThat(statusOfPing(client)).isEqualTo(404);
  }

  @Test
  void aStatelessServerNeedsNoHandshake() throws IOException {
    server = builder.stateless(true).start();

    assertThat(client(TOKEN, Era.HANDSHAKE).session).isNull();
    assertThat(new WebClient(server.uri(), TOKEN, Era.HANDSHAKE).toolNames())
        .contains("run_select");
  }

  @ParameterizedTest
  @EnumSource(Era.class)
  void hangingUpStopsTheQuery(Era era) throws Exception {
    server = builder.start();
    WebClient client = client(TOKEN, era);
    Map<String, Object> call = client.message("tools/call", BLOCKED);
    try (Connection lock = lockGate()) {
      Socket socket = open("POST /mcp", client.headers(call), Json.MAPPER.writeValueAsString(call));
      awaitBlocked(lock, 1);
      socket.close();
      awaitBlocked(lock, 0);
    }
    while (audit.isEmpty()) {
      Thread.sleep(10);
    }
    assertThat(audit.get(0).outcome()).isEqualTo("cancelled");
  }

  @Test
  void aHandshakeClientCancelsByNotification() throws Exception {
    server = builder.start();
    WebClient client = client(TOKEN, Era.HANDSHAKE);
    Map<String, Object> call = client.message("tools/call", BLOCKED);
    try (Connection lock = lockGate()) {
      Future<HttpResponse<String>> reply = send(client.post(call));
      awaitBlocked(lock, 1);
      var params = Map.of("requestId", call.get("id"));
      client.send(Map.of("jsonrpc", "2.0", "method", "notifications/cancelled", "params", params));

      assertThat(reply.get().body()).contains("cancelled");
    }
  }

  @Test
  void anOverloadedDatabaseSaysBusyAndHoldsUpNoOther() throws Exception {
    server = builder.start();
    WebClient client = client(TOKEN, Era.SESSIONLESS);
    List<CompletableFuture<HttpResponse<String>>> running = new ArrayList<>();
    List<CompletableFuture<HttpResponse<String>>> extra = new ArrayList<>();
    try (Connection lock = lockGate()) {
      for (int i = 0; i < ToolServer.CONCURRENT_CALLS; i++) {
        running.add(send(client.post(client.message("tools/call", BLOCKED))));
      }
      awaitBlocked(lock, ToolServer.CONCURRENT_CALLS);
      for (int i = 0; i < McpServlet.MAX_REQUESTS + 20; i++) {
        extra.add(send(client.post(client.message("tools/call", BLOCKED))));
      }
      assertThat(extra).allSatisfy(reply -> assertThat(reply.get().body()).contains("busy"));
      JsonNode other = client.call("run_select", Map.of("sql", "SELECT 1", "connection", "shop"));
      assertThat(other.get("rows")).hasToString("[[1]]");
    }
    assertThat(running).allSatisfy(reply -> assertThat(reply.get().body()).contains("[[7]]"));
  }

  @Test
  void aStopLetsARunningCallEndAndTakesNoOther() throws Exception {
    server = builder.start();
    WebClient client = client(TOKEN, Era.HANDSHAKE);
    Future<HttpResponse<String>> reply;
    var stopping = new Thread(server::close);
    try (Connection lock = lockGate()) {
      reply = send(client.post(client.message("tools/call", BLOCKED)));
      awaitBlocked(lock, 1);
      stopping.start();
      while (stopping.getState() != Thread.State.TIMED_WAITING) {
        Thread.sleep(10);
      }
      assertThat(healthOverNewConnection(client)).isIn("", "HTTP/1.1 503");
    }
    assertThat(reply.get().body()).contains("[[7]]");
    stopping.join();
  }

  /** The start of the reply, or nothing if the connection is not served. */
  private static String healthOverNewConnection(WebClient client) {
    try (var socket = new Socket(client.uri.getHost(), client.uri.getPort())) {
      socket.getOutputStream().write("GET /health HTTP/1.0\r\n\r\n".getBytes(UTF_8));
      socket.setSoTimeout(200);
      return new String(socket.getInputStream().readNBytes(12), UTF_8);
    } catch (IOException notServed) {
      return "";
    }
  }

  private GuardedDatabase guarded(String name, TestDatabase database) {
    Policy policy = Policy.builder().timeout(Duration.ofMinutes(5)).build();
    return GuardedDatabase.builder(database.dataSource(), policy)
        .name(name)
        .audit(audit::add)
        .build();
  }

  private WebClient client(String token, Era era) throws IOException {
    return (WebClient) new WebClient(server.uri(), token, era).greet();
  }

  private static int statusOfPing(WebClient client) throws IOException {
    client.request("ping", Map.of());
    return client.lastStatus;
  }

  private static CompletableFuture<HttpResponse<String>> send(HttpRequest request) {
    return WebClient.HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString());
  }

  /** By hand, because the JDK's client sets Host itself and cannot hang up. */
  private Socket open(String line, Map<String, String> headers, String body) throws IOException {
    headers.putIfAbsent("Host", "localhost");
    headers.put("Content-Length", String.valueOf(body.length()));
    var text = new StringBuilder(line + " HTTP/1.1\r\n");
    headers.forEach((name, value) -> text.append(name + ": " + value + "\r\n"));
    var socket = new Socket(server.uri().getHost(), server.uri().getPort());
    socket.getOutputStream().write((text + "\r\n" + body).getBytes(UTF_8));
    return socket;
  }

  private Connection lockGate() throws SQLException {
    slowDatabase.guard();
    Connection connection = slow.connect();
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      statement.execute("LOCK TABLE gate");
    }
    return connection;
  }

  private static void awaitBlocked(Connection lock, int expected) throws Exception {
    String sql =
        "SELECT count(*) FROM pg_locks WHERE NOT granted AND relation = 'gate'::regclass"
            + " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())";
    try (Statement statement = lock.createStatement()) {
      while (true) {
        try (ResultSet count = statement.executeQuery(sql)) {
          if (count.next() && count.getInt(1) == expected) {
            return;
          }
        }
        Thread.sleep(20);
      }
    }
  }
}
