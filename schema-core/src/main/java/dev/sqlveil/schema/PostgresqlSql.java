package dev.sqlveil.schema;

import java.util.Collection;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes catalog queries that mean the same under any search path and string setting. */
final class PostgresqlSql {
  /** Whatever was made after {@code initdb} has at least this oid, in any schema. */
  static final long FIRST_USER_OID = 16384;

  private static final Pattern OPERATOR = Pattern.compile("(?<= )(=|<>|>=|>|~)(?= )");
  private static final Pattern NAME =
      Pattern.compile("(?<![\\w.'])(pg_\\w+|[a-z]\\w*(?=\\()|(?<=::)[a-z]\\w*)");

  private PostgresqlSql() {}

  /**
   * Puts {@code pg_catalog} before each catalog, lower-case function, type and operator. The search
   * path cannot simply be emptied, as the engine prints views and types relative to it. IN, NULLIF,
   * USING and a simple CASE look an operator up by themselves: do not use them.
   */
  static String qualified(String sql) {
    String named = NAME.matcher(sql).replaceAll("pg_catalog.$1");
    return OPERATOR.matcher(named).replaceAll("OPERATOR(pg_catalog.$1)");
  }

  static String oidArray(Collection<Long> oids) {
    return oids.stream().map(String::valueOf).collect(Collectors.joining(",", "'{", "}'"));
  }

  /** Escapes all but letters and digits, so that no driver finds a quote or a marker in it. */
  static String nameArray(Collection<String> names) {
    StringBuilder text = new StringBuilder();
    for (String name : names) {
      text.append(text.isEmpty() ? "E'" : ",E'");
      name.codePoints()
          .forEach(
              c -> {
                if (c == '_' || c > 127 || Character.isLetterOrDigit(c)) {
                  text.appendCodePoint(c);
                } else {
                  text.append("\\x%02x".formatted(c));
                }
              });
      text.append('\'');
    }
    return "ARRAY[" + text + "]::pg_catalog.name[]";
  }
}
