package dev.sqlveil.schema;

import static dev.sqlveil.schema.PostgresqlSql.qualified;

/**
 * A text that stays the same for as long as no writing transaction ends on a PostgreSQL server. It
 * costs next to nothing, and while it stands still no catalog can have changed.
 */
final class PostgresqlMoment {
  static final String EXPRESSION =
      qualified(
          "concat(date_part('epoch', pg_postmaster_start_time()), ' ', pg_current_snapshot())");

  static final String QUERY = "SELECT " + EXPRESSION;

  /** Equal to no moment. */
  static final String UNKNOWN = "";

  private PostgresqlMoment() {}

  /** Takes texts that begin with a moment. */
  static boolean areOfOneServer(String one, String other) {
    return one.regionMatches(0, other, 0, one.indexOf(' ') + 1);
  }

  /**
   * A snapshot reads {@code oldest:next:running}. A standby does not list what is running, so there
   * a transaction between the two bounds can end unseen.
   */
  static String ifTelling(String moment) {
    String[] snapshot = moment.substring(moment.indexOf(' ') + 1).split(":", -1);
    return snapshot[0].equals(snapshot[1]) || !snapshot[2].isEmpty() ? moment : UNKNOWN;
  }
}
