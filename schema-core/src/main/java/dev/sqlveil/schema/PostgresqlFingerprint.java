package dev.sqlveil.schema;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;

/**
 * Compares row versions with those expected. Planning that query costs more than a simple query of
 * the user's, so on a server where nothing is being written it is sent as a string, which the
 * engine runs only if the {@link PostgresqlMoment} has moved since the last match.
 */
final class PostgresqlFingerprint implements Fingerprint, Fingerprint.Probe {
  private static final String RUN_TEXT =
      "pg_catalog.query_to_xml($q$SELECT %s$q$, false, true, '')";

  /** Not built in; not granted; not there. */
  private static final Set<String> UNAVAILABLE = Set.of("0A000", "42501", "42883");

  private final PostgresqlStamps.Expectation expectation;
  private final boolean deferrable;
  private final String eager;
  private volatile String matchedAt;
  private volatile String sql;

  /**
   * @param readAt a moment no later than that of the expectation
   * @param deferrable what {@link #canDefer} said
   */
  PostgresqlFingerprint(
      PostgresqlStamps.Expectation expectation, String readAt, boolean deferrable) {
    this.expectation = expectation;
    this.deferrable = deferrable;
    eager = "SELECT " + withMoment(expectation.versions());
    matchedAt = readAt;
    sql = deferredUntilAfter(readAt);
  }

  /** Whether this server and login can run a query given as text. Needs a transaction. */
  static boolean canDefer(Queries queries) throws SQLException {
    try {
      queries.undone(() -> queries.cell("SELECT " + RUN_TEXT.formatted("1")));
      return true;
    } catch (SQLException e) {
      if (!UNAVAILABLE.contains(String.valueOf(e.getSQLState()))) {
        throw e;
      }
      return false;
    }
  }

  private static String withMoment(String versions) {
    return "pg_catalog.concat(" + PostgresqlMoment.EXPRESSION + ", '|', " + versions + ")";
  }

  private String deferredUntilAfter(String moment) {
    if (!deferrable || moment.equals(PostgresqlMoment.UNKNOWN)) {
      return eager;
    }
    return "SELECT CASE WHEN %s OPERATOR(pg_catalog.=) '%s' THEN 'unchanged' ELSE %s END"
        .formatted(
            PostgresqlMoment.EXPRESSION,
            moment,
            withMoment(RUN_TEXT.formatted(expectation.versions())));
  }

  @Override
  public boolean holds(Connection connection) throws SQLException {
    return matches(new Queries(connection).cell(sql));
  }

  @Override
  public Optional<Probe> probe() {
    return Optional.of(this);
  }

  @Override
  public String sql() {
    return sql;
  }

  @Override
  public boolean matches(String cell) {
    if (cell.equals("unchanged")) {
      return true;
    }
    if (!expectation.isMetBy(cell.substring(cell.indexOf('{'), cell.indexOf('}') + 1))) {
      return false;
    }
    String now = PostgresqlMoment.ifTelling(cell.substring(0, cell.indexOf('|')));
    sql = now.equals(matchedAt) ? deferredUntilAfter(now) : eager;
    matchedAt = now;
    return true;
  }
}
