package dev.sqlveil.cli.files;

import static dev.sqlveil.cli.files.Duckdb.literal;
import static dev.sqlveil.cli.files.Survey.TEXT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import dev.sqlveil.schema.FileFault;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Makes a table of a CSV or TSV file. DuckDB finds the format; the header is checked here. */
final class CsvSurvey {
  private static final int FIRST_ROWS = 50;
  private static final int MAX_LINES_ABOVE_HEADER = 100;

  private static final int TAIL_BYTES = 8192;
  private static final Pattern QUOTED = Pattern.compile("\"[^\"]*\"");

  private final Survey survey;
  private final Duckdb engine;

  /** Separator and quotes, as arguments. */
  private String format = "";

  private String separator = "";
  private int skip;
  private int width;

  /** What DuckDB makes of the columns. */
  private record Guess(Map<String, String> types, String dates, String times, String options) {
    String format(String type) {
      return type.equals("DATE") ? dates : times;
    }

    long count(String type) {
      return types.values().stream().filter(type::equals).count();
    }
  }

  CsvSurvey(Survey survey) {
    this.survey = survey;
    engine = survey.engine;
  }

  FileTable table() throws SQLException {
    findFormat();
    List<List<String>> rows = firstRows(false);
    int headerAt = HeaderRow.find(skippedRows(), rows, survey.vouchedFor);
    skipTo(rows.subList(headerAt + 1, rows.size()), headerAt);

    Guess guess = guessTypes();
    Map<String, String> types = new LinkedHashMap<>(guess.types());
    List<String> named = named(List.copyOf(types.keySet()), rows.get(headerAt));
    keepAmbiguousAsText(types, guess, "DATE", guess.dates());
    keepAmbiguousAsText(types, guess, "TIMESTAMP", guess.times());
    keepAlteredAsText(types);

    String source = source(guess, survey.pinned(types));
    types.keySet().retainAll(named);
    String query = survey.select(types, guess::format, source);
    query += withoutEmptyRows(source, named);
    return FileTable.readable(survey.file, query, types, survey.checkedRows(query), survey.notes);
  }

  private void findFormat() throws SQLException {
    sniffFormat("");
    // DuckDB takes rows of unequal length for one column. Only with their separator does it tell.
    if (width == 1 && firstRows(false).stream().limit(1).anyMatch(CsvSurvey::holdsSeparator)) {
      sniffFormat(", ignore_errors = true");
    }
    for (String rarer : List.of("\t", ";")) {
      if (separator.equals(",") && splitsEvenly(rarer)) {
        sniffFormat(", delim = " + literal(rarer));
      }
    }
    Survey.requireFew(width);
  }

  /**
   * DuckDB prefers the comma where two would do, as in {@code name;price, net} over {@code a;1,5}.
   */
  private boolean splitsEvenly(String other) throws SQLException {
    List<Integer> widths =
        firstLines(skip + FIRST_ROWS).stream()
            .skip(skip)
            .filter(line -> !line.isBlank())
            .map(line -> QUOTED.matcher(line).replaceAll("").split(other, -1).length)
            .distinct()
            .toList();
    return widths.size() == 1 && widths.get(0) > 1;
  }

  private List<String> firstLines(int count) throws SQLException {
    String lines =
        survey.call(
            "read_csv",
            "delim = chr(31), quote = '', escape = '', comment = '', header = false,"
                + " auto_detect = false, strict_mode = false, hive_partitioning = false,"
                + " columns = {line: 'VARCHAR'}");
    return engine.rows("FROM " + lines + " LIMIT " + count).stream()
        .map(row -> row.get(0))
        .toList();
  }

  /** What DuckDB passes over for its length, which may be a header that lacks a name. */
  private List<List<String>> skippedRows() throws SQLException {
    return skip == 0
        ? List.of()
        : firstLines(skip).stream()
            .map(line -> List.of(line.replace("\"", "").split(Pattern.quote(separator), -1)))
            .toList();
  }

  private static boolean holdsSeparator(List<String> row) {
    return row.get(0).matches("(?s).*[,;|\t].*");
  }

  /** No comments are looked for: a row such as {@code #1 fan,Ada} would vanish. */
  private void sniffFormat(String options) throws SQLException {
    String sniff =
        survey.call("sniff_csv", "header = true, all_varchar = true, comment = ''" + options);
    List<String> found =
        engine.rows("SELECT Delimiter, Quote, Escape, SkipRows, len(Columns) FROM " + sniff).get(0);
    separator = found.get(0);
    // A quote can first appear past the sample. TSV seldom has any, and may hold bare ones.
    String usual = separator.equals("\t") ? "" : "\"";
    if (found.get(1).equals("'")) {
      // From `'t Hooft` to `James'`, all rows would become one cell.
      sniffFormat(options + ", quote = " + literal(usual));
      return;
    }
    String quote = found.get(1).length() == 1 ? found.get(1) : usual;
    String escape = found.get(2).length() == 1 ? found.get(2) : quote;
    format =
        "delim = %s, quote = %s, escape = %s, comment = ''"
            .formatted(literal(separator), literal(quote), literal(escape));
    skip = Integer.parseInt(found.get(3));
    width = Integer.parseInt(found.get(4));
  }

  private List<List<String>> firstRows(boolean belowHeader) throws SQLException {
    return engine.rows("FROM " + asText(belowHeader) + " LIMIT " + FIRST_ROWS);
  }

  private String asText(boolean belowHeader) {
    Map<String, String> texts = new LinkedHashMap<>();
    IntStream.range(0, width).forEach(index -> texts.put("c" + index, TEXT));
    String options =
        "%s, skip = %s, header = %s, auto_detect = false, hive_partitioning = false, columns = %s"
            .formatted(format, skip, belowHeader, Survey.struct(texts));
    return survey.call("read_csv", options);
  }

  /** {@code skip} counts blank lines, which are no rows, so the count is found by trying. */
  private void skipTo(List<List<String>> body, int rowsAbove) throws SQLException {
    for (skip += rowsAbove; skip <= MAX_LINES_ABOVE_HEADER; skip++) {
      List<List<String>> read = firstRows(true);
      if (body.isEmpty()
          ? read.isEmpty()
          : read.stream().limit(body.size()).toList().equals(body)) {
        if (skip > 0) {
          survey.notes.add("Its header is on line " + (skip + 1) + "; what is above is left out.");
        }
        return;
      }
    }
    throw new FileFault("Its rows differ in length, or its header is not in its first 100 lines.");
  }

  private Guess guessTypes() throws SQLException {
    Guess guess = guess("", Map.of());
    if (separator.equals(";") && guess.count(TEXT) > 0) {
      Guess commas = guess(", decimal_separator = ','", Map.of());
      guess = commas.count("DOUBLE") > guess.count("DOUBLE") ? commas : guess;
    }
    Map<String, String> masked = new LinkedHashMap<>();
    survey.maskedAsText(guess.types()).forEach(column -> masked.put(column, TEXT));
    // Guessed again, so that a masked date has no say in how the other dates are read.
    return guess.types().entrySet().containsAll(masked.entrySet())
        ? guess
        : guess(guess.options(), masked);
  }

  private Guess guess(String options, Map<String, String> fixed) throws SQLException {
    String sniff =
        survey.call(
            "sniff_csv",
            "%s, skip = %s, header = true, %s%s%s"
                .formatted(
                    format,
                    skip,
                    survey.sampleSize(),
                    options,
                    fixed.isEmpty() ? "" : ", types = " + Survey.struct(fixed)));
    List<List<String>> columns;
    try {
      columns =
          engine.rows(
              "SELECT unnest(Columns, recursive := true), DateFormat, TimestampFormat FROM "
                  + sniff);
    } catch (SQLException e) {
      // Reading tells which row is at fault, and sniffing does not.
      readThrough();
      throw e;
    }
    Map<String, String> types = new LinkedHashMap<>();
    columns.forEach(column -> types.put(column.get(0), column.get(1)));
    if (types.size() != width) {
      throw new FileFault("Its rows differ in length.");
    }
    types.putAll(fixed);
    return new Guess(types, columns.get(0).get(2), columns.get(0).get(3), options);
  }

  private void readThrough() throws SQLException {
    engine.rows("SELECT count(c0) FROM (FROM " + asText(true) + " LIMIT 1000000)");
  }

  private String source(Guess guess, String columns) {
    return survey.call(
        "read_csv",
        "%s, skip = %s, header = true, %s%s%s%s"
            .formatted(
                format,
                skip,
                columns,
                guess.options(),
                guess.dates().isEmpty() ? "" : ", dateformat = " + literal(guess.dates()),
                guess.times().isEmpty() ? "" : ", timestampformat = " + literal(guess.times())));
  }

  /** No rule can judge a column without a name. */
  private List<String> named(List<String> columns, List<String> header) {
    List<String> named = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      if (!header.get(i).isBlank()) {
        named.add(columns.get(i));
      }
    }
    if (named.size() < width) {
      survey.notes.add("Columns without a name are left out.");
    }
    return named;
  }

  private void keepAlteredAsText(Map<String, String> types) throws SQLException {
    String names = types.keySet().stream().map(Duckdb::name).collect(joining(", "));
    new Spellings(survey, separator.equals(";"))
        .keepAlteredAsText(types, asText(true) + " cells(" + names + ")");
  }

  /** 01/02/2024 is two dates, unless some other day of the file is past the 12th. */
  private void keepAmbiguousAsText(
      Map<String, String> types, Guess guess, String type, String pattern) throws SQLException {
    List<String> columns =
        types.keySet().stream().filter(column -> type.equals(types.get(column))).toList();
    if (columns.isEmpty() || pattern.isEmpty() || pattern.matches("(%Y|%d\\.%m\\.%Y).*")) {
      return;
    }
    String days =
        columns.stream().map(each -> "day(" + Duckdb.name(each) + ")").collect(joining(", "));
    String sample =
        source(
            guess,
            "auto_detect = false, hive_partitioning = false, columns = " + Survey.struct(types));
    String decided = "SELECT bool_or(greatest(%s) > 12) FROM (FROM %s LIMIT %s)";
    if (pattern.contains("%y")
        || !engine.cell(decided.formatted(days, sample, Survey.SAMPLED_ROWS)).equals("true")) {
      columns.forEach(column -> types.put(column, TEXT));
      survey.notes.add(
          "Dates whose order of day, month and year is unclear are text; use strptime.");
    }
  }

  /**
   * A spreadsheet saves an empty row as {@code ,,,}. The filter reads every column, which costs.
   */
  private String withoutEmptyRows(String source, List<String> columns) throws SQLException {
    String empty =
        columns.stream().map(each -> Duckdb.name(each) + " IS NULL").collect(joining(" AND "));
    String limit = survey.sampleLimit();
    boolean any =
        !engine
            .rows("SELECT 1 FROM (FROM %s%s) WHERE %s LIMIT 1".formatted(source, limit, empty))
            .isEmpty();
    return any || endsWithEmptyRow() ? " WHERE NOT (" + empty + ")" : "";
  }

  /** Most stand at the end, which the sample of a large file does not reach. */
  private boolean endsWithEmptyRow() throws FileFault {
    try (InputStream in = Files.newInputStream(survey.file.target())) {
      in.skipNBytes(Math.max(0, survey.file.bytes() - TAIL_BYTES));
      String tail = new String(in.readNBytes(TAIL_BYTES), ISO_8859_1);
      return width > 1 && tail.lines().anyMatch(separator.repeat(width - 1)::equals);
    } catch (IOException e) {
      throw new FileFault("It no longer exists, or this user may not read it.");
    }
  }
}
