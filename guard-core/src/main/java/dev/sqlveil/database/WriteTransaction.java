package dev.sqlveil.database;

import dev.sqlveil.guard.CheckedWrite;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The open transaction of one write. Each engine has one subclass, which holds all that differs.
 */
abstract class WriteTransaction {
  final Session session;

  WriteTransaction(Session session) {
    this.session = session;
  }

  /** Runs the statement, and leaves it uncommitted. */
  abstract WriteResult run(CheckedWrite write, List<@Nullable Object> parameters)
      throws SQLException;

  void commit() throws SQLException {
    session.execute("COMMIT");
  }

  /** Returns the engine's own count, which leaves out what foreign keys changed. */
  final long update(CheckedWrite write, List<@Nullable Object> parameters) throws SQLException {
    List<@Nullable Object> bound = new ArrayList<>();
    write.parameterOrder().forEach(index -> bound.add(parameters.get(index)));
    try (PreparedStatement statement = session.prepare(write.sql())) {
      session.bind(statement, bound);
      return statement.executeLargeUpdate();
    }
  }

  /** For an engine that keeps a running total of changed rows, which {@code totalSql} reads. */
  final WriteResult updateCounting(
      String totalSql, CheckedWrite write, List<@Nullable Object> parameters) throws SQLException {
    if (write.cascades().isEmpty()) {
      return new WriteResult(update(write, parameters), 0);
    }
    long before = number(session.row(totalSql).get(0));
    long direct = update(write, parameters);
    long all = number(session.row(totalSql).get(0)) - before;
    if (all < direct) {
      throw uncountable();
    }
    return new WriteResult(direct, all - direct);
  }

  static long number(@Nullable String cell) {
    return Long.parseLong(Objects.requireNonNullElse(cell, "0"));
  }

  static SqlveilException uncountable() {
    return new SqlveilException(
        "write_not_allowed",
        "Foreign keys carry this change to other rows, and the database does not tell how many.",
        "Nothing was changed. Ask the user to make this change.");
  }
}
