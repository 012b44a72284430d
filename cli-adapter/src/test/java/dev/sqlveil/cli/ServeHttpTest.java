package dev.sqlveil.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlveil.cli.ServerProcess.Era;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the command line adds to the server: tokens, TLS, writes and new connections. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ServeHttpTest {
  private static final String NOTES = "CREATE TABLE notes (id integer PRIMARY KEY, body text)";

  @TempDir Path folder;

  @Test
  void generatesATokenAndPicksUpAConnectionThatTheUserAdds() throws Exception {
    try (TestDatabase notes = TestDatabase.create(Engine.SQLITE).execute(NOTES);
        var server = new HttpProcess(folder, Map.of(), "--demo")) {
      String token = server.awaitLog("token is: (\\w{48})\n");
      var client = new HttpCaller(HttpCaller.PLAIN, server.uri(), token, Era.HANDSHAKE);
      assertThat(server.uri().getHost()).isEqualTo("127.0.0.1");

      String command = client.call("add_database", Map.of("name", "notes")).get("command").asText();
      String arguments = command.substring(command.indexOf("connections add"));
      assertThat(Run.withInput(notes.url() + "\n", (Object[]) arguments.split(" ")).status())
          .isZero();

      assertThat(client.call("list_connections", Map.of()).findValuesAsText("name"))
          .containsExactly("demo", "notes");
      assertThat(
              client
                  .call("sample_rows", Map.of("table", "notes", "connection", "notes"))
                  .findValuesAsText("name"))
          .containsExactly("id", "body");
    }
  }

  @Test
  void servesNamedTokensAndUnattendedWritesOverTls() throws Exception {
    try (TestDatabase notes = TestDatabase.create(Engine.SQLITE).execute(NOTES)) {
      Path config =
          config(
              notes.url(),
              """
              allow_writes:
                notes: {unattended: true, max_affected_rows: 1}
              http:
                tokens:
                  ana: {token: "${env:SQLVEIL_TOKEN}", connections: [notes]}
                tls: {keystore: server.p12, password: "${env:STORE}"}
              """);
      HttpClient https = trustingNewKey("store-password");
      var environment = Map.of("SQLVEIL_TOKEN", "anas-own-token", "STORE", "store-password");
      try (var server = new HttpProcess(folder, environment, "--config=" + config)) {
        var ana = new HttpCaller(https, server.uri(), "anas-own-token", Era.SESSIONLESS);

        assertThat(ana.call("list_connections", Map.of()).get("connections"))
            .hasToString("[{\"name\":\"notes\",\"engine\":\"sqlite\",\"writable\":true}]");
        assertThat(execute(ana, "INSERT INTO notes VALUES (1, 'a'), (2, 'b')"))
            .contains("too_many_rows");
        assertThat(execute(ana, "INSERT INTO notes VALUES (3, 'anas-own-token')"))
            .contains("committed");
        assertThat(ana.call("run_select", Map.of("sql", "SELECT * FROM notes")).get("rows"))
            .hasToString("[[3,\"<redacted>\"]]");
        assertThat(server.uri().getScheme()).isEqualTo("https");
      }
    }
    assertThat(Files.readAllLines(folder.resolve("sqlveil/audit.jsonl")))
        .hasSize(4)
        .allMatch(line -> line.contains("\"user\":\"ana\""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --http=0.0.0.0:0 |                                              | add --insecure-bind
          --http=0         | http: {bind: 0.0.0.0}                        | add --insecure-bind
          --http=70000     |                                              | from 0 to 65535
          --http=web       |                                              | takes a port
          --stateless      |                                              | go with --http
          --http=0         | http: {token: canary}                        | :5: token must be a reference
          --http=0         | http: {stateles: true}                       | `stateless`
          --http=0         | http: {max_sessions: 0}                      | :5: max_sessions must be at least 1
          --http=0         | http: {allowed_origins: ["*"]}               | :5: an allowed origin is
          --http=0         | http: {tokens: {a: {token: "${env:T}"}}}     | `connections` is missing
          --http=0         | http: {tokens: {a: {token: "${env:T}", connections: [note]}}} | did you mean `notes`
          --http=0         | http: {tls: {keystore: sqlveil.yaml, password: "${env:T}"}}   | not a PKCS12 or JKS
          --http=0         | allow_writes: [note]                         | did you mean `notes`
          --http=0         | allow_writes: [{notes: {unattended: true}}]  | as a mapping
          --http=0         | allow_writes: {notes: {max_affected_rows: 0}} | at least 1
          """)
  void aMistakeIsNamedAndNothingListens(String option, String section, String message)
      throws Exception {
    Path config = config("sqlite:notes.db", section == null ? "" : section);
    Run run = Run.withEnvironment(Map.of("T", "some-token"), "serve", "--config", config, option);

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(message).doesNotContain("canary");
  }

  @Test
  void aPortInUseIsNamed() throws Exception {
    try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Run run = Run.sqlveil("serve", "--demo", "--http", taken.getLocalPort());

      assertThat(run.status()).isEqualTo(2);
      assertThat(run.err()).contains("cannot listen on port " + taken.getLocalPort(), "in use");
    }
  }

  @Test
  void stdioLoadsNothingOfJetty() throws Exception {
    Path classes = folder.resolve("classes.txt");
    ProcessBuilder builder = ServerProcess.command(folder, "--demo");
    builder.command().add(1, "-Xlog:class+load:file=" + classes);
    Process process = builder.start();
    process.getOutputStream().close();

    assertThat(process.waitFor()).isZero();
    assertThat(Files.readAllLines(classes))
        .anyMatch(line -> line.contains("StdioTransport"))
        .noneMatch(line -> line.contains("] org.eclipse.jetty") || line.contains("] jakarta."));
  }

  private Path config(String url, String rest) throws Exception {
    String start =
        "connections:\n  notes: {url: '%s'}\n  other: {url: '%1$s'}\nexpose: [notes, other]\n";
    return Files.writeString(folder.resolve("sqlveil.yaml"), start.formatted(url) + rest);
  }

  private static String execute(HttpCaller caller, String sql) throws Exception {
    return caller.call("execute", Map.of("sql", sql)).toString();
  }

  private HttpClient trustingNewKey(String password) throws Exception {
    Path store = folder.resolve("server.p12");
    List<String> keytool = new ArrayList<>();
    keytool.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    keytool.addAll(
        List.of("-genkeypair -keyalg EC -dname CN=test -ext san=ip:127.0.0.1".split(" ")));
    keytool.addAll(List.of("-keystore", store.toString(), "-storepass", password));
    assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
    var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(KeyStore.getInstance(store.toFile(), password.toCharArray()));
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return HttpClient.newBuilder().sslContext(context).build();
  }
}
