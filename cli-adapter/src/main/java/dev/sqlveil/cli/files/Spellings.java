package dev.sqlveil.cli.files;

import static dev.sqlveil.cli.files.Duckdb.literal;
import static dev.sqlveil.cli.files.Duckdb.name;

import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Checks guessed types against the text of the values. DuckDB takes any type that they can be cast
 * to: the country {@code NO} is false, the code {@code 0x1F} is 31, and {@code 1-2-3} is a date.
 *
 * @param pointsMayGroup whether {@code 1.500} could be fifteen hundred
 */
record Spellings(Survey survey, boolean pointsMayGroup) {
  private static final Set<String> NUMBERS = Set.of("BIGINT", "UBIGINT", "HUGEINT", "DOUBLE");
  private static final String BOOLEAN = "true|false";
  private static final String INTEGER = "[-+]?(0|[1-9]\\d*)";
  private static final String WITH_YEAR = ".*\\d{4}.*|-?infinity";

  /** A DOUBLE loses the end of a longer whole number, and {@code 12E3} is a code. */
  private static final String NUMBER =
      "[-+]?(\\d{0,15}([.,]\\d*(e[-+]?\\d+)?)?|\\de\\d+|\\d+e[-+]\\d+|nan|inf|infinity)";

  private static final String GROUPED = "-?(\\d{1,3}|[1-9]\\d{0,2}\\.\\d{3})";

  /** {@code texts} is a table with the same columns, as text. */
  void keepAlteredAsText(Map<String, String> types, String texts) throws SQLException {
    Map<String, String> tests = new LinkedHashMap<>();
    types.forEach((column, type) -> tests.put(column, isText(column, type)));
    tests.values().removeIf(String::isEmpty);
    if (tests.isEmpty()) {
      return;
    }
    String altered = String.join(", ", tests.values());
    List<String> found =
        survey
            .engine
            .rows("SELECT %s FROM (FROM %s%s)".formatted(altered, texts, survey.sampleLimit()))
            .get(0);
    int index = 0;
    for (String column : tests.keySet()) {
      if (found.get(index++).equals("true")) {
        types.put(column, Survey.TEXT);
      }
    }
  }

  /** A passport number is text, whatever it looks like. As a number it would not be masked. */
  private String isText(String column, String type) {
    String altered = isAltered(name(column), type);
    return NUMBERS.contains(type) && ColumnNames.mayNameALongNumber(column)
        ? "%s OR avg(length(split_part(%s, '.', 1))) >= %s"
            .formatted(altered, name(column), ColumnNames.DIGITS_OF_A_VALUE)
        : altered;
  }

  /** Empty for a type that needs no test. */
  private String isAltered(String cell, String type) {
    return switch (type) {
      case "BOOLEAN" -> "NOT " + all(cell, BOOLEAN);
      case "BIGINT", "UBIGINT", "HUGEINT" -> "NOT " + all(cell, INTEGER);
      case "DOUBLE" ->
          "NOT " + all(cell, NUMBER) + (pointsMayGroup ? " OR " + all(cell, GROUPED) : "");
      case "DATE", "TIMESTAMP" -> "NOT " + all(cell, WITH_YEAR);
      default -> "";
    };
  }

  static String isInteger(String cell) {
    return matches(cell, INTEGER);
  }

  private static String all(String cell, String pattern) {
    return "bool_and(" + matches(cell, pattern) + ")";
  }

  private static String matches(String cell, String pattern) {
    return "regexp_full_match(%s, %s)".formatted(cell, literal("(?i)\\s*(" + pattern + ")\\s*"));
  }
}
