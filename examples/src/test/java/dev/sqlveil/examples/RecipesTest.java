package dev.sqlveil.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlveil.database.Call;
import dev.sqlveil.database.GuardedDatabase;
import dev.sqlveil.database.audit.AuditLog;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.mcp.ToolServer;
import dev.sqlveil.redaction.ColumnClassifier;
import dev.sqlveil.redaction.LogQuery;
import dev.sqlveil.redaction.LogReader;
import dev.sqlveil.redaction.LogTail;
import dev.sqlveil.redaction.Redactor;
import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.Catalogs;
import dev.sqlveil.schema.Dialect;
import dev.sqlveil.schema.snapshot.SchemaDiff;
import dev.sqlveil.schema.snapshot.Snapshots;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's snippets that are too small for a program of their own. */
class RecipesTest {
  @TempDir Path folder;
  private final TestDatabase shop = TestDatabase.shop(Engine.SQLITE);
  private final DataSource dataSource = shop.dataSource();
  private final Policy policy = Policy.defaults();
  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
  private final PrintStream console = System.out;
  private final InputStream keyboard = System.in;

  @BeforeEach
  void listen() {
    System.setOut(new PrintStream(printed, true, UTF_8));
  }

  @AfterEach
  void restore() {
    System.setOut(console);
    System.setIn(keyboard);
    shop.close();
  }

  @Test
  void audit() throws IOException {
    Path file = folder.resolve("audit.jsonl");

    AuditLog log = AuditLog.at(file); // or AuditLog.defaultFile()
    GuardedDatabase database =
        GuardedDatabase.builder(dataSource, policy).name("shop").audit(log).build();

    database.with(Call.of("web").user("analyst")).select("SELECT count(*) FROM orders");
    log.read(record -> System.out.println(record.json())); // oldest first

    assertThat(printed.toString(UTF_8)).hasLineCount(1).contains("\"user\":\"analyst\"");
  }

  @Test
  void snapshots() throws IOException, SQLException {
    Path file = folder.resolve("schema.json");
    try (Connection connection = shop.connect()) {
      Catalog newerCatalog = Catalogs.read(connection, Set.of());
      shop.execute("DROP TABLE payroll");

      Catalog catalog = Catalogs.read(connection, Set.of()); // or Set.of("pg_catalog")
      Files.writeString(file, Snapshots.toJson(catalog, Redactor.defaults()::redact));
      System.out.println(SchemaDiff.between(Snapshots.read(file), newerCatalog));
    }

    assertThat(printed.toString(UTF_8)).contains("+ table main.payroll");
  }

  @Test
  void serving() throws IOException {
    GuardedDatabase database = GuardedDatabase.of(dataSource, policy);
    String session =
        """
        {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"clientInfo":{"name":"test"}}}
        {"jsonrpc":"2.0","id":2,"method":"tools/list"}
        """;
    System.setIn(new ByteArrayInputStream(session.getBytes(UTF_8)));

    try (ToolServer server =
        ToolServer.builder().database("shop", Dialect.POSTGRESQL, database).build()) {
      server.serve(System.in, System.out);
    }

    assertThat(printed.toString(UTF_8)).contains("run_select");
  }

  @Test
  void redaction() {
    String dbPassword = "swordfish";

    String safe = Redactor.defaults().redact("login ada@example.com password=hunter2");
    // login <redacted> password=<redacted>

    Redactor own =
        Redactor.builder().secret(dbPassword).field("badge").pattern("EMP-\\d{6}").build();

    assertThat(safe).isEqualTo("login <redacted> password=<redacted>");
    assertThat(own.redact("swordfish badge=7 EMP-123456"))
        .isEqualTo("<redacted> badge=<redacted> <redacted>");
  }

  @Test
  void classification() {
    var found = ColumnClassifier.defaults().classify("customers", "name", "text");
    // PERSON_NAME: "name" suggests a person's name in "customers"

    assertThat(found.orElseThrow().category()).hasToString("PERSON_NAME");
  }

  @Test
  void logs() throws IOException {
    Files.writeString(
        folder.resolve("postgresql-1.log"),
        "2027-01-01 10:00:00.000 UTC [7] ERROR:  relation \"orders\" does not exist\n");

    LogReader log = LogReader.of(folder.resolve("postgresql-*.log"), Redactor.defaults());
    LogTail tail = log.tail(LogQuery.latest(20).onlyErrors().containing("orders"));

    assertThat(tail.toString()).contains("does not exist");
  }
}
