package dev.sqlveil.evidence;

import dev.sqlveil.testing.Engine;
import java.util.List;

/** The table of the {@link World}s whose masked columns have each engine's own types. */
final class Kinds {
  static final List<String> MASKED =
      List.of("born", "amount", "flag", "code", "mood", "doc", "bytes", "many", "pair");

  private Kinds() {}

  static String script(Engine engine, boolean first) {
    String own =
        switch (engine) {
          case POSTGRESQL -> "mood mood, doc JSONB, bytes BYTEA, many INTEGER[], pair pair";
          case MYSQL, MARIADB ->
              "mood ENUM('low', 'high'), doc JSON, bytes BLOB, many SET('a', 'b'), pair BIT(8)";
          case SQLITE -> "mood TEXT COLLATE NOCASE, doc JSON, bytes BLOB, many, pair ANY";
          case DUCKDB ->
              "mood ENUM('low', 'high'), doc JSON, bytes BLOB, many INTEGER[], pair STRUCT(a INTEGER)";
        };
    String last =
        switch (engine) {
          case POSTGRESQL -> first ? "'{1}', '(1,2)'" : "'{5,6,7}', '(3,4)'";
          case MYSQL, MARIADB -> first ? "'a', 0" : "'a,b', 200";
          case SQLITE -> first ? "1, x'00'" : "'canary', 2.5";
          case DUCKDB -> first ? "[1], {a: 1}" : "[5, 6, 7], {a: 3}";
        };
    String values =
        first
            ? "'1990-01-01', 1, TRUE, 'a', 'low', '[1]', 'a', "
            : "'2020-12-31', -12345.67, FALSE, 'canary', 'high', '{}', 'canary', ";
    return """
        %s
        CREATE TABLE kinds (id INTEGER PRIMARY KEY, born DATE, amount DECIMAL(9, 2), flag BOOLEAN,
          code CHAR(8), %s);
        INSERT INTO kinds VALUES (1, %3$s), (2, %3$s);
        INSERT INTO kinds (id) VALUES (3);
        """
        .formatted(
            engine == Engine.POSTGRESQL
                ? "CREATE TYPE mood AS ENUM ('low', 'high'); CREATE TYPE pair AS (a int, b int);"
                : "",
            own,
            values + last);
  }
}
