package dev.sqlveil.database;

import dev.sqlveil.database.Query.Trait;
import dev.sqlveil.database.Session.RowsReader;
import dev.sqlveil.schema.Fingerprint;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Sends a query to PostgreSQL in one round trip with its transaction and its schema check. */
final class PostgresqlTrip {
  /** More rows than these come through a cursor, which can stop when the reply is full. */
  private static final int ROWS_PER_FETCH = 1024;

  /** In an older snapshot the schema check would miss a change that the query saw. */
  private static final String MODE = "ISOLATION LEVEL READ COMMITTED, READ ONLY;";

  private static final String NO_SUCH_STATEMENT = "26000";
  private static final Set<String> UNTYPED_PARAMETER = Set.of("42P08", "42P18");
  private static final Pattern PARAMETER = Pattern.compile("\\$(\\d{1,5})");

  private final PostgresqlSession session;
  private final Query query;
  private final RowsReader reader;
  private final Fingerprint.Probe probe;
  private final boolean cursor;

  /** Parameters take their type from their place, but "$1 IS NULL" gives none: those are text. */
  private final BitSet textParameters = new BitSet();

  /** What a {@link PostgresqlBackend} was to keep is gone, or may be stale. */
  private static final class SendAgain extends SQLException {
    private static final long serialVersionUID = 1;
  }

  /** Says whether the rows may be read. The cell is null if the probe gave no row. */
  private interface Release {
    boolean allows(@Nullable String cell) throws SQLException;
  }

  PostgresqlTrip(PostgresqlSession session, Query query, RowsReader reader) {
    this.session = session;
    this.query = query;
    this.reader = reader;
    probe = query.fingerprint().probe().orElseThrow();
    cursor = query.has(Trait.ROW_BY_ROW) || query.maxRows() > ROWS_PER_FETCH;
  }

  /** Empty if the schema was not the one that the query was checked against. */
  Optional<QueryResult> run() throws SQLException {
    PostgresqlBackend backend = cursor ? null : session.backend();
    while (true) {
      try {
        return backend == null ? sendWithSettings() : sendTo(backend);
      } catch (SendAgain e) {
        backend = null;
      } catch (SQLException e) {
        Matcher untyped = PARAMETER.matcher(String.valueOf(e.getMessage()));
        if (!UNTYPED_PARAMETER.contains(String.valueOf(e.getSQLState()))
            || !untyped.find()
            || textParameters.get(Integer.parseInt(untyped.group(1)))) {
          throw e;
        }
        textParameters.set(Integer.parseInt(untyped.group(1)));
      }
      session.rollBack();
    }
  }

  /** Nothing outlives the transaction, so a pooler in transaction mode can stand in between. */
  private Optional<QueryResult> sendWithSettings() throws SQLException {
    // The driver opens a cursor only without autocommit, and then sends BEGIN itself.
    session.connection.setAutoCommit(!cursor);
    var script =
        new StringBuilder(1024).append(cursor ? "SET TRANSACTION " : "BEGIN ").append(MODE);
    appendQuery(session.appendLocalSettings(script, query.schema()));
    script.append(probe.sql()).append(cursor ? "" : ";ROLLBACK");
    return send(
        session.prepare(script.toString()),
        cell -> cell != null && probe.matches(cell, session.connection));
  }

  private Optional<QueryResult> sendTo(PostgresqlBackend backend) throws SQLException {
    var script = new StringBuilder(query.sql().length() + 100);
    long timeout = session.deadline.timeoutMillis();
    String runProbe = backend.appendPreamble(script, query.schema(), timeout, probe.sql());
    boolean hasPreamble = !script.isEmpty();
    String quiet = probe.quietCell().orElse(null);
    boolean keptPlan = quiet != null && backend.plans.keeps(query, quiet) && !hasPreamble;
    appendQuery(script.append("BEGIN " + MODE)).append(runProbe).append(";ROLLBACK");
    long start = System.nanoTime();
    try {
      return send(
          keptPlan
              ? session.prepareOnServer(script + "/*" + backend.plans.generation() + "*/")
              : session.prepare(script.toString()),
          cell -> {
            if (cell == null) {
              backend.giveUp();
            }
            if (cell == null || (keptPlan && !cell.equals(quiet))) {
              throw new SendAgain();
            }
            if (!keptPlan && cell.equals(quiet)) {
              backend.plans.ran(query, System.nanoTime() - start);
            }
            return probe.matches(cell, session.connection);
          });
    } catch (SQLException | RuntimeException | Error e) {
      if (hasPreamble) {
        backend.forget();
      }
      if (e instanceof SQLException error && mayBeOurs(error, backend, keptPlan)) {
        throw new SendAgain();
      }
      throw e;
    }
  }

  /** Whether an error may come from what was kept, and not from the query. */
  private static boolean mayBeOurs(
      SQLException error, PostgresqlBackend backend, boolean keptPlan) {
    if (NO_SUCH_STATEMENT.equals(error.getSQLState())) {
      backend.giveUp();
      return true;
    }
    return keptPlan && PostgresqlErrors.isOfStatement(error);
  }

  private StringBuilder appendQuery(StringBuilder script) {
    // The planner caches a lateral subquery if what it takes from outside has few distinct values.
    if (query.has(Trait.READS_MASKS) && query.sql().toUpperCase(Locale.ROOT).contains("LATERAL")) {
      script.append("SET LOCAL enable_memoize = off;");
    }
    return script.append(query.sql()).append(';');
  }

  /** Closes the statement. */
  private Optional<QueryResult> send(PreparedStatement statement, Release release)
      throws SQLException {
    try (statement) {
      statement.setMaxRows(query.has(Trait.LIMITED_IN_TEXT) ? 0 : query.maxRows());
      statement.setFetchSize(query.has(Trait.ROW_BY_ROW) ? 1 : cursor ? ROWS_PER_FETCH : 0);
      PostgresqlSession.bind(statement, query.parameters(), textParameters);
      for (boolean isRows = statement.execute(); !isRows; isRows = statement.getMoreResults()) {
        if (statement.getUpdateCount() < 0) {
          throw new SQLException("The statement returned no rows.");
        }
      }
      try (ResultSet rows = statement.getResultSet()) {
        statement.getMoreResults(PreparedStatement.KEEP_CURRENT_RESULT);
        ResultSet answer = statement.getResultSet();
        return release.allows(answer.next() ? answer.getString(1) : null)
            ? Optional.of(session.read(rows, reader))
            : Optional.empty();
      }
    }
  }
}
