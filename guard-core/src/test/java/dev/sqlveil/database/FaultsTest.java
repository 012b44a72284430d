package dev.sqlveil.database;

import static dev.sqlveil.database.Fixtures.await;
import static dev.sqlveil.database.Fixtures.cell;
import static dev.sqlveil.database.Fixtures.direct;
import static dev.sqlveil.database.Fixtures.endlessQuery;
import static dev.sqlveil.database.Fixtures.failure;
import static dev.sqlveil.database.Fixtures.guardedShop;
import static dev.sqlveil.database.Fixtures.openPolicy;
import static dev.sqlveil.database.Fixtures.ownPool;
import static dev.sqlveil.database.Fixtures.runningQueries;
import static dev.sqlveil.database.Fixtures.sharedShop;
import static dev.sqlveil.database.Fixtures.shopPolicy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.guard.Position;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import dev.sqlveil.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class FaultsTest {
  @Test
  void anEnginesErrorKeepsItsHintAndItsPositionInTheCallersText() {
    TestDatabase database = sharedShop(Engine.POSTGRESQL);
    GuardedDatabase shop =
        GuardedDatabase.of(database.dataSource(), shopPolicy(database).maxRows(2000).build());
    String sql = "/* 😀 */ SELECT '😀' FROM orders\nWHERE id > $1 AND status + 1 = 2";

    for (SqlveilException error :
        List.of(
            failure(() -> shop.select(sql, List.of(1))),
            failure(() -> shop.select(sql, List.of(1), 2000)),
            failure(() -> shop.explain(sql, List.of(1))))) {
      assertThat(error.code()).isEqualTo("database_error");
      assertThat(error.refused()).isFalse();
      assertThat(error).hasMessageContainingAll("operator does not exist", "42883").hasNoCause();
      assertThat(error.hint()).contains("explicit type casts");
      assertThat(error.position()).contains(new Position(2, 26));
      assertThat(error.json()).endsWith("\"line\":2,\"column\":26}}");
    }
  }

  /** HikariCP closes a connection that reports this state. */
  @Test
  void anUnsupportedFeatureIsToldThroughAPool() {
    TestDatabase shop = sharedShop(Engine.POSTGRESQL);
    try (var pool = new HikariDataSource(ownPool(shop.jdbcUrl(), 1))) {
      GuardedDatabase guarded = GuardedDatabase.of(pool, shopPolicy(shop).build());
      assertThat(failure(() -> guarded.select("SELECT count(DISTINCT id) OVER () FROM orders")))
          .hasMessageContainingAll("DISTINCT is not implemented", "0A000");
    }
  }

  @Test
  void anErrorPassesTheRedactorEvenWhenCellsDoNot() {
    assertThat(
            failure(() -> guardedShop(Engine.POSTGRESQL).select("SELECT 'ada@example.org'::int")))
        .hasMessageContaining("<redacted>")
        .hasMessageNotContaining("ada@");
  }

  @ParameterizedTest
  @EnumSource
  void theErrorOfAQueryOnALookupColumnHasOnlyItsCodes(Engine engine) {
    TestDatabase shop = sharedShop(engine);
    GuardedDatabase guarded =
        GuardedDatabase.of(shop.dataSource(), shopPolicy(shop).lookup("customers.email").build());
    String overflow = "SELECT abs(-9223372036854775807 - id) FROM customers WHERE ";

    assertThat(failure(() -> guarded.select(overflow + "email <> 'a'")).getMessage())
        .matches("The database reported an error \\([\\w ,]+\\)\\.");
    assertThat(failure(() -> guarded.select(overflow + "id > 0")).getMessage())
        .containsPattern("(?i)out of range|overflow")
        .doesNotContain("conn=");
  }

  @Test
  void anErrorFromTheOwnersCodeNamesNoDeniedTable() {
    try (TestDatabase shop = TestDatabase.shop(Engine.POSTGRESQL)) {
      TestDatabase reader = shop.asReader();
      shop.execute(
          """
          REVOKE SELECT ON payroll FROM %s;
          ALTER TABLE orders ENABLE ROW LEVEL SECURITY;
          CREATE POLICY staff ON orders USING (id IN (SELECT id FROM payroll))
          """
              .formatted(reader.user()));
      GuardedDatabase guarded = GuardedDatabase.of(reader.dataSource(), shopPolicy(shop).build());

      assertThat(failure(() -> guarded.select("SELECT id FROM orders")).json())
          .contains("permission denied")
          .doesNotContain("payroll");
      assertThat(failure(() -> guarded.select("SELECT 'payroll'::int")).json())
          .isEqualTo(
              failure(() -> guarded.select("SELECT 'payrolx'::int")).json().replace("olx", "oll"));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id FROM orders UNION SELECT 1 ORDER BY NAME.id",
        "SELECT id FROM orders NAME UNION SELECT 1 ORDER BY NAME.id"
      })
  void anErrorThatEchoesTheCallerTreatsADeniedNameLikeAnyOther(String sql) {
    try (TestDatabase shop = TestDatabase.shop(Engine.POSTGRESQL)) {
      GuardedDatabase guarded = GuardedDatabase.of(shop.dataSource(), shopPolicy(shop).build());

      assertThat(failure(() -> guarded.select(sql.replace("NAME", "payroll"))).json())
          .isEqualTo(
              failure(() -> guarded.select(sql.replace("NAME", "payrolx")))
                  .json()
                  .replace("payrolx", "payroll"));
    }
  }

  @Test
  void theCurrentSchemaIsTheOneThatPsqlShows() {
    try (TestDatabase empty = TestDatabase.create(Engine.POSTGRESQL)) {
      GuardedDatabase guarded = GuardedDatabase.of(empty.dataSource(), Policy.defaults());

      assertThat(guarded.select("SELECT current_schema()").rows().get(0)).containsExactly("public");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void aMissingRightDoesNotNameTheLogin(Engine engine) {
    TestDatabase shop = sharedShop(engine);
    TestDatabase login = shop.asNewLogin();
    shop.execute("GRANT INSERT ON orders TO " + login.user());
    GuardedDatabase guarded = GuardedDatabase.of(login.dataSource(), openPolicy().build());

    assertThat(failure(() -> guarded.select("SELECT id FROM orders")).json())
        .contains("denied")
        .doesNotContain(login.user(), "localhost", "127.0.0.1");
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
  void aFailedLoginIsExplainedWithoutItsDetails(Engine engine) {
    TestDatabase shop = sharedShop(engine);
    String url = shop.jdbcUrl();

    assertThat(connectionFailure(url.replace(shop.name(), "absent")).json())
        .contains("does not exist")
        .doesNotContain(shop.user(), shop.password(), "127.0.0.1", "absent");
    assertThat(connectionFailure(url.replace(shop.user(), "stranger")).json())
        .contains("refused the login")
        .doesNotContain("stranger", shop.password(), "127.0.0.1");
  }

  @Test
  void aSqliteFileThatIsMissingOrIsNoDatabaseIsExplained(@TempDir Path folder) throws Exception {
    Path text = Files.writeString(folder.resolve("notes.txt"), "not a database ".repeat(20));
    Path absent = folder.resolve("absent.db");

    assertThat(connectionFailure("jdbc:sqlite:" + text)).hasMessageContaining("not a SQLite");
    assertThat(connectionFailure("jdbc:sqlite:" + absent)).hasMessageContaining("does not exist");
    assertThat(absent).doesNotExist();
  }

  /** A pool reports that it is busy until its first attempt to connect has ended. */
  private static SqlveilException connectionFailure(String url) {
    try (HikariDataSource pool = impatientPool(url)) {
      GuardedDatabase guarded = GuardedDatabase.of(pool, Policy.defaults());
      SqlveilException error;
      do {
        error = failure(() -> guarded.select("SELECT 1"));
      } while (error.code().equals("busy"));
      assertThat(error.code()).isEqualTo("connection_failed");
      return error;
    }
  }

  private static HikariDataSource impatientPool(String url) {
    HikariConfig config = ownPool(url, 1);
    config.setConnectionTimeout(250);
    return new HikariDataSource(config);
  }

  @Test
  void aPoolWithNoFreeConnectionIsBusy() throws SQLException {
    try (HikariDataSource pool = impatientPool(sharedShop(Engine.SQLITE).jdbcUrl());
        Connection taken = pool.getConnection()) {
      assertThat(taken.isClosed()).isFalse();
      assertThat(failure(() -> GuardedDatabase.of(pool, Policy.defaults()).orient()).code())
          .isEqualTo("busy");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
  void aKilledConnectionIsAClearErrorAndTheNextCallWorks(Engine engine) throws Exception {
    TestDatabase shop = sharedShop(engine);
    try (var pool = new HikariDataSource(ownPool(shop.jdbcUrl(), 1))) {
      GuardedDatabase guarded = GuardedDatabase.of(pool, shopPolicy(shop).build());
      guarded.guard();
      boolean postgresql = engine == Engine.POSTGRESQL;
      String id =
          direct(pool, postgresql ? "SELECT pg_backend_pid()" : "SELECT CONNECTION_ID()").get(0);
      var slow = CompletableFuture.supplyAsync(() -> failure(() -> guarded.select(endlessQuery())));
      await("it runs", () -> runningQueries(shop) == 1);

      shop.execute((postgresql ? "SELECT pg_terminate_backend(%s)" : "KILL %s").formatted(id));

      assertThat(slow.get().code()).isEqualTo("connection_failed");
      assertThat(cell(guarded.select("SELECT count(*) FROM orders"))).isEqualTo(12L);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MARIADB"})
  void aDatabaseThatIsDownAtStartOrRestartsIsUsedOnceItIsBack(Engine engine) throws Exception {
    try (TestServer server = TestServer.start(engine)) {
      TestDatabase shop = server.createDatabase().loadShop();
      server.stop();
      try (HikariDataSource pool = impatientPool(shop.jdbcUrl())) {
        GuardedDatabase guarded = GuardedDatabase.of(pool, shopPolicy(shop).build());
        assertThat(connectionFailure(shop.jdbcUrl())).hasMessage("The database cannot be reached.");
        assertThat(answers(guarded)).isFalse();

        for (int restarts = 0; restarts < 2; restarts++) {
          server.restart();
          await("it answers again", () -> answers(guarded));
        }
      }
    }
  }

  private static boolean answers(GuardedDatabase guarded) {
    try {
      return cell(guarded.select("SELECT count(*) FROM orders")).equals(12L);
    } catch (SqlveilException e) {
      assertThat(e.code()).isIn("connection_failed", "busy");
      return false;
    }
  }

  @Test
  void aUrlOptionThatWouldLiftALimitIsRefusedWithoutQuotingTheUrl() {
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> PoolSettings.forUrl("jdbc:mariadb://db/shop?password=pw&allowlocalinfile"))
        .withMessageContaining("allowlocalinfile")
        .withMessageNotContaining("pw");
    assertThat(PoolSettings.forUrl("jdbc:postgresql://db/shop?sslmode=require").driverProperties())
        .containsKey("maxResultBuffer");
  }
}
