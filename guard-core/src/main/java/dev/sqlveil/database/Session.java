package dev.sqlveil.database;

import dev.sqlveil.guard.CheckedQuery;
import dev.sqlveil.guard.OutputColumn;
import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.Catalogs;
import dev.sqlveil.schema.Dialect;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A connection, borrowed for one query or one look at the schema. It goes back as it came, or is
 * dropped if that fails. Each engine has one subclass, which holds all that differs.
 */
abstract class Session implements AutoCloseable, Watchdog.Target {
  /** The most that a driver is let hold of one row, or of one batch of rows. */
  static final int MAX_BUFFERED_BYTES = 16 << 20;

  /** Writes rows into a reply. May stop early. */
  interface RowsReader {
    ResultWriter read(ResultSet rows) throws SQLException;

    /** The most that is shown of a column's cells; 0 where only NULL or not is. */
    default int charsNeeded(int index) {
      return MAX_BUFFERED_BYTES;
    }
  }

  final Connection connection;
  final Deadline deadline;

  /** Set, before {@link #run}, if only sessions like this one will get the connection next. */
  boolean ownsConnection;

  private @Nullable Watchdog watchdog;
  private volatile @Nullable Statement running;

  Session(Connection connection, Deadline deadline) {
    this.connection = connection;
    this.deadline = deadline;
  }

  static Session borrow(DataSource dataSource, Deadline deadline) {
    deadline.check();
    try {
      Connection connection = dataSource.getConnection();
      try {
        deadline.check();
        Session session = of(Catalogs.dialectOf(connection), connection, deadline);
        session.watchdog = Watchdog.watch(deadline, session);
        return session;
      } catch (SQLException | RuntimeException e) {
        connection.close();
        throw e;
      }
    } catch (SQLException | RuntimeException e) {
      deadline.check();
      throw ConnectionErrors.whileConnecting(e);
    }
  }

  private static Session of(Dialect dialect, Connection connection, Deadline deadline)
      throws SQLException {
    return switch (dialect) {
      case POSTGRESQL -> new PostgresqlSession(connection, deadline);
      case MYSQL, MARIADB -> new MysqlSession(dialect, connection, deadline);
      case SQLITE -> new SqliteSession(connection, deadline);
      case DUCKDB -> new DuckdbSession(connection, deadline);
    };
  }

  /** Makes the connection fit for reading the catalog, or for checking a fingerprint alone. */
  abstract void beginInspection(@Nullable Catalog known) throws SQLException;

  /** The zone that the engine's own client would get, where the driver replaces it; else empty. */
  String clientTimeZone() throws SQLException {
    return "";
  }

  /** Whether the row limit should be written around this query. */
  boolean limitsInText(Schema schema, CheckedQuery query) {
    return false;
  }

  /** Runs the query read-only. Empty if the schema was not the one it was checked against. */
  abstract Optional<QueryResult> run(Query query, RowsReader reader) throws SQLException;

  /**
   * Whether, after {@link #run} has failed, the fingerprint must be checked here, under the locks
   * that the query took. Otherwise any connection will do.
   */
  abstract boolean keepsLocksAfterError();

  /** Begins a transaction that may write. Unless it is committed, {@link #restore} undoes it. */
  WriteTransaction beginWrite(Schema schema) throws SQLException {
    throw new SqlveilException(
        "write_not_allowed", "This kind of database cannot be changed.", "Tell the user.");
  }

  /** Gives each {@code ?} its value. */
  void bind(PreparedStatement statement, List<@Nullable Object> values) throws SQLException {
    for (int i = 0; i < values.size(); i++) {
      statement.setObject(i + 1, values.get(i));
    }
  }

  /** Rolls back and undoes every setting. Called once, however far the session got. */
  abstract void restore() throws SQLException;

  abstract Fault describe(SQLException error);

  /** Whether {@link Query.Trait#ROW_BY_ROW} lets larger rows through. */
  boolean buffersRows() {
    return false;
  }

  String label(ResultSetMetaData columns, int index) throws SQLException {
    return columns.getColumnLabel(index);
  }

  abstract String typeName(ResultSetMetaData columns, int index) throws SQLException;

  /** The type of a masked column, from nothing that depends on its values. */
  String maskedTypeName(ResultSetMetaData columns, int index, OutputColumn column, Schema schema)
      throws SQLException {
    return typeName(columns, index);
  }

  /** No more than {@code maxChars} of a cell will be shown. */
  abstract Cell.Reader cells(ResultSetMetaData columns, int index, int maxChars)
      throws SQLException;

  /** Tests a masked cell. Must not fail for some values and pass for others. */
  boolean isNull(ResultSet row, int index) throws SQLException {
    return row.getBytes(index) == null;
  }

  /**
   * What goes before a query to get its plan without running it.
   *
   * @param shapeOnly whether the plan must hold no costs, widths, conditions or values
   */
  abstract String explainPrefix(boolean shapeOnly);

  abstract Plan readPlan(ResultSet rows, boolean shapeOnly) throws SQLException;

  final void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** The first row of one of our own queries. */
  final List<@Nullable String> row(String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      rows.next();
      List<@Nullable String> cells = new ArrayList<>();
      for (int i = 1, width = rows.getMetaData().getColumnCount(); i <= width; i++) {
        cells.add(rows.getString(i));
      }
      return cells;
    }
  }

  /** Prepares the statement that a cancel is meant for. */
  final PreparedStatement prepare(String sql) throws SQLException {
    deadline.check();
    return cancellable(connection.prepareStatement(sql));
  }

  final <S extends Statement> S cancellable(S statement) {
    running = statement;
    return statement;
  }

  static SqlveilException insideTransaction() {
    return new SqlveilException(
        "connection_failed",
        "The data source gave out a connection in the middle of someone else's transaction.",
        "Give sqlveil the pool itself, not a data source that is bound to the current transaction.");
  }

  @Override
  public void cancel() throws SQLException {
    Statement statement = running;
    if (statement != null) {
      statement.cancel();
    }
  }

  @Override
  public final void abort() {
    try {
      connection.abort(Runnable::run);
    } catch (SQLException | RuntimeException e) {
      // It is closed already.
    }
  }

  @Override
  public final void close() {
    if (watchdog != null) {
      watchdog.stopCancelling();
    }
    try {
      restore();
    } catch (SQLException | RuntimeException e) {
      abort();
    } finally {
      if (watchdog != null) {
        watchdog.release();
      }
      giveBack();
    }
  }

  void giveBack() {
    try (connection) {
      // A pool learns that a connection is dead only by seeing it fail.
      connection.createStatement().close();
    } catch (SQLException e) {
      // The answer, if there is one, is complete.
    }
  }
}
