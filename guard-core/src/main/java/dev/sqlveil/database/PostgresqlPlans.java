package dev.sqlveil.database;

import dev.sqlveil.database.Query.Trait;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Decides which queries of one connection run from a plan that the server keeps. The server does
 * not renew a plan for every change, such as that of a type, so one is trusted only while nothing
 * at all is written. The caller must see that after the query, and otherwise run it again.
 */
final class PostgresqlPlans {
  private static final int MOST_QUERIES = 64;

  /** A longer query gains little, and would be costly to run again. */
  private static final long QUICK_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  /** A row security policy can bring in a function that no catalog of ours lists. */
  private static final long LIFETIME_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Set<String> quick = new HashSet<>();
  private String quietMark = "";
  private long sinceNanos;
  private long generation;

  /** Whether the query has run quickly, a moment ago, and under the same mark. */
  boolean keeps(Query query, String mark) {
    long now = System.nanoTime();
    if (!mark.equals(quietMark) || now - sinceNanos > LIFETIME_NANOS) {
      quick.clear();
      quietMark = mark;
      sinceNanos = now;
      generation++;
    }
    return quick.contains(query.sql()) && isTimeless(query);
  }

  /** The driver finds a plan by its text, so with this in it, none outlives its mark. */
  long generation() {
    return generation;
  }

  void ran(Query query, long nanos) {
    if (quick.size() >= MOST_QUERIES) {
      quick.clear();
    }
    if (nanos < QUICK_NANOS) {
      quick.add(query.sql());
    }
  }

  /**
   * A string is converted when it is parsed, so {@code 'now'} would stand still, in a function's
   * body too. With parameters, one plan may not suit all values.
   */
  private static boolean isTimeless(Query query) {
    return query.parameters().isEmpty()
        && !query.has(Trait.MAY_RUN_USERS_CODE)
        && query.sql().indexOf('\'') < 0
        && query.sql().indexOf('$') < 0;
  }
}
