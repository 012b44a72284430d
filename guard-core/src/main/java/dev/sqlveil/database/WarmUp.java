package dev.sqlveil.database;

import dev.sqlveil.redaction.Envelope;
import dev.sqlveil.schema.Dialect;
import dev.sqlveil.schema.Relation;
import java.util.function.Function;

/**
 * Takes a query's way a few times while nobody waits, so that the JVM has compiled it by the first
 * call. What is sent reads no table.
 */
final class WarmUp {
  /** Past the launcher's threshold for compiling a method. */
  private static final int ROUNDS = 35;

  static final String TABLELESS =
      "WITH n (i) AS (SELECT 1 UNION ALL SELECT 2) SELECT a.i, 1.5 AS d#, CURRENT_TIMESTAMP AS t,"
          + " 'sqlveil is warming up, and reads no table' AS note"
          + " FROM n a JOIN n b ON b.i >= a.i WHERE a.i > 0 ORDER BY a.i LIMIT 10";

  private static final String ONLY_CHECKED =
      "SELECT a.%1$s, b.*, count(*) OVER () AS n%3$d FROM %2$s a JOIN %2$s b ON b.%1$s = a.%1$s"
          + " WHERE a.%1$s = 'x' ORDER BY a.%1$s LIMIT 10";

  private volatile boolean overtaken;

  /** A real call has come, which does the same for itself and should have the processor. */
  void stop() {
    overtaken = true;
  }

  void run(Schema schema, Function<String, QueryResult> select) {
    Relation table =
        schema.catalog().relations().stream()
            .filter(each -> !each.system() && !each.isView() && !each.columns().isEmpty())
            .findFirst()
            .orElse(null);
    try {
      for (int round = 0; round < ROUNDS && !overtaken; round++) {
        if (table != null) {
          check(schema, table, round);
        }
        Envelope.wrapUtf8(select.apply(TABLELESS.replace("#", String.valueOf(round))).jsonBytes());
      }
    } catch (SqlveilException e) {
      // A real call reports whatever lasts.
    }
  }

  private static void check(Schema schema, Relation table, int round) {
    Dialect dialect = schema.catalog().dialect();
    String column = dialect.quote(table.columns().get(0).name());
    schema
        .guard
        .check(ONLY_CHECKED.formatted(column, table.name().toSql(dialect), round))
        .query()
        .ifPresent(query -> schema.watched.fingerprint(query.relations(), query.functions()));
  }
}
