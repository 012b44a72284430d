package dev.sqlveil.schema;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/**
 * Compares row versions with those expected. Planning that query costs more than a simple query of
 * the user's, so while nothing is being written on the server, the probe only asks whether the
 * {@link PostgresqlMoment} is still that of the last match.
 */
final class PostgresqlFingerprint implements Fingerprint {
  private final PostgresqlStamps.Expectation expectation;
  private final String versionsQuery;
  private volatile String matchedAt;
  private volatile Probe next;

  /**
   * @param readAt a moment no later than that of the expectation
   */
  PostgresqlFingerprint(PostgresqlStamps.Expectation expectation, String readAt) {
    this.expectation = expectation;
    versionsQuery =
        "SELECT pg_catalog.concat("
            + PostgresqlMoment.EXPRESSION
            + ", '|', "
            + expectation.versions()
            + ")";
    matchedAt = readAt;
    next = probeAfter(readAt);
  }

  private Probe probeAfter(String stillMoment) {
    return stillMoment.equals(PostgresqlMoment.UNKNOWN)
        ? new VersionsProbe()
        : new MomentProbe(stillMoment);
  }

  @Override
  public boolean holds(Connection connection) throws SQLException {
    return versionsMatch(new Queries(connection).cell(versionsQuery));
  }

  @Override
  public Optional<Probe> probe() {
    return Optional.of(next);
  }

  private boolean versionsMatch(String cell) {
    int bar = cell.indexOf('|');
    if (!expectation.isMetBy(cell.substring(bar + 1))) {
      return false;
    }
    String now = PostgresqlMoment.ifTelling(cell.substring(0, bar));
    next = probeAfter(now.equals(matchedAt) ? now : PostgresqlMoment.UNKNOWN);
    matchedAt = now;
    return true;
  }

  private final class VersionsProbe implements Probe {
    @Override
    public String sql() {
      return versionsQuery;
    }

    @Override
    public boolean matches(String cell, Connection connection) {
      return versionsMatch(cell);
    }
  }

  private final class MomentProbe implements Probe {
    private final String moment;

    MomentProbe(String moment) {
      this.moment = moment;
    }

    @Override
    public String sql() {
      return PostgresqlMoment.QUERY;
    }

    @Override
    public Optional<String> quietCell() {
      return Optional.of(moment);
    }

    @Override
    public boolean matches(String cell, Connection connection) throws SQLException {
      if (cell.equals(moment)) {
        return true;
      }
      // A pooler may pass the second question to a replica that has not seen the change yet.
      String versions = new Queries(connection).cell(versionsQuery);
      return versionsMatch(versions) && PostgresqlMoment.areOfOneServer(cell, versions);
    }
  }
}
