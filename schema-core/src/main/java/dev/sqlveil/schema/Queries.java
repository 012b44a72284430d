package dev.sqlveil.schema;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Runs the readers' own SQL on a connection that the caller owns. */
record Queries(Connection connection) {
  /** Keeps a large catalog within a driver's cap on buffered results. */
  private static final int FETCH_SIZE = 5000;

  interface RowHandler {
    void accept(ResultSet row) throws SQLException;
  }

  interface Work<T> {
    T run() throws SQLException;
  }

  interface Cleanup extends AutoCloseable {
    @Override
    void close() throws SQLException;
  }

  /** Prepares nothing on the server, which a pooler in transaction mode could not follow. */
  void each(String sql, RowHandler handler) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.setFetchSize(FETCH_SIZE);
      drain(statement.executeQuery(sql), handler);
    }
  }

  void each(String sql, List<String> parameters, RowHandler handler) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.size(); i++) {
        statement.setString(i + 1, parameters.get(i));
      }
      drain(statement.executeQuery(), handler);
    }
  }

  private static void drain(ResultSet rows, RowHandler handler) throws SQLException {
    while (rows.next()) {
      handler.accept(rows);
    }
  }

  /** Every cell of every row. */
  List<String> cells(String sql) throws SQLException {
    List<String> cells = new ArrayList<>();
    each(
        sql,
        row -> {
          for (int i = 1, width = row.getMetaData().getColumnCount(); i <= width; i++) {
            cells.add(row.getString(i));
          }
        });
    return cells;
  }

  String cell(String sql) throws SQLException {
    return cells(sql).get(0);
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Does the work in a savepoint, whose settings, locks and failure end with it. */
  <T> T undone(Work<T> work) throws SQLException {
    return between("SAVEPOINT sqlveil", "ROLLBACK TO sqlveil; RELEASE sqlveil", work);
  }

  /** Does the work between two statements; the second runs whatever happens. */
  @SuppressWarnings("try")
  <T> T between(String before, String after, Work<T> work) throws SQLException {
    execute(before);
    try (Cleanup cleanup = () -> execute(after)) {
      return work.run();
    }
  }
}
