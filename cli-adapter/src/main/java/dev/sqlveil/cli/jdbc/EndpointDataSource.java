package dev.sqlveil.cli.jdbc;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Map;
import java.util.Properties;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Opens a new connection each time. The pool sees this, and so never the URL or the password. */
final class EndpointDataSource implements DataSource {
  private final Endpoint endpoint;
  private final Map<String, String> defaults;
  private final boolean writes;
  private final Queue<Connection> openedAhead = new ConcurrentLinkedQueue<>();

  EndpointDataSource(Endpoint endpoint, Map<String, String> defaults, boolean writes) {
    this.writes = writes;
    this.endpoint = endpoint;
    this.defaults = defaults;
  }

  /** Opens the connection that {@link #getConnection} will give next. */
  Connection connectAhead() throws SQLException {
    Connection connection = connect();
    openedAhead.add(connection);
    return connection;
  }

  void discardIfUnused(Connection connection) throws SQLException {
    if (openedAhead.remove(connection)) {
      connection.close();
    }
  }

  @Override
  public Connection getConnection() throws SQLException {
    Connection ready = openedAhead.poll();
    return ready == null ? connect() : ready;
  }

  private Connection connect() throws SQLException {
    Properties settings = new Properties();
    settings.putAll(defaults);
    settings.putAll(endpoint.currentOptions());
    if (writes) {
      settings.putAll(endpoint.writeOptions());
    }
    return endpoint.connect(settings);
  }

  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    throw new SQLFeatureNotSupportedException("The login is part of the endpoint");
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return null;
  }

  @Override
  public void setLogWriter(PrintWriter out) {}

  @Override
  public int getLoginTimeout() {
    return 0;
  }

  @Override
  public void setLoginTimeout(int seconds) {}

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    throw new SQLException("Not a wrapper");
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return false;
  }
}
