package dev.sqlveil.schema;

import static dev.sqlveil.schema.PostgresqlSql.oidArray;
import static dev.sqlveil.schema.PostgresqlSql.qualified;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Has PostgreSQL print view bodies, checks and index expressions. Printing locks the tables named,
 * so it would wait for a migration or a REFRESH, and it fails on an object that was just dropped.
 * Such a text is left out, and the others are still read.
 */
final class PostgresqlPrinter {
  /**
   * The locks of a batch are held together, and the server has room for only some thousands. Within
   * one fetch, so that a batch which fails has handed on no row.
   */
  private static final int BATCH = 500;

  /** Below the default deadlock_timeout, so that we give way before a migration is chosen to. */
  private static final int FIRST_WAIT_MILLIS = 500;

  private static final int LATER_WAIT_MILLIS = 10;

  /** Lock timeout, deadlock, "cache lookup failed", and a missing table, column or object. */
  private static final Set<String> CONCURRENT_CHANGE =
      Set.of("55P03", "40P01", "XX000", "42P01", "42703", "42704");

  private final Queries queries;
  private boolean complete = true;
  private int waitMillis = FIRST_WAIT_MILLIS;

  interface TextHandler<T> {
    void accept(T object, ResultSet row) throws SQLException;
  }

  PostgresqlPrinter(Queries queries) {
    this.queries = queries;
  }

  static boolean isConcurrentChange(SQLException e) {
    return e.getSQLState() != null && CONCURRENT_CHANGE.contains(e.getSQLState());
  }

  boolean complete() {
    return complete;
  }

  /** Runs a query that takes oids for its {@code %s} and returns each with its text. */
  <T> void print(String sql, Map<Long, T> objects, TextHandler<T> handler) throws SQLException {
    List<Long> oids = List.copyOf(objects.keySet());
    for (int start = 0; start < oids.size(); start += BATCH) {
      printOrSplit(
          qualified(sql),
          oids.subList(start, Math.min(oids.size(), start + BATCH)),
          row -> {
            T object = objects.get(row.getLong(1));
            if (object != null && row.getString(2) != null) {
              handler.accept(object, row);
            } else {
              complete = false;
            }
          });
    }
  }

  private void printOrSplit(String sql, List<Long> oids, Queries.RowHandler handler)
      throws SQLException {
    try {
      queries.undone(
          () -> {
            queries.execute("SET LOCAL lock_timeout = " + waitMillis);
            queries.each(sql.formatted(oidArray(oids)), handler);
            return oids;
          });
    } catch (SQLException e) {
      if (!isConcurrentChange(e)) {
        throw e;
      }
      waitMillis = LATER_WAIT_MILLIS;
      if (oids.size() == 1) {
        complete = false;
      } else {
        printOrSplit(sql, oids.subList(0, oids.size() / 2), handler);
        printOrSplit(sql, oids.subList(oids.size() / 2, oids.size()), handler);
      }
    }
  }
}
