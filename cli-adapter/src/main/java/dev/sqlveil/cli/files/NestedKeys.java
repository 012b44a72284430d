package dev.sqlveil.cli.files;

import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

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
    List<Key> keys = keys(column, query);
    Map<String, String> trials = new LinkedHashMap<>();
    keys.forEach(key -> trials.put("c" + trials.size(), "STRUCT(" + key.inParent() + ")"));
    Set<String> masked = survey.masked(trials);
    List<String> sensitive =
        IntStream.range(0, keys.size())
            .filter(index -> masked.contains("c" + index))
            .mapToObj(keys::get)
            .map(key -> key.parent().equals(column) ? key.field() : key.inParent())
            .distinct()
            .limit(MAX_KEYS_SHOWN)
            .toList();
    return sensitive.isEmpty() ? "" : " WITH KEYS STRUCT(" + String.join(", ", sensitive) + ")";
  }

  /** Each key comes once before any comes again, under another parent. */
  private List<Key> keys(String column, String query) throws SQLException {
    String keys =
        """
        SELECT regexp_extract(path, '([^.$"\\[\\]]+)"?(\\[\\d+\\])*$', 1) AS holder, key
        FROM (SELECT to_json(%s) AS cell FROM (%s)%s), json_tree(cell)
        WHERE regexp_matches(key, '[A-Za-z]') GROUP BY holder, key
        ORDER BY row_number() OVER (PARTITION BY key ORDER BY count(*) DESC, holder),
          count(*) DESC, key, holder
        LIMIT %s"""
            .formatted(Duckdb.name(column), query, survey.sampleLimit(), MAX_KEYS_JUDGED);
    return survey.engine.rows(keys).stream()
        .filter(row -> !ColumnNames.isValue(row.get(1)))
        .map(row -> new Key(isName(row.get(0)) ? row.get(0) : column, row.get(1)))
        .distinct()
        .toList();
  }

  private static boolean isName(String key) {
    return !key.isEmpty() && !ColumnNames.isValue(key);
  }

  /** {@code number} is sensitive only within {@code card}. */
  private record Key(String parent, String name) {
    String field() {
      return Duckdb.name(name) + " " + Survey.TEXT;
    }

    String inParent() {
      return Duckdb.name(parent) + " STRUCT(" + field() + ")";
    }
  }
}
