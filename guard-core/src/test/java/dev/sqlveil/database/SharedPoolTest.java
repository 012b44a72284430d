package dev.sqlveil.database;

import static dev.sqlveil.database.Fixtures.applicationPool;
import static dev.sqlveil.database.Fixtures.cell;
import static dev.sqlveil.database.Fixtures.direct;
import static dev.sqlveil.database.Fixtures.endlessQuery;
import static dev.sqlveil.database.Fixtures.failure;
import static dev.sqlveil.database.Fixtures.oneConnection;
import static dev.sqlveil.database.Fixtures.openPolicy;
import static dev.sqlveil.database.Fixtures.sharedShop;
import static dev.sqlveil.database.Fixtures.shopPolicy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import javax.sql.DataSource;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The data source belongs to an application that writes, and is set up as that likes. */
class SharedPoolTest {
  /** Hands the sessions a write, as if the guard had let one through. */
  @ParameterizedTest
  @CsvSource({
    "POSTGRESQL, '', 10",
    "POSTGRESQL, '', 2000",
    "POSTGRESQL, &readOnlyMode=ignore&autosave=always&cleanupSavepoints=true, 10",
    "POSTGRESQL, &readOnlyMode=ignore&autosave=always&cleanupSavepoints=true, 2000",
    "POSTGRESQL, &preferQueryMode=simple, 10",
    "MARIADB, &useServerPrepStmts=true&autocommit=false, 10",
    "MARIADB, '', 10",
    "MYSQL, '', 10",
    "SQLITE, '', 10"
  })
  void theEngineItselfRefusesAWrite(Engine engine, String options, int maxRows) throws Exception {
    TestDatabase shop = sharedShop(engine);
    try (HikariDataSource pool = oneConnection(shop.jdbcUrl() + options)) {
      var never = new Cancellation();
      Schema schema = new SchemaKeeper(pool, shopPolicy(shop).build()).current(never);
      var check = schema.watched.fingerprint(Set.of(), Set.of());
      String delete = "DELETE FROM tickets" + (engine == Engine.MYSQL ? "" : " RETURNING id");
      String create = "CREATE TABLE made (id INTEGER)";
      for (String write : engine == Engine.SQLITE ? List.of(delete) : List.of(delete, create)) {
        // The second time on its own, a connection has kept its settings.
        for (boolean own : List.of(false, true, true)) {
          try (Session session =
              Session.borrow(pool, new Deadline(Duration.ofSeconds(30), never))) {
            session.ownsConnection = own;
            var query = new Query(write, List.of(), maxRows, Set.of(), schema, check);
            assertThatThrownBy(() -> session.run(query, rows -> null))
                .hasMessageFindingMatch("(?i)read.?only");
          }
        }
      }
      assertThat(direct(shop.dataSource(), "SELECT count(*) FROM tickets")).containsExactly("12");
      assertThat(
              cell(
                  GuardedDatabase.of(pool, shopPolicy(shop).build())
                      .select("SELECT 1", List.of(), maxRows)))
          .isEqualTo(1L);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "POSTGRESQL, true",
    "POSTGRESQL, false",
    "MYSQL, true",
    "MYSQL, false",
    "MARIADB, true",
    "MARIADB, false",
    "SQLITE, true",
    "SQLITE, false",
    "DUCKDB, true",
    "DUCKDB, false"
  })
  void aConnectionGoesBackAsItWasBorrowed(Engine engine, boolean autoCommit) throws Exception {
    TestDatabase shop = sharedShop(engine);
    try (Connection connection = shop.connect();
        Statement application = connection.createStatement()) {
      application.execute(oddSettings(engine));
      connection.setAutoCommit(autoCommit);
      DataSource same = always(connection);
      List<String> before = direct(same, state(engine));
      GuardedDatabase guarded = GuardedDatabase.of(same, shopPolicy(shop).maxRows(2000).build());
      GuardedDatabase hasty =
          GuardedDatabase.of(same, shopPolicy(shop).timeout(Duration.ofMillis(100)).build());

      assertThat(
              guarded
                  .select("SELECT a.id FROM orders a, orders b, orders c LIMIT 1500")
                  .truncated())
          .isTrue();
      assertThat(guarded.select("SELECT id FROM orders", List.of(), 2000).rowCount()).isEqualTo(12);
      assertThat(
              failure(() -> guarded.select("SELECT abs(-9223372036854775807 - id) FROM orders"))
                  .code())
          .isEqualTo("database_error");
      assertThat(failure(() -> hasty.select(endlessQuery())).code()).isEqualTo("timeout");

      assertThat(connection.getAutoCommit()).isEqualTo(autoCommit);
      assertThat(connection.isReadOnly()).isFalse();
      assertThat(direct(same, state(engine))).isEqualTo(before);
      assertThat(application.executeUpdate("UPDATE tickets SET body = body WHERE id = 1")).isOne();
    }
  }

  private static String oddSettings(Engine engine) {
    return switch (engine) {
      case POSTGRESQL -> "SET statement_timeout = 77000; SET standard_conforming_strings = off";
      case MYSQL, MARIADB ->
          "SET sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES', sql_select_limit = 3, time_zone = '+03:00',"
              + " character_set_results = NULL, collation_connection = latin1_bin";
      case SQLITE -> "PRAGMA foreign_keys = on";
      case DUCKDB -> "SET VARIABLE own = 7";
    };
  }

  private static String state(Engine engine) {
    String mysql =
        "SELECT CONNECTION_ID(), DATABASE(), @@sql_mode, @@sql_select_limit, @@time_zone,"
            + " @@autocommit, @@character_set_client, @@character_set_results,"
            + " @@collation_connection, ";
    return switch (engine) {
      case POSTGRESQL ->
          "SELECT pg_backend_pid(), string_agg(name || '=' || setting, ' ' ORDER BY name)"
              + " FROM pg_settings";
      case MYSQL -> mysql + "@@max_execution_time, @@transaction_read_only";
      case MARIADB -> mysql + "@@max_statement_time, @@tx_read_only";
      case SQLITE -> "SELECT *, length(zeroblob(20000000)) FROM pragma_query_only";
      case DUCKDB -> "SELECT getvariable('own'), current_setting('search_path')";
    };
  }

  @ParameterizedTest
  @EnumSource
  void anApplicationsOpenTransactionIsNeitherCommittedNorLost(Engine engine) throws Exception {
    TestDatabase shop = sharedShop(engine);
    try (Connection connection = shop.connect();
        Statement application = connection.createStatement()) {
      GuardedDatabase guarded = GuardedDatabase.of(always(connection), shopPolicy(shop).build());
      guarded.select("SELECT 1");
      connection.setAutoCommit(false);
      application.executeUpdate("DELETE FROM tickets");

      if (engine.embedded()) {
        assertThat(cell(guarded.select("SELECT 1"))).isEqualTo(1L);
      } else {
        assertThat(failure(() -> guarded.select("SELECT 1"))).hasMessageContaining("transaction");
      }

      assertThat(direct(always(connection), "SELECT count(*) FROM tickets")).containsExactly("0");
      connection.rollback();
      assertThat(direct(shop.dataSource(), "SELECT count(*) FROM tickets")).containsExactly("12");
    }
  }

  @ParameterizedTest
  @EnumSource(names = "POSTGRESQL")
  void aPoolsOwnSchemaWithoutAutocommitIsKept(Engine engine) throws SQLException {
    HikariConfig config = applicationPool(sharedShop(engine).jdbcUrl(), 1);
    config.setAutoCommit(false);
    config.setSchema("internal");
    try (var pool = new HikariDataSource(config)) {
      GuardedDatabase guarded = GuardedDatabase.of(pool, openPolicy().build());

      assertThat(cell(guarded.select("SELECT count(*) FROM api_keys"))).isEqualTo(12L);
      assertThat(direct(pool, "SELECT count(*) FROM api_keys")).containsExactly("12");
    }
  }

  /** A data source of one connection, which unlike a pool repairs nothing on its return. */
  private static DataSource always(Connection connection) {
    ClassLoader loader = SharedPoolTest.class.getClassLoader();
    Object unclosable =
        Proxy.newProxyInstance(
            loader,
            new Class<?>[] {Connection.class},
            (proxy, method, arguments) -> {
              try {
                return method.getName().equals("close")
                    ? null
                    : method.invoke(connection, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
    return (DataSource)
        Proxy.newProxyInstance(
            loader, new Class<?>[] {DataSource.class}, (proxy, method, arguments) -> unclosable);
  }
}
