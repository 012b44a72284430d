package dev.sqlveil.cli.files;

import static dev.sqlveil.cli.files.Survey.TEXT;

import dev.sqlveil.schema.FileFault;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Makes a table of a JSON or JSON Lines file, whose objects are its rows. */
final class JsonSurvey {
  private static final String ZONED = "TIMESTAMP WITH TIME ZONE";

  private static final Pattern NESTED = Pattern.compile("JSON|[(\\[]");

  /** A quoted name, which stays, or a type that was guessed from values. */
  private static final Pattern GUESSED =
      Pattern.compile(
          "(?:\"NULL\"|\\b(?:U?BIGINT|HUGEINT|DOUBLE|BOOLEAN|DATE|TIME|TIMESTAMP|UUID|"
              + ZONED
              + "))(?=[\\[,)]|$)|(\"(?:[^\"]++|\"\")*+\")");

  private final Survey survey;
  private String format = "records = true, format = 'auto'";

  JsonSurvey(Survey survey) {
    this.survey = survey;
  }

  FileTable table() throws SQLException {
    Map<String, String> types = guessTypes();
    // Within a nested value, no query would notice a later misfit or a later sensitive key.
    if (!survey.wholly && types.values().stream().anyMatch(NESTED.asPredicate())) {
      return new JsonSurvey(survey.ofAllRows()).table();
    }
    Survey.requireFew(types.size());
    requireNames(types.keySet());
    // A struct's type would show its keys, even where they are addresses.
    types.replaceAll((column, type) -> NestedKeys.hasValueAsField(type) ? "JSON" : type);
    Map<String, String> guessed = Map.copyOf(types);
    Set<String> masked = survey.masked(types);
    types.replaceAll((column, type) -> retyped(type, masked.contains(column)));
    survey.maskedAsText(guessed).forEach(column -> types.put(column, TEXT));
    Map<String, String> texts = new LinkedHashMap<>(types);
    texts.replaceAll((column, type) -> TEXT);
    new Spellings(survey, false)
        .keepAlteredAsText(types, survey.call("read_json", format + ", " + survey.pinned(texts)));

    String query =
        survey.select(
            types, type -> "", survey.call("read_json", format + ", " + survey.pinned(types)));
    long rows = survey.checkedRows(query);
    if (rows == 1 && !survey.vouchedFor && isKeyedByValues(guessed)) {
      throw Survey.valuesAsNames("It is one object, whose keys look like values.");
    }
    return FileTable.readable(
        survey.file, query, new NestedKeys(survey).shown(types, query), rows, survey.notes);
  }

  private Map<String, String> guessTypes() throws SQLException {
    Map<String, String> types;
    try {
      types = describe("");
    } catch (SQLException unsure) {
      // After a byte order mark DuckDB does not notice that the file is an array.
      format = "records = true, format = 'array'";
      try {
        types = describe("");
      } catch (SQLException noArray) {
        throw unsure;
      }
    }
    if (types.values().stream().anyMatch(type -> type.matches("(?s).*(DATE|TIMESTAMP).*"))) {
      // 01-02-2024 is two dates, so only those in ISO order are read as dates.
      Map<String, String> iso = describe(", dateformat = 'iso', timestampformat = 'iso'");
      types.replaceAll(
          (column, type) -> {
            String strict = iso.getOrDefault(column, TEXT);
            return type.replace(ZONED, TEXT).equals(strict) ? type : strict;
          });
    }
    return types;
  }

  private Map<String, String> describe(String options) throws SQLException {
    // Objects with few keys in common are otherwise taken for maps, whose keys are values.
    String sparse =
        survey.vouchedFor ? ", field_appearance_threshold = 0, map_inference_threshold = -1" : "";
    return survey.engine.describe(
        "FROM "
            + survey.call(
                "read_json",
                format + ", hive_partitioning = false, " + survey.sampleSize() + sparse + options));
  }

  private void requireNames(Set<String> keys) throws FileFault {
    if (!survey.vouchedFor
        && keys.stream().anyMatch(key -> ColumnNames.isValue(key) && !ColumnNames.isPeriod(key))) {
      throw Survey.valuesAsNames("Some of its keys look like values.");
    }
    // DuckDB renames the second to Id_1, under which it would find nothing.
    for (String key : keys) {
      String stem = key.replaceFirst("_\\d+$", "");
      if (!stem.equals(key)
          && !keys.contains(stem)
          && keys.stream().anyMatch(stem::equalsIgnoreCase)) {
        throw new FileFault("Two of its keys differ only in letter case.");
      }
    }
  }

  /** {@code {"ada": {...}, "bo": {...}}}: things of one kind, under unfamiliar names. */
  private static boolean isKeyedByValues(Map<String, String> types) {
    boolean alike =
        Set.copyOf(types.values()).size() == 1
            || types.values().stream().allMatch(type -> type.matches("(?s)STRUCT.*\\)"));
    return types.size() > 1 && alike && !ColumnNames.areFamiliar(types.keySet());
  }

  /** A masked struct keeps its fields, which are why it is masked, and loses their types. */
  private static String retyped(String type, boolean masked) {
    return GUESSED
        .matcher(type)
        .replaceAll(
            part ->
                part.group(1) == null && (masked || part.group().equals("\"NULL\"")) ? TEXT : "$0");
  }
}
