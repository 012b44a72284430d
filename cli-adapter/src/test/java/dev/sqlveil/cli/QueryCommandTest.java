package dev.sqlveil.cli;

import static dev.sqlveil.cli.Run.sqlveil;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class QueryCommandTest {
  @TempDir Path folder;

  @Test
  void drawsATable() {
    assertThat(
            sqlveil(
                "query",
                "--demo",
                "SELECT id, email, phone, country FROM customers WHERE id IN (9, 10)"))
        .isEqualTo(
            new Run(
                0,
                """
                id  email       phone       country
                --  ----------  ----------  -------
                 9  <redacted>  <redacted>  US
                10  <redacted>  NULL        FR
                (2 rows)
                """,
                ""));
  }

  @Test
  void theTourShowsMasksRefusalsAndTheEnvelope() {
    Run tour = sqlveil("query", "--demo");

    assertThat(tour.status()).isZero();
    assertThat(tour.out())
        .contains("<redacted>", "<untrusted-data-")
        .doesNotContain("@example", "4111");
    assertThat(tour.out().lines().filter(line -> line.startsWith("sqlveil: refused"))).hasSize(3);
  }

  @Test
  void aRefusalPointsAtItsPlaceAndExitsWith1() {
    Run run = sqlveil("query", "--demo", "SELECT id\nFROM customers WHERE email = 'x'");

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).isEmpty();
    assertThat(run.err())
        .startsWith("sqlveil: refused [masked_column_use]: ")
        .contains("  FROM customers WHERE email = 'x'\n                       ^\n  hint: ");
  }

  @Test
  void anEngineErrorExitsWith2AndIsJsonOnRequest() {
    Run run = sqlveil("query", "--demo", "--format", "json", "SELECT json('{')");

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.json().at("/error/code").asText()).isEqualTo("database_error");
  }

  @Test
  void bindsParametersByTheirJsonType() {
    Run run =
        sqlveil(
            "query",
            "--demo",
            "--format=json",
            "SELECT ?, ?, ?, ?, ?",
            "-p",
            "-7",
            "-p",
            "\"7\"",
            "-p",
            "007",
            "-p",
            "null",
            "-p",
            "it's");

    assertThat(run.json().get("rows")).hasToString("[[-7,\"7\",\"007\",null,\"it's\"]]");
  }

  @Test
  void takesSqlFromStandardInputOrAfterAComment() {
    assertThat(
            Run.withInput("\ufeffSELECT 1 AS n;\r\n", "query", "--demo", "--format=csv", "-").out())
        .isEqualTo("n\n1\n");
    assertThat(sqlveil("query", "--demo", "--format=csv", "-- why\nSELECT 1 AS n").out())
        .isEqualTo("n\n1\n");
  }

  @Test
  void aCutResultSaysSoOutsideTheCsv() {
    Run run =
        sqlveil(
            "query", "--demo", "--format=csv", "--limit=2", "SELECT id FROM orders ORDER BY id");

    assertThat(run.out()).isEqualTo("id\n1\n2\n");
    assertThat(run.err()).startsWith("sqlveil: ");
  }

  @ParameterizedTest
  @EnumSource(QueryCommand.Format.class)
  void controlCharactersNeverReachTheTerminal(QueryCommand.Format format) {
    Run run =
        sqlveil(
            "query",
            "--demo",
            "--format",
            format,
            "SELECT 'a' || char(27, 155, 13, 7, 8238) AS \"b\u001b\"");

    assertThat(run.status()).isZero();
    assertThat(run.out())
        .containsIgnoringCase("\\u001b")
        .doesNotContainPattern("[\\x00-\\x09\\x0b-\\x1f\\x7f-\\x9f\\u202e]");
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void queriesEachEngineThroughDatabaseUrl(Engine engine) {
    try (TestDatabase shop = TestDatabase.shop(engine)) {
      // A login that has never been used, which MySQL treats differently.
      String url = engine.embedded() ? shop.url() : shop.asReader().url();
      Run run =
          Run.withEnvironment(
              Map.of("DATABASE_URL", url),
              "query",
              "--format=csv",
              "SELECT id, email FROM customers WHERE id = 1");

      assertThat(run).isEqualTo(new Run(0, "id,email\n1,<redacted>\n", ""));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
  void aFailedLoginNamesNeitherUserNorPassword(Engine engine) {
    try (TestDatabase database = TestDatabase.create(engine)) {
      Run run =
          sqlveil(
              "query",
              "--url",
              database.url().replace(database.password(), "wrong-canary"),
              "SELECT 1");

      assertThat(run.status()).isEqualTo(2);
      assertThat(run.err())
          .contains("connection_failed")
          .doesNotContain("canary", database.user(), "127.0.0.1");
    }
  }

  @Test
  void aMissingSqliteFileIsAnErrorAndIsNotCreated() throws Exception {
    Path missing = folder.resolve("missing.db");
    Path config =
        Files.writeString(
            folder.resolve("c.yaml"), "connections: {a: {url: 'sqlite:missing.db'}}\nexpose: a");

    assertThat(sqlveil("query", "--url", "sqlite:" + missing, "SELECT 1").err())
        .contains("does not exist");
    assertThat(sqlveil("query", "--config", config, "SELECT 1").status()).isEqualTo(2);
    assertThat(missing).doesNotExist();
  }

  @Test
  void opensASqliteFileOfAnyName() throws Exception {
    Path plain = folder.resolve("plain.db");
    try (var connection = DriverManager.getConnection("jdbc:sqlite:" + plain);
        var statement = connection.createStatement()) {
      statement.execute("CREATE TABLE t AS SELECT 5 AS n");
    }
    Path odd = Files.move(plain, folder.resolve("50% off? #1.db"));

    assertThat(sqlveil("query", "--url", "sqlite:" + odd, "--format=csv", "SELECT n FROM t").out())
        .isEqualTo("n\n5\n");
  }

  @Test
  void returnsNoRowsIfTheAuditCannotBeWritten() throws Exception {
    Path notAFolder = Files.createFile(folder.resolve("file"));
    Run run = sqlveil("query", "--demo", "--audit", notAFolder.resolve("audit.jsonl"), "SELECT 1");

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("audit_failed");
  }
}
