package dev.sqlveil.cli.files;

import static dev.sqlveil.cli.files.Duckdb.literal;
import static dev.sqlveil.cli.files.Duckdb.name;
import static java.util.stream.Collectors.joining;

import dev.sqlveil.guard.Policy;
import dev.sqlveil.guard.SqlGuard;
import dev.sqlveil.schema.Dialect;
import dev.sqlveil.schema.FileFault;
import dev.sqlveil.schema.Relation;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * One look at one file, with the steps that all formats share. DuckDB guesses the format once, and
 * the view pins it: a guess made anew at each query could move a value into another column.
 */
final class Survey {
  static final String TEXT = "VARCHAR";
  static final int SAMPLED_ROWS = 20_480;
  private static final int MAX_COLUMNS = 2000;

  final Duckdb engine;
  final DataFile file;
  final boolean vouchedFor;
  final boolean wholly;
  final List<String> notes = new ArrayList<>();
  private final Policy policy;

  Survey(Duckdb engine, DataFile file, FileOptions options, Policy policy) {
    this(engine, file, policy, options.vouchesFor(file), options.samplesAllOf(file));
  }

  private Survey(Duckdb engine, DataFile file, Policy policy, boolean vouchedFor, boolean wholly) {
    this.engine = engine;
    this.file = file;
    this.policy = policy;
    this.vouchedFor = vouchedFor;
    this.wholly = wholly;
  }

  Survey ofAllRows() {
    return new Survey(engine, file, policy, vouchedFor, /* wholly= */ true);
  }

  FileTable table() throws SQLException {
    return switch (file.extension()) {
      case "csv", "tsv" -> new CsvSurvey(this).table();
      case "parquet" -> parquet();
      default -> new JsonSurvey(this).table();
    };
  }

  private FileTable parquet() throws SQLException {
    String source = call("read_parquet", "hive_partitioning = false");
    Map<String, String> types = engine.describe("FROM " + source);
    requireFew(types.size());
    // Numbers are common names here, and nobody had to guess whether they are names.
    if (!vouchedFor && types.keySet().stream().anyMatch(ColumnNames::holdsPersonalValue)) {
      throw valuesAsNames("Some of its column names look like values.");
    }
    String columns = types.keySet().stream().map(Duckdb::name).collect(joining(", "));
    String query = "SELECT " + columns + " FROM " + source;
    long rows = Long.parseLong(engine.cell("SELECT count(*) FROM " + source));
    return FileTable.readable(file, query, new NestedKeys(this).shown(types, query), rows, notes);
  }

  String call(String function, String options) {
    return function + "(" + literal(file.pattern()) + ", " + options + ")";
  }

  String sampleSize() {
    return "sample_size = " + (wholly ? -1 : SAMPLED_ROWS);
  }

  /** What ends a query that reads the sampled rows. */
  String sampleLimit() {
    return wholly ? "" : " LIMIT " + SAMPLED_ROWS;
  }

  static void requireFew(int columns) throws FileFault {
    if (columns > MAX_COLUMNS) {
      throw new FileFault("It has more than 2,000 columns.");
    }
  }

  static FileFault valuesAsNames(String finding) {
    return new FileFault(
        finding
            + " Masks go by name, so it stays closed. If the names are right, the owner can add"
            + " ?header=FILE to the URL.");
  }

  /** Which of these columns the policy would mask. */
  Set<String> masked(Map<String, String> types) {
    Relation table = FileTable.relation(file, Relation.Kind.TABLE, types, "", -1);
    return SqlGuard.maskedColumns(Dialect.DUCKDB, table, policy);
  }

  /**
   * Those that are masked whatever their values, and so can be read as text, which tells nothing.
   */
  List<String> maskedAsText(Map<String, String> types) {
    Set<String> asTyped = masked(types);
    if (asTyped.isEmpty()) {
      return List.of();
    }
    Map<String, String> texts = new LinkedHashMap<>(types);
    asTyped.forEach(column -> texts.put(column, TEXT));
    return masked(texts).stream().filter(asTyped::contains).toList();
  }

  /** The argument that names columns with their types. */
  static String struct(Map<String, String> types) {
    return types.entrySet().stream()
        .map(each -> literal(each.getKey()) + ": " + literal(each.getValue()))
        .collect(joining(", ", "{", "}"));
  }

  /**
   * The arguments that pin a text file's columns. Only with detection on does DuckDB estimate rows,
   * from the file's size. That tells a little of masked values, so only a join of large files,
   * which needs it, gets it.
   */
  String pinned(Map<String, String> types) {
    Map<String, String> read = new LinkedHashMap<>(types);
    read.replaceAll((column, type) -> isChecked(type) ? TEXT : type);
    return "hive_partitioning = false, columns = %s, auto_detect = %s"
        .formatted(struct(read), FileOptions.isSmall(file) ? "false" : "true, sample_size = 1");
  }

  /** Past the sample, DuckDB would take 1.5 and 007 for integers, and drop a time or an offset. */
  private boolean isChecked(String type) {
    return !wholly && (type.endsWith("INT") || type.equals("DATE") || type.equals("TIMESTAMP"));
  }

  /** The query over a source with {@link #pinned} columns. */
  String select(Map<String, String> types, UnaryOperator<String> formatOfType, String source) {
    return types.entrySet().stream()
        .map(each -> selected(each.getKey(), each.getValue(), formatOfType.apply(each.getValue())))
        .collect(joining(", ", "SELECT ", " FROM " + source));
  }

  /** A column in its own type. A value that does not fit is an error. */
  private String selected(String column, String type, String format) {
    String cell = name(column);
    if (!isChecked(type)) {
      return cell;
    }
    String value;
    if (type.endsWith("INT")) {
      // The first test is the quicker, and settles all but spellings such as "+5" and " 5".
      value =
          ("CASE WHEN TRY_CAST(%1$s AS %2$s)::VARCHAR = %1$s THEN TRY_CAST(%1$s AS %2$s) END, CASE"
                  + " WHEN %3$s THEN TRY_CAST(%1$s AS %2$s) END")
              .formatted(cell, type, Spellings.isInteger(cell));
    } else if (!format.isEmpty() && !format.equals("%Y-%m-%d")) {
      value = "CAST(try_strptime(%s, %s) AS %s)".formatted(cell, literal(format), type);
    } else if (type.equals("DATE")) {
      value = "CASE WHEN NOT contains(%1$s, ':') THEN TRY_CAST(%1$s AS DATE) END".formatted(cell);
    } else {
      value =
          ("CASE WHEN %1$s NOT LIKE '%%+%%' AND %1$s NOT LIKE '%%:%%-%%'"
                  + " THEN TRY_CAST(%1$s AS TIMESTAMP) END")
              .formatted(cell);
    }
    // Not error(), which would keep the optimiser from dropping the column where it is not used.
    return "coalesce(%s, CAST('a misfit in the file' || left(%s, 0) AS %s)) AS %s"
        .formatted(value, cell, type, cell);
  }

  /** Reads all of a small file, so that a fault shows now and not in some query. */
  long checkedRows(String query) throws SQLException {
    if (!wholly) {
      notes.add("Its columns and types are those of its first 20,480 rows.");
    }
    String counts = FileOptions.isSmall(file) ? "" : " LIMIT 1";
    long rows =
        Long.parseLong(
            engine.cell("SELECT count(*), count(COLUMNS(*)) FROM (" + query + counts + ")"));
    return counts.isEmpty() ? rows : -1;
  }
}
