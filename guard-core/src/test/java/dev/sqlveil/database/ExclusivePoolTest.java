package dev.sqlveil.database;

import static dev.sqlveil.database.Fixtures.await;
import static dev.sqlveil.database.Fixtures.cell;
import static dev.sqlveil.database.Fixtures.direct;
import static dev.sqlveil.database.Fixtures.endlessQuery;
import static dev.sqlveil.database.Fixtures.failure;
import static dev.sqlveil.database.Fixtures.oneConnection;
import static dev.sqlveil.database.Fixtures.openPolicy;
import static dev.sqlveil.database.Fixtures.sharedShop;
import static dev.sqlveil.database.Fixtures.shopPolicy;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.PgBouncer;
import dev.sqlveil.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a connection keeps between queries must change no answer. */
@Timeout(180)
class ExclusivePoolTest {
  private static GuardedDatabase exclusive(DataSource pool, Policy.Builder policy) {
    return GuardedDatabase.builder(pool, policy.build()).exclusivePool(true).build();
  }

  /** Often enough for the server to keep a plan. */
  private static List<Object> repeat(GuardedDatabase guarded, String sql) {
    return IntStream.range(0, 8).mapToObj(run -> cell(guarded.select(sql))).distinct().toList();
  }

  private static void execute(DataSource pool, String sql) throws SQLException {
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB", "SQLITE"})
  void noQueryInheritsAnothersLimitSnapshotOrSchema(Engine engine) {
    try (TestDatabase database =
            TestDatabase.create(engine)
                .execute("CREATE TABLE t (n int); INSERT INTO t VALUES (1), (2), (3), (4)");
        HikariDataSource pool = oneConnection(database.jdbcUrl())) {
      GuardedDatabase guarded = exclusive(pool, Policy.builder());

      assertThat(guarded.select("SELECT n FROM t", List.of(), 1).truncated()).isTrue();
      assertThat(guarded.select("SELECT n FROM t").rowCount()).isEqualTo(4);
      assertThat(failure(() -> guarded.select("SELECT abs(-9223372036854775807 - 1)")).code())
          .isEqualTo("database_error");
      assertThat(repeat(guarded, "SELECT count(*) FROM t")).containsExactly(4L);
      database.execute("INSERT INTO t VALUES (5)");
      assertThat(repeat(guarded, "SELECT count(*) FROM t")).containsExactly(5L);

      assertThat(repeat(guarded, "SELECT * FROM t ORDER BY n")).containsExactly(1L);
      database.execute("ALTER TABLE t ADD email varchar(20) DEFAULT 'x'");
      assertThat(guarded.select("SELECT * FROM t ORDER BY n").rows().get(0))
          .containsExactly(1L, "<redacted>");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void aKeptRowLimitCutsNoReadOfTheCatalog(Engine engine) {
    try (TestDatabase database =
            TestDatabase.create(engine)
                .execute("CREATE TABLE t (n int); INSERT INTO t VALUES (1), (2), (3), (4)");
        HikariDataSource pool = oneConnection(database.jdbcUrl())) {
      GuardedDatabase guarded = exclusive(pool, Policy.builder());

      assertThat(failure(() -> guarded.select("SELECT (SELECT n FROM t)")).code())
          .isEqualTo("database_error");
      database.execute("INSERT INTO t VALUES (5)");
      assertThat(cell(guarded.select("SELECT count(*) FROM t", List.of(), 1))).isEqualTo(5L);

      database.execute("ALTER TABLE t ADD a int, ADD b int, ADD email varchar(20) DEFAULT 'x'");
      assertThat(guarded.select("SELECT * FROM t", List.of(), 1).rows().get(0))
          .containsExactly(1L, null, null, "<redacted>");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB", "SQLITE"})
  void eachQueryGetsTheWholeTimeoutAndNoMore(Engine engine) {
    TestDatabase shop = sharedShop(engine);
    try (HikariDataSource pool = oneConnection(shop.jdbcUrl())) {
      GuardedDatabase guarded = exclusive(pool, shopPolicy(shop).timeout(Duration.ofSeconds(1)));

      assertThat(cell(guarded.select("SELECT 1"))).isEqualTo(1L);
      assertThat(failure(() -> guarded.select(endlessQuery())).code()).isEqualTo("timeout");
      assertThat(cell(guarded.select("SELECT 2"))).isEqualTo(2L);
    }
  }

  @Test
  void aKeptPlanGivesTextValuesAndFreshConstants() throws Exception {
    try (TestDatabase database =
            TestDatabase.create(Engine.POSTGRESQL)
                .execute(
                    """
                    CREATE TABLE t AS SELECT 1e10::float8 AS f, 'infinity'::date AS d, 7 AS n;
                    CREATE FUNCTION moment() RETURNS timestamptz STABLE LANGUAGE sql
                      AS $$SELECT 'now'::timestamptz$$;
                    CREATE VIEW v AS SELECT moment() AS m
                    """);
        HikariDataSource pool = oneConnection(database.jdbcUrl())) {
      GuardedDatabase guarded = exclusive(pool, openPolicy().allowFunctions("moment"));

      assertThat(repeat(guarded, "SELECT f FROM t")).containsExactly(10_000_000_000L);
      assertThat(repeat(guarded, "SELECT d FROM t")).containsExactly("infinity");
      String kept = "SELECT count(*) > 0 FROM pg_prepared_statements WHERE statement ~ '^SELECT n'";
      await(
          "a plan is kept",
          () -> {
            assertThat(repeat(guarded, "SELECT n FROM t")).containsExactly(7L);
            return direct(pool, kept).equals(List.of("t"));
          });
      for (String clock :
          List.of("'now'::timestamptz", "$$now$$::timestamptz", "moment()", "m FROM v")) {
        assertThat(repeat(guarded, "SELECT " + clock)).as(clock).hasSize(8);
      }

      database.execute(
          """
          CREATE FUNCTION moment(int) RETURNS timestamptz STABLE LANGUAGE sql
            AS $$SELECT 'now'::timestamptz$$;
          CREATE OPERATOR ### (rightarg = int, function = moment)
          """);
      assertThat(repeat(guarded, "SELECT ### n FROM t")).hasSize(8);
    }
  }

  /** The server itself would go on with its old plans. */
  @Test
  void aKeptPlanDoesNotOutliveAChangeOfType() {
    try (TestDatabase database =
            TestDatabase.create(Engine.POSTGRESQL)
                .execute(
                    "CREATE TYPE pair AS (a int, b int); CREATE TABLE t AS SELECT (1, 2)::pair AS p");
        HikariDataSource pool = oneConnection(database.jdbcUrl())) {
      GuardedDatabase guarded = exclusive(pool, openPolicy());
      String sql = "SELECT (p).a FROM t";
      assertThat(repeat(guarded, sql)).containsExactly(1L);

      database.execute(
          """
          ALTER TYPE pair RENAME ATTRIBUTE a TO c; ALTER TYPE pair RENAME ATTRIBUTE b TO a;
          ALTER TYPE pair RENAME ATTRIBUTE c TO b
          """);

      assertThat(repeat(guarded, sql)).containsExactly(2L);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"RESET ALL", "DISCARD ALL", "DEALLOCATE ALL"})
  void aResetOfAPostgresqlConnectionIsNoticed(String reset) throws SQLException {
    try (TestDatabase database = TestDatabase.create(Engine.POSTGRESQL)) {
      database.execute("ALTER DATABASE " + database.name() + " SET TimeZone = 'Asia/Kolkata'");
      try (HikariDataSource pool = oneConnection(database.jdbcUrl())) {
        GuardedDatabase guarded = exclusive(pool, openPolicy());
        for (int round = 0; round < 2; round++) {
          assertThat(repeat(guarded, "SELECT to_timestamp(0)"))
              .containsExactly("1970-01-01 05:30:00+05:30");
          execute(pool, reset);
        }
      }
    }
  }

  @Test
  void theCatalogIsReadUnderTheLoginsOwnSearchPath() {
    try (TestDatabase database = TestDatabase.create(Engine.POSTGRESQL)) {
      database.execute("ALTER DATABASE " + database.name() + " SET search_path = later, public");
      try (HikariDataSource pool = oneConnection(database.jdbcUrl())) {
        GuardedDatabase guarded = exclusive(pool, openPolicy());
        repeat(guarded, "SELECT 1");

        database.execute("CREATE SCHEMA later; CREATE TABLE later.t AS SELECT 7 AS n");

        assertThat(cell(guarded.select("SELECT n FROM t"))).isEqualTo(7L);
        assertThat(cell(guarded.select("SELECT current_schema()"))).isEqualTo("later");
      }
    }
  }

  @Test
  void nothingIsLeftBehindAPooler() throws SQLException {
    TestDatabase shop = sharedShop(Engine.POSTGRESQL);
    try (PgBouncer bouncer = PgBouncer.before(shop);
        HikariDataSource pool = oneConnection(bouncer.jdbcUrl())) {
      assertThat(repeat(exclusive(pool, shopPolicy(shop)), "SELECT min(id) FROM orders"))
          .hasSize(1);

      assertThat(
              direct(
                  pool,
                  "SELECT current_setting('statement_timeout'), count(*) FROM pg_prepared_statements"))
          .containsExactly("0", "0");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void mysqlSettingsAreMadeAgainAfterAResetOrAUsersFunction(Engine engine) throws SQLException {
    try (TestDatabase database = TestDatabase.create(engine);
        HikariDataSource pool = oneConnection(database.jdbcUrl())) {
      execute(
          pool,
          "CREATE FUNCTION travel() RETURNS int DETERMINISTIC"
              + " BEGIN SET SESSION time_zone = '+09:13'; RETURN 1; END");
      execute(pool, "CREATE VIEW v AS SELECT 1 AS n FROM DUAL WHERE travel() = 1");
      GuardedDatabase guarded = exclusive(pool, openPolicy().allowFunctions("travel"));
      String sql = "SELECT FROM_UNIXTIME(86400)";
      List<Object> usual = repeat(guarded, sql);

      for (String traveller : List.of("SELECT travel()", "SELECT n FROM v")) {
        guarded.select(traveller);
        assertThat(repeat(guarded, sql)).isEqualTo(usual);
      }
      execute(pool, "SET autocommit = 1, time_zone = '+09:13'");
      assertThat(repeat(guarded, sql)).isEqualTo(usual);
    }
  }
}
