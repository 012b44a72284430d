package dev.sqlveil.cli.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import dev.sqlveil.database.PoolSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;

/** A pool that connects at its first use, and fails at once when the database says no. */
public final class Pool extends HikariDataSource {
  private static final Duration WAIT_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration IDLE_TIMEOUT = Duration.ofMinutes(5);

  private final EndpointDataSource source;

  public Pool(Endpoint endpoint, int size) {
    this(endpoint, size, /* writes= */ false);
  }

  /** For a {@code WritableDatabase} alone. */
  public static Pool forWrites(Endpoint endpoint, int size) {
    return new Pool(endpoint, size, /* writes= */ true);
  }

  private Pool(Endpoint endpoint, int size, boolean writes) {
    PoolSettings settings = PoolSettings.forUrl(endpoint.jdbcUrl());
    source = new EndpointDataSource(endpoint, settings.driverProperties(), writes);
    setPoolName("sqlveil");
    setDataSource(source);
    setReadOnly(settings.readOnly() && !writes);
    setAutoCommit(settings.autoCommit());
    setMaximumPoolSize(size);
    setMinimumIdle(0);
    setIdleTimeout(IDLE_TIMEOUT.toMillis());
    setConnectionTimeout(WAIT_TIMEOUT.toMillis());
    setInitializationFailTimeout(-1);
  }

  /**
   * HikariCP would repeat a refused login until its timeout, which is slow and can lock an account.
   * So while the pool is empty, the caller logs in itself and hands the connection over.
   */
  @Override
  public Connection getConnection() throws SQLException {
    HikariPoolMXBean state = getHikariPoolMXBean();
    if (isClosed() || (state != null && state.getTotalConnections() > 0)) {
      return super.getConnection();
    }
    Connection first = source.connectAhead();
    try {
      return super.getConnection();
    } finally {
      source.discardIfUnused(first);
    }
  }
}
