package dev.sqlveil.cli.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import dev.sqlveil.cli.files.FileDatabase;
import dev.sqlveil.database.PoolSettings;
import dev.sqlveil.guard.Policy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A pool that connects at its first use, and fails at once when the database says no. */
public final class Pool extends HikariDataSource {
  private static final Duration WAIT_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration IDLE_TIMEOUT = Duration.ofMinutes(5);

  private final EndpointDataSource source;
  private final @Nullable FileDatabase files;

  public Pool(Endpoint endpoint, int size) {
    this(endpoint, size, Policy.defaults());
  }

  /** The policy tells local files which columns to read as text. */
  public Pool(Endpoint endpoint, int size, Policy policy) {
    this(endpoint, size, /* writes= */ false, endpoint.files(policy).orElse(null));
  }

  /** For a {@code WritableDatabase} alone. */
  public static Pool forWrites(Endpoint endpoint, int size) {
    if (endpoint instanceof FilesEndpoint) {
      throw new UrlException("files are never written to; take them out of allow_writes");
    }
    return new Pool(endpoint, size, /* writes= */ true, null);
  }

  private Pool(Endpoint endpoint, int size, boolean writes, @Nullable FileDatabase files) {
    this.files = files;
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
    if (files != null && !isClosed()) {
      return files.connect();
    }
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

  @Override
  public void close() {
    super.close();
    if (files != null) {
      files.close();
    }
  }
}
