package dev.sqlveil.evidence;

import static java.util.stream.Collectors.joining;

import dev.sqlveil.guard.Policy;
import dev.sqlveil.guard.SqlGuard;
import dev.sqlveil.guard.Verdict;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Prints how long the guard takes on statements at and past its limits. Not a test. */
public final class LimitsMeasurement {
  private static final ThreadMXBean THREAD = ManagementFactory.getThreadMXBean();
  private static final int REPEATS = 41;

  private final SqlGuard guard;

  private LimitsMeasurement(SqlGuard guard) {
    this.guard = guard;
  }

  public static void main(String[] arguments) {
    String views =
        repeated(65, "", i -> "CREATE VIEW v%s AS SELECT * FROM v%s;".formatted(i + 1, i));
    String schema = "CREATE TABLE v0 (id INTEGER PRIMARY KEY, email TEXT);" + views;
    try (Guarded database = new Guarded(TestDatabase.create(Engine.POSTGRESQL).execute(schema))) {
      var measurement = new LimitsMeasurement(database.under(Policy.defaults()).guard());
      measurement.guard.check("SELECT id, lower(email) FROM v0 WHERE id IN (SELECT 1)");
      measurement.pastTheLimits();
      measurement.growth();
    }
  }

  private void pastTheLimits() {
    report("a text of 10 MB", "SELECT '" + "x".repeat(10_000_000) + "'");
    report("1 MB of tokens", "SELECT 1" + "+1".repeat(500_000));
    report("1 MB of strings", "SELECT ''" + ",'abcdef'".repeat(110_000));
    report("1 MB of open parentheses", "SELECT " + "(".repeat(1_000_000));
    report("10,000 nested subqueries", "(SELECT ".repeat(10_000) + "1" + ")".repeat(10_000));
    report("65 views upon views", "SELECT * FROM v65");
    report("60 CTEs that double their columns", doublingCtes(60, "*"));
    report("10,000 tables in FROM", "SELECT 1 FROM " + repeated(10_000, ",", i -> "v0 t" + i));
    String recursion = "SELECT email FROM v0";
    for (int i = 0; i < 40; i++) {
      recursion =
          "WITH RECURSIVE r(v) AS (SELECT 'a' UNION ALL SELECT (%s) FROM r) SELECT v FROM r"
              .formatted(recursion);
    }
    report("40 nested recursive CTEs", recursion);
  }

  private void growth() {
    for (int size : new int[] {2_500, 10_000, 40_000}) {
      report(
          size + " items in IN",
          "SELECT * FROM v0 WHERE id IN (" + repeated(size, ",", String::valueOf) + ")");
    }
    for (int size : new int[] {125, 500, 2_000}) {
      report(
          size + " UNION ALL arms",
          repeated(size, " UNION ALL ", i -> "SELECT id, email FROM v0 WHERE id = " + i));
    }
    for (int size : new int[] {15, 60, 240}) {
      report(size + " CTEs, each using the last twice", doublingCtes(size, "a.id, b.email"));
    }
  }

  private static String doublingCtes(int count, String items) {
    String step = ", c%2$s AS (SELECT " + items + " FROM c%1$s a, c%1$s b)";
    return "WITH c0 AS (SELECT * FROM v0)"
        + repeated(count, "", i -> step.formatted(i, i + 1))
        + " SELECT * FROM c"
        + count;
  }

  private static String repeated(int count, String separator, IntFunction<String> part) {
    return IntStream.range(0, count).mapToObj(part).collect(joining(separator));
  }

  /** In the thread's own processor time, which other work on the machine disturbs least. */
  private void report(String title, String sql) {
    double[] milliseconds = new double[REPEATS];
    String outcome = "";
    for (int i = 0; i < REPEATS; i++) {
      long start = THREAD.getCurrentThreadCpuTime();
      Verdict verdict = guard.check(sql + " ".repeat(i));
      milliseconds[i] = (THREAD.getCurrentThreadCpuTime() - start) / 1e6;
      outcome = verdict.allowed() ? "allowed" : verdict.violations().get(0).code();
    }
    double first = milliseconds[0];
    Arrays.sort(milliseconds);
    System.out.printf(
        "%-40s %-15s first %6.1f ms, median %6.2f ms%n",
        title, outcome, first, milliseconds[REPEATS / 2]);
  }
}
