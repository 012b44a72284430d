package dev.sqlveil.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.net.Socket;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.text.NumberFormat;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.net.ssl.SSLContext;

/**
 * Runs the common commands once on the demo, so that the launcher can list the classes that they
 * load and archive them for a faster start.
 */
final class Rehearsal {
  private static final String SESSIONLESS =
      """
      "_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",\
      "io.modelcontextprotocol/clientCapabilities":{},\
      "io.modelcontextprotocol/clientInfo":{"name":"rehearsal","version":"1"}}\
      """;

  private static final String SESSION =
      """
      {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"clientInfo":{"name":"rehearsal"}}}
      {"jsonrpc":"2.0","method":"notifications/initialized"}
      {"jsonrpc":"2.0","id":2,"method":"tools/list"}
      {"jsonrpc":"2.0","id":3,"method":"server/discover","params":{META}}
      {"jsonrpc":"2.0","id":4,"method":"tools/list","params":{META}}
      {"jsonrpc":"2.0","id":5,"method":"tools/call","params":{"name":"list_connections",META}}
      """
              .replace("META", SESSIONLESS)
          + call(
              "run_select",
              "{\"sql\":\"SELECT * FROM customer_spend WHERE orders > ?\",\"params\":[1]}")
          + call("search_schema", "{\"query\":\"customer orders\"}")
          + call("describe_object", "{\"names\":[\"orders\"]}")
          + call("get_join_path", "{\"from\":\"customers\",\"to\":\"products\"}")
          + call("sample_rows", "{}")
          + call("orient", "{}");

  private Rehearsal() {}

  /** Takes a scratch folder. */
  public static void main(String[] arguments) throws Exception {
    String audit = "--audit=" + Path.of(arguments[0], "audit.jsonl");
    Path policy = Files.writeString(Path.of(arguments[0], "policy.yaml"), "deny_tables: [payroll]");
    run(SESSION, "serve", "--demo", "--policy=" + policy, audit);
    run("", "query", "--demo", audit);
    run("SELECT 1; DROP TABLE orders", "check", "--format=json");
    Path snapshot = Path.of(arguments[0], "schema.json");
    run("", "schema", "snapshot", "--demo", "--output=" + snapshot);
    run("SELECT id FROM customers ORDER BY email", "check", "--schema=" + snapshot);
    run("password=example", "redact");
    run("", "history", audit);
    // No server is at hand to rehearse with, so the code that needs one is loaded by name.
    useWhatALoginUses();
    for (Class<?> member :
        List.of(
            org.postgresql.Driver.class,
            org.mariadb.jdbc.Driver.class,
            dev.sqlveil.guard.SqlGuard.class,
            dev.sqlveil.schema.Catalog.class,
            com.zaxxer.hikari.HikariConfig.class,
            Main.class)) {
      loadJarOf(member);
    }
    System.exit(0);
  }

  /** The parts of the JDK that the drivers need before their first query. Connects to nothing. */
  private static void useWhatALoginUses() throws Exception {
    Class.forName("org.postgresql.Driver");
    Class.forName("org.postgresql.shaded.com.ongres.scram.common.ScramMechanism");
    SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
        .generateSecret(new PBEKeySpec(new char[1], new byte[1], 1, 256));
    SSLContext.getDefault().createSSLEngine();
    try (Socket socket = new Socket()) {
      socket.setTcpNoDelay(true);
    }
    Object[] unused = {
      ManagementFactory.getMemoryMXBean().getHeapMemoryUsage(),
      Normalizer.normalize("é", Normalizer.Form.NFKC),
      NumberFormat.getIntegerInstance().parse("1"),
      new GregorianCalendar()
    };
  }

  private static String call(String tool, String arguments) {
    return """
        {"jsonrpc":"2.0","id":"%s","method":"tools/call","params":{"name":"%1$s","arguments":%s}}
        """
        .formatted(tool, arguments);
  }

  private static void run(String input, String... arguments) {
    var in = new ByteArrayInputStream(input.getBytes(UTF_8));
    Main.run(new Terminal(in, OutputStream.nullOutputStream(), System.err, Map.of()), arguments);
  }

  private static void loadJarOf(Class<?> member) throws IOException, URISyntaxException {
    Path path = Path.of(member.getProtectionDomain().getCodeSource().getLocation().toURI());
    try (JarFile jar = new JarFile(path.toFile())) {
      for (String entry : jar.stream().map(JarEntry::getName).toList()) {
        if (entry.matches("[\\w/$]+\\.class")) {
          load(entry.replace(".class", "").replace('/', '.'));
        }
      }
    }
  }

  private static void load(String name) {
    try {
      Class.forName(name, /* initialize= */ false, Rehearsal.class.getClassLoader());
    } catch (ClassNotFoundException | LinkageError optional) {
      // It belongs to a driver feature whose library we do not ship.
    }
  }
}
