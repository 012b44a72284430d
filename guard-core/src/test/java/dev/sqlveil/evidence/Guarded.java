package dev.sqlveil.evidence;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.sqlveil.database.GuardedDatabase;
import dev.sqlveil.database.PoolSettings;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;

/** A test database behind a pool, as the command line would reach it. Owns both. */
final class Guarded implements AutoCloseable {
  /** Rows that tie are otherwise ordered by their addresses in memory, or by a race of threads. */
  private static final Map<Engine, String> STEADY_TIES =
      Map.of(Engine.MARIADB, "SET tmp_memory_table_size = 0", Engine.DUCKDB, "SET threads = 1");

  private final TestDatabase database;
  private final HikariDataSource pool;

  Guarded(TestDatabase database) {
    this.database = database;
    PoolSettings settings = PoolSettings.forUrl(database.jdbcUrl());
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl(database.jdbcUrl());
    // A process can open a DuckDB file in one way only, and the fixture writes to it.
    if (database.engine() != Engine.DUCKDB) {
      settings.driverProperties().forEach(config::addDataSourceProperty);
      config.setReadOnly(settings.readOnly());
    }
    config.setAutoCommit(settings.autoCommit());
    config.setMinimumIdle(0);
    config.setMaximumPoolSize(2);
    config.setConnectionInitSql(STEADY_TIES.get(database.engine()));
    pool = new HikariDataSource(config);
  }

  /** Limits so wide, and cells so untouched, that a reply can be compared with plain JDBC's. */
  static Policy.Builder wholeAnswers() {
    return Policy.builder()
        .scanValues(false)
        .defaultRows(2_000)
        .maxRows(2_000)
        .maxCellChars(100_000)
        .maxResponseChars(262_144);
  }

  /** A plain connection, on which ties come in the same order as through the pool. */
  static Connection connect(TestDatabase database) throws SQLException {
    Connection connection = database.connect();
    if (STEADY_TIES.containsKey(database.engine())) {
      try (Statement statement = connection.createStatement()) {
        statement.execute(STEADY_TIES.get(database.engine()));
      }
    }
    return connection;
  }

  TestDatabase database() {
    return database;
  }

  GuardedDatabase under(Policy policy) {
    return builder(policy).build();
  }

  /** As the server sets one up. */
  GuardedDatabase.Builder builder(Policy policy) {
    return GuardedDatabase.builder(pool, policy).exclusivePool(true);
  }

  @Override
  public void close() {
    pool.close();
    database.close();
  }
}
