package dev.sqlveil.cli.files;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Brings the keys of JSON and MAP columns before the guard, which sees only types. A sensitive key
 * is added to its column's type: {@code JSON WITH KEYS STRUCT("ssn" VARCHAR)}.
 */
record NestedKeys(Survey survey) {
  private static final Pattern HIDES_KEYS = Pattern.compile("\\b(MAP|JSON|VARIANT)\\b");
  private static final Pattern FIELD = Pattern.compile("\"((?:[^\"]++|\"\")*+)\" |(\\w++) ");
  private static final int MAX_KEYS_JUDGED = 5000;
  private static final int MAX_KEYS_SHOWN = 5;

  static boolean hasValueAsField(String type) {
    return FIELD
        .matcher(type)
        .results()
        .anyMatch(field -> ColumnNames.isValue(field.group(field.group(1) == null ? 2 : 1)));
  }

  /** The types for the catalog. */
  Map<String, String> shown(Map<String, String> types, String query) throws SQLException {
    Map<String, String> shown = new LinkedHashMap<>(types);
    if (types.values().stream().noneMatch(HIDES_KEYS.asPredicate())) {
      return shown;
    }
    Set<String> masked = survey.masked(types);
    for (Map.Entry<String, String> column : types.entrySet()) {
      if (HIDES_KEYS.matcher(column.getValue()).find() && !masked.contains(column.getKey())) {
        shown.put(column.getKey(), column.getValue() + sensitiveKeys(column.getKey(), query));
      }
    }
    return shown;
  }

  private String sensitiveKeys(String column, String query) throws SQLException {
    String keys =
        """
        SELECT key FROM (SELECT to_json(%s) AS cell FROM (%s)%s), json_tree(cell)
        WHERE regexp_matches(key, '[A-Za-z]') GROUP BY key ORDER BY count(*) DESC, key LIMIT %s"""
            .formatted(
                Duckdb.name(column),
                query,
                survey.wholly ? "" : " LIMIT " + Survey.SAMPLED_ROWS,
                MAX_KEYS_JUDGED);
    List<String> sensitive =
        survey.engine.rows(keys).stream()
            .map(row -> row.get(0))
            .filter(key -> ColumnNames.isSensitive(key) && !ColumnNames.isValue(key))
            .limit(MAX_KEYS_SHOWN)
            .toList();
    return sensitive.isEmpty()
        ? ""
        : sensitive.stream()
            .map(key -> Duckdb.name(key) + " " + Survey.TEXT)
            .collect(joining(", ", " WITH KEYS STRUCT(", ")"));
  }
}
