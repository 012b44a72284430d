package dev.sqlveil.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class GrantCommandTest {
  private static final String PASSWORD = "it's-Secret-1";

  @TempDir Path folder;
  private final String login = "agent_" + UUID.randomUUID().toString().substring(24);

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
  void theLoginReadsWhatIsOpenAndNothingElse(Engine engine) throws Exception {
    try (TestDatabase shop = TestDatabase.shop(engine)) {
      String odd = shop.dialect().quote("odd'\"`\n; --name");
      shop.execute("CREATE TABLE " + odd + " (id INTEGER)");
      shop.execute("CREATE VIEW top_pay AS SELECT best_pay() AS pay");
      withLogin(
          shop,
          "deny_tables: [payroll]\nallow_functions: [customer_email]",
          () -> {
            allowed(
                shop,
                "SELECT * FROM orders",
                "SELECT * FROM customer_directory",
                "SELECT * FROM " + odd);
            denied(
                shop,
                "SELECT * FROM payroll",
                "SELECT * FROM payroll_summary",
                "SELECT * FROM top_pay",
                "SELECT best_pay()",
                "DELETE FROM tickets",
                "CREATE TABLE mine (id INTEGER)");
            assertThat(asAgent(shop, "query", "SELECT contact FROM customer_contacts").out())
                .contains("<redacted>");
            assertThat(asAgent(shop, "doctor", "--no-sample").out())
                .contains("no right to write", "No findings");

            shop.execute("CREATE TABLE later (id INTEGER)");
            denied(shop, "SELECT * FROM later");
            shop.execute(grant(shop, "deny_tables: [payroll, tickets]", "--update").out());
            allowed(shop, "SELECT * FROM later");
            denied(shop, "SELECT * FROM tickets");
          });
    }
  }

  @Test
  void rightsOfPublicMoveToTheRolesThatHadThem() throws Exception {
    try (TestDatabase shop = TestDatabase.shop(Engine.POSTGRESQL)) {
      TestDatabase application = shop.asNewLogin();
      shop.execute(
          """
          GRANT CONNECT ON DATABASE %1$s TO %2$s;
          CREATE TABLE events (id int, day int) PARTITION BY RANGE (day);
          CREATE TABLE events_1 PARTITION OF events FOR VALUES FROM (0) TO (10);
          CREATE TABLE visits (id int, day int) PARTITION BY RANGE (day);
          CREATE TABLE visits_1 PARTITION OF visits FOR VALUES FROM (0) TO (10);
          CREATE MATERIALIZED VIEW stored_pay AS SELECT best_pay();
          CREATE VIEW over_stored_pay AS TABLE stored_pay;
          ALTER FUNCTION best_pay() SECURITY DEFINER;
          GRANT ALL ON events_1, former_staff, payroll_summary, tickets, invoice_seq TO PUBLIC;
          GRANT SELECT (salary) ON payroll TO PUBLIC;
          GRANT CREATE ON SCHEMA public TO PUBLIC;
          ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO PUBLIC;
          ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT INSERT ON TABLES TO PUBLIC;
          """
              .formatted(shop.name(), application.user()));
      withLogin(
          shop,
          "deny_tables: [payroll, events]\nschemas: [public]",
          () -> {
            shop.execute("CREATE TABLE events_2 PARTITION OF events FOR VALUES FROM (10) TO (20)");
            String[] throughPublic = {
              "TABLE events_1",
              "TABLE events_2",
              "TABLE former_staff",
              "TABLE payroll_summary",
              "SELECT salary FROM payroll",
              "SELECT best_pay()",
              "SELECT nextval('invoice_seq')",
              "INSERT INTO events_2 VALUES (1, 11)",
              "DELETE FROM tickets",
              "CREATE TABLE mine (id int)"
            };
            denied(shop, throughPublic);
            denied(
                shop,
                "TABLE stored_pay",
                "TABLE over_stored_pay",
                "TABLE key_owners",
                "TABLE internal.api_keys");
            allowed(shop, "TABLE visits", "TABLE visits_1", "TABLE tickets");
            application.execute(String.join(";\n", throughPublic));
          });
    }
  }

  @Test
  void aRightOfPublicThatCannotBeRevokedUndoesTheScript() throws IOException {
    try (TestDatabase shop = TestDatabase.shop(Engine.POSTGRESQL)) {
      TestDatabase other = shop.asNewLogin();
      shop.execute("GRANT SELECT ON payroll TO " + other.user() + " WITH GRANT OPTION");
      other.execute("GRANT SELECT ON payroll TO PUBLIC");
      keepOthersOut(shop);
      String script = grant(shop, "deny_tables: [payroll]").out();

      assertThatThrownBy(() -> shop.execute(script)).hasStackTraceContaining("could still read");
    }
  }

  @Test
  void aRightOfPublicOnMariadbIsAFinding() throws IOException {
    try (TestDatabase shop = TestDatabase.shop(Engine.MARIADB)) {
      shop.execute("GRANT SELECT ON payroll TO PUBLIC");
      try {
        Run run = grant(shop, "deny_tables: [payroll]");
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("`payroll`, through PUBLIC");
        assertThat(grant(shop, "").status()).isZero();
      } finally {
        shop.execute("REVOKE SELECT ON payroll FROM PUBLIC");
      }
    }
  }

  @Test
  void aMisspeltDenialIsStillAnErrorForALoginThatSeesOnlySomeTables() throws Exception {
    try (TestDatabase shop = TestDatabase.shop(Engine.MYSQL)) {
      assertThat(grant(shop, "deny_tables: [payrol]").status()).isEqualTo(2);
      withLogin(
          shop,
          "deny_tables: [payroll]",
          () -> {
            policy("deny_tables: [tikcets]");
            assertThat(asAgent(shop, "query", "SELECT 1").err()).contains("tikcets");

            policy("deny_tables: [payroll, orders_audit]");
            assertThat(asAgent(shop, "query", "SELECT 1").status()).isZero();
          });
    }
  }

  @Test
  void aMaskThatTheLoginWouldLoseIsAFinding() throws IOException {
    try (TestDatabase database = TestDatabase.create(Engine.MYSQL)) {
      database.execute(
          "CREATE TABLE staff (ssn CHAR(9) PRIMARY KEY);"
              + "CREATE TABLE shifts (who CHAR(9), FOREIGN KEY (who) REFERENCES staff (ssn))");

      assertThat(grant(database, "deny_tables: [staff]").err())
          .contains("list shifts.who under mask");
      assertThat(grant(database, "deny_tables: [staff]\nmask: [shifts.who]").status()).isZero();
    }
  }

  private interface Checks {
    void run() throws Exception;
  }

  private void withLogin(TestDatabase shop, String policy, Checks checks) throws Exception {
    keepOthersOut(shop);
    Path password = Files.writeString(folder.resolve("password"), PASSWORD);
    Run run = grant(shop, policy, "--login-password-file=" + password);
    assertThat(run.status()).as(run.err()).isZero();
    try {
      shop.execute(run.out());
      checks.run();
    } finally {
      shop.execute(
          shop.engine() == Engine.POSTGRESQL
              ? "DROP OWNED BY %1$s; DROP ROLE %1$s".formatted(login)
              : "DROP USER IF EXISTS " + login);
    }
  }

  /** Other tests' logins must get no rights here, or they could not be dropped. */
  private static void keepOthersOut(TestDatabase shop) {
    if (shop.engine() == Engine.POSTGRESQL) {
      shop.execute("REVOKE CONNECT ON DATABASE " + shop.name() + " FROM PUBLIC");
    }
  }

  private Path policy(String yaml) throws IOException {
    return Files.writeString(folder.resolve("policy.yaml"), yaml);
  }

  private Run grant(TestDatabase shop, String policy, String... more) throws IOException {
    return Run.sqlveil(
        Stream.concat(
                Stream.of(
                    "grant", "--url", shop.url(), "--login", login, "--policy", policy(policy)),
                Stream.of(more))
            .toArray());
  }

  private Run asAgent(TestDatabase shop, String command, String argument) {
    return Run.sqlveil(
        command,
        argument,
        "--url",
        asAgent(shop, shop.url()),
        "--policy",
        folder.resolve("policy.yaml"));
  }

  private String asAgent(TestDatabase shop, String url) {
    return url.replace(shop.user(), login).replace(shop.password(), PASSWORD);
  }

  private void allowed(TestDatabase shop, String... statements) throws SQLException {
    try (Connection connection = DriverManager.getConnection(asAgent(shop, shop.jdbcUrl()));
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        assertThat(statement.execute(sql)).isTrue();
      }
    }
  }

  /** For want of a right, and not merely because the session is read-only. */
  private void denied(TestDatabase shop, String... statements) throws SQLException {
    try (Connection connection = DriverManager.getConnection(asAgent(shop, shop.jdbcUrl()));
        Statement statement = connection.createStatement()) {
      if (shop.engine() == Engine.POSTGRESQL) {
        statement.execute("SET default_transaction_read_only = off");
      }
      for (String sql : statements) {
        assertThatThrownBy(() -> statement.execute(sql), "%s", sql).hasMessageContaining("denied");
      }
    }
  }
}
