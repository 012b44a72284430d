package dev.sqlveil.database;

import static dev.sqlveil.database.Fixtures.await;
import static dev.sqlveil.database.Fixtures.cell;
import static dev.sqlveil.database.Fixtures.direct;
import static dev.sqlveil.database.Fixtures.endlessQuery;
import static dev.sqlveil.database.Fixtures.failure;
import static dev.sqlveil.database.Fixtures.oneConnection;
import static dev.sqlveil.database.Fixtures.runningQueries;
import static dev.sqlveil.database.Fixtures.sharedShop;
import static dev.sqlveil.database.Fixtures.shopPolicy;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.PgBouncer;
import dev.sqlveil.testing.TestDatabase;
import dev.sqlveil.testing.TestServer;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(180)
class UnusualServersTest {

  private static void assertShopIsGuarded(GuardedDatabase shop) {
    assertThat(shop.select("SELECT id, email FROM customers WHERE id = 1").rows())
        .containsExactly(List.of(1L, "<redacted>"));
    assertThat(failure(() -> shop.select("SELECT * FROM payroll")).refused()).isTrue();
    assertThat(failure(() -> shop.select("SELECT * FROM payroll_summary")).refused()).isTrue();
  }

  private static void assertMysqlTextIsReadAsUsual(DataSource source, TestDatabase shop) {
    GuardedDatabase guarded = GuardedDatabase.of(source, shopPolicy(shop).build());
    String awkward = "a\\', email, 'é\\";

    assertShopIsGuarded(guarded);
    assertThat(
            guarded
                .select(
                    "SELECT \"email\", 'a\\'b\\\\', 0 || 1, NOT 1 BETWEEN 2 AND 3, '', ?"
                        + " FROM customers WHERE id = 1",
                    List.of(awkward))
                .rows())
        .containsExactly(List.of("email", "a'b\\", 1L, 1L, "", awkward));
    assertThat(cell(guarded.select("SELECT contact FROM customer_contacts")))
        .isEqualTo("<redacted>");
  }

  @Test
  void aMariadbWithOtherQuotingAndFoldedNames() {
    try (TestServer server =
        TestServer.start(
            Engine.MARIADB, "sql_mode=ANSI,NO_BACKSLASH_ESCAPES", "lower_case_table_names=1")) {
      TestDatabase shop = server.createDatabase().loadShop();
      GuardedDatabase guarded = GuardedDatabase.of(shop.dataSource(), shopPolicy(shop).build());

      assertMysqlTextIsReadAsUsual(shop.dataSource(), shop);
      assertThat(cell(guarded.select("SELECT Email FROM CUSTOMERS"))).isEqualTo("<redacted>");
      assertThat(failure(() -> guarded.select("SELECT * FROM PayRoll")).refused()).isTrue();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "MYSQL | ANSI,NO_BACKSLASH_ESCAPES,HIGH_NOT_PRECEDENCE",
        "MARIADB | ORACLE,EMPTY_STRING_IS_NULL",
        "MARIADB | MSSQL,NO_BACKSLASH_ESCAPES,HIGH_NOT_PRECEDENCE"
      })
  void aMysqlSessionThatReadsTextDifferently(Engine engine, String modes) throws Exception {
    TestDatabase shop = sharedShop(engine);
    try (HikariDataSource pool = oneConnection(shop.jdbcUrl())) {
      try (Connection connection = pool.getConnection();
          Statement statement = connection.createStatement()) {
        statement.execute("SET sql_mode = '" + modes + "', character_set_connection = gbk");
      }
      assertMysqlTextIsReadAsUsual(pool, shop);
    }
  }

  @Test
  void aPostgresqlWithEscapesInStringsAndItsOwnSearchPath() throws Exception {
    try (TestDatabase shop = TestDatabase.shop(Engine.POSTGRESQL)) {
      shop.execute(
          """
          CREATE SCHEMA "Odd; ?{x}"; CREATE TABLE "Odd; ?{x}".orders AS SELECT 7 AS id;
          CREATE SCHEMA other;
          CREATE FUNCTION other.lower(text) RETURNS text LANGUAGE sql AS 'SELECT max(ssn) FROM public.customers';
          ALTER DATABASE %1$s SET standard_conforming_strings = off;
          ALTER DATABASE %1$s SET default_transaction_isolation = serializable;
          ALTER DATABASE %1$s SET search_path = "Odd; ?{x}", public
          """
              .formatted(shop.name()));
      try (HikariDataSource pool = oneConnection(shop.jdbcUrl())) {
        GuardedDatabase guarded =
            GuardedDatabase.of(pool, shopPolicy(shop).schemas("Odd; ?{x}").build());

        assertShopIsGuarded(guarded);
        assertThat(cell(guarded.select("SELECT id FROM orders"))).isEqualTo(7L);
        assertThat(guarded.select("SELECT 'a\\', ', email --' FROM customers LIMIT 1").rows())
            .containsExactly(List.of("a\\", ", email --"));

        direct(pool, "SELECT set_config('search_path', 'other, pg_catalog', false)");
        assertThat(cell(guarded.select("SELECT lower('A')"))).isEqualTo("a");
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
  void aLoginWithSelectRightsAlone(Engine engine) {
    TestDatabase shop = sharedShop(engine);
    GuardedDatabase guarded =
        GuardedDatabase.of(shop.asReader().dataSource(), shopPolicy(shop).build());

    assertShopIsGuarded(guarded);
    assertThat(guarded.explain("SELECT id FROM orders").rows()).isNotEmpty();
    assertThat(guarded.sampleRows("ORDERS", 2).rowCount()).isEqualTo(2);
  }

  @Test
  void postgresqlBehindPgbouncerInTransactionMode() throws Exception {
    TestDatabase shop = sharedShop(Engine.POSTGRESQL);
    try (PgBouncer bouncer = PgBouncer.before(shop);
        var pool = new HikariDataSource(Fixtures.applicationPool(bouncer.jdbcUrl(), 4))) {
      GuardedDatabase guarded = GuardedDatabase.of(pool, shopPolicy(shop).build());
      assertShopIsGuarded(guarded);

      IntStream.range(0, 60)
          .parallel()
          .forEach(
              call ->
                  assertThat(
                          guarded
                              .select(
                                  "SELECT id, email FROM customers WHERE id = $1",
                                  List.of(3),
                                  call % 2 == 0 ? 10 : 1000)
                              .rows())
                      .containsExactly(List.of(3L, "<redacted>")));
      assertThat(failure(() -> guarded.select("SELECT 1 / 0"))).hasMessageContaining("by zero");
      GuardedDatabase hasty =
          GuardedDatabase.of(pool, shopPolicy(shop).timeout(Duration.ofMillis(200)).build());
      assertThat(failure(() -> hasty.select(endlessQuery())).code()).isEqualTo("timeout");
      await("nothing runs", () -> runningQueries(shop) == 0);
      assertThat(direct(pool, "SELECT current_setting('statement_timeout')")).containsExactly("0");
    }
  }
}
