package dev.sqlveil.database;

import dev.sqlveil.database.Query.Trait;
import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.LocalFiles;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * DuckDB. Its driver spells values as Java does, has no cap on rows or cells, and cannot cancel a
 * fetch. So a query runs inside one of ours, which limits the rows and lets the engine print them.
 */
final class DuckdbSession extends Session {
  static final PoolSettings POOL =
      new PoolSettings(
          Map.of(
              "duckdb.read_only", "true",
              "autoinstall_known_extensions", "false",
              "autoload_known_extensions", "false"),
          Set.of(),
          true);

  /** How far the redactor sees past a cut, so that it knows a secret which lies across it. */
  private static final int CHARS_PAST_CUT = 8192;

  private static final int DECIMAL_DIGITS = 38;

  private static final Set<String> EXACT_NUMBERS =
      Set.of(
          "TINYINT",
          "SMALLINT",
          "INTEGER",
          "BIGINT",
          "HUGEINT",
          "UTINYINT",
          "USMALLINT",
          "UINTEGER",
          "UBIGINT",
          "UHUGEINT",
          "DECIMAL",
          "BIGNUM");

  private static final Set<String> FORMATTED =
      Set.of(
          "DATE",
          "TIME",
          "TIME_NS",
          "TIME WITH TIME ZONE",
          "TIMESTAMP",
          "TIMESTAMP_S",
          "TIMESTAMP_MS",
          "TIMESTAMP_NS",
          "TIMESTAMP WITH TIME ZONE",
          "INTERVAL",
          "UUID",
          "BIT");

  private final Connection borrowed;
  private final boolean overFiles;
  private final Worker worker;
  private final List<Described> described = new ArrayList<>();

  /** A column of the caller's query. */
  private record Described(String label, String type) {
    /** Without what a type spells out: digits, labels, fields. Empty for a list. */
    String family() {
      return type.endsWith("]") ? "" : type.split("\\(", 2)[0];
    }
  }

  DuckdbSession(Connection borrowed, Deadline deadline) throws SQLException {
    super(own(borrowed), deadline);
    this.borrowed = borrowed;
    worker = new Worker(deadline);
    overFiles = LocalFiles.behind(borrowed).flatMap(LocalFiles::tables).isPresent();
  }

  /**
   * A second connection to the same database, which costs next to nothing. The application's may
   * hold temporary macros, or a transaction, which nothing tells of and any error would spoil.
   */
  private static Connection own(Connection borrowed) throws SQLException {
    if (borrowed.isWrapperFor(LocalFiles.class)) {
      return borrowed;
    }
    DriverApi driver = DriverApi.behind(borrowed, "org.duckdb.DuckDBConnection");
    if (driver == null) {
      throw new SQLException("The data source hides DuckDB's own connection.");
    }
    var own = (Connection) driver.get("duplicate");
    try {
      own.setAutoCommit(true);
      own.setCatalog(borrowed.getCatalog());
      own.setSchema(borrowed.getSchema());
      return own;
    } catch (SQLException e) {
      own.close();
      throw e;
    }
  }

  @Override
  void beginInspection(@Nullable Catalog known) {}

  /** The connection is never used again, and its transaction ends with it. */
  @Override
  void restore() {}

  @Override
  void giveBack() {
    worker.whenIdle(
        this::cancel,
        () -> {
          try (borrowed) {
            connection.close();
          } catch (SQLException e) {
            // The answer, if there is one, is complete.
          }
        });
  }

  @Override
  Optional<QueryResult> run(Query query, RowsReader reader) throws SQLException {
    // The optimiser drops a branch if the least and greatest value of a column rule it out.
    if (query.has(Trait.PLAN) && query.has(Trait.READS_MASKS)) {
      execute("SET SESSION explain_output = 'all'");
    }
    execute("BEGIN TRANSACTION READ ONLY");
    // The transaction keeps its catalog, and an error would end it. Files may change at any time.
    if (!query.fingerprint().holds(connection)) {
      return Optional.empty();
    }
    QueryResult result;
    try {
      String sql = query.has(Trait.PLAN) ? query.sql() : printed(query, reader);
      result = reader.read(send(sql, query.parameters())).finish();
    } catch (SQLException e) {
      deadline.check();
      if (filesChanged(query)) {
        return Optional.empty();
      }
      throw e;
    }
    return filesChanged(query) ? Optional.empty() : Optional.of(result);
  }

  private boolean filesChanged(Query query) throws SQLException {
    return connection.isWrapperFor(LocalFiles.class) && !query.fingerprint().holds(connection);
  }

  /** The query with each cell as text. Only a query can stand here, which rules out COPY. */
  private String printed(Query query, RowsReader reader) throws SQLException {
    ResultSet columns = send("DESCRIBE " + query.sql(), query.parameters());
    while (columns.next()) {
      described.add(new Described(columns.getString(1), columns.getString(2)));
    }
    var cells = new StringJoiner(", ");
    var names = new StringJoiner(", ");
    for (int index = 1; index <= described.size(); index++) {
      String name = "c" + index;
      names.add(name);
      cells.add(printed(name, reader.charsNeeded(index)));
    }
    return "SELECT %s FROM (FROM (%s) LIMIT %s) sqlveil(%s)"
        .formatted(cells, query.sql(), query.maxRows(), names);
  }

  private static String printed(String column, int chars) {
    return chars == 0
        ? "CASE WHEN %s IS NOT NULL THEN '' END".formatted(column)
        : "system.main.left(CAST(%s AS VARCHAR), %s)"
            .formatted(column, (long) chars + CHARS_PAST_CUT);
  }

  /** Statements are closed with the connection. */
  private ResultSet send(String sql, List<@Nullable Object> parameters) throws SQLException {
    return worker.call(
        () -> {
          // Preparing would bind the query a second time.
          if (parameters.isEmpty()) {
            return cancellable(connection.createStatement()).executeQuery(sql);
          }
          PreparedStatement statement = cancellable(connection.prepareStatement(sql));
          for (int i = 0; i < parameters.size(); i++) {
            statement.setObject(i + 1, bindable(parameters.get(i)));
          }
          return statement.executeQuery();
        });
  }

  /** The driver binds NULL for a number that no DECIMAL holds. As a literal, it is a DOUBLE. */
  private static @Nullable Object bindable(@Nullable Object parameter) {
    if (!(parameter instanceof BigDecimal number)) {
      return parameter;
    }
    BigDecimal plain = number.setScale(Math.max(0, number.scale()));
    return Math.max(plain.precision(), plain.scale()) > DECIMAL_DIGITS
        ? (Object) number.doubleValue()
        : plain;
  }

  @Override
  boolean keepsLocksAfterError() {
    return false;
  }

  @Override
  Fault describe(SQLException error) {
    return DuckdbErrors.describe(error);
  }

  @Override
  String label(ResultSetMetaData columns, int index) {
    return described.get(index - 1).label();
  }

  @Override
  String typeName(ResultSetMetaData columns, int index) {
    Described column = described.get(index - 1);
    // An enum spells out its labels, and a struct its fields: either can fill a reply.
    return column.type().contains("ENUM(") || column.type().length() > 200
        ? column.type().split("\\(", 2)[0] + (column.type().endsWith("]") ? "[]" : "")
        : column.type();
  }

  @Override
  Cell.Reader cells(ResultSetMetaData columns, int index, int maxChars) {
    String family = described.get(index - 1).family();
    if (EXACT_NUMBERS.contains(family)) {
      return row -> Cell.exactNumber(withLeadingZero(row.getString(index)));
    }
    if (FORMATTED.contains(family)) {
      return row -> Cell.formatted(row.getString(index));
    }
    return switch (family) {
      case "FLOAT", "DOUBLE" -> row -> Cell.floatingPoint(row.getString(index));
      case "BOOLEAN" ->
          row ->
              isNull(row, index) ? Cell.NULL : Cell.of(Boolean.parseBoolean(row.getString(index)));
      default -> row -> Cell.text(markedIfCut(row.getString(index), maxChars));
    };
  }

  /** The engine prints a DECIMAL(2, 2) as {@code .25}, which is no JSON number. */
  private static @Nullable String withLeadingZero(@Nullable String number) {
    return number != null && (number.startsWith(".") || number.startsWith("-."))
        ? number.replace(".", "0.")
        : number;
  }

  /** Redaction can shorten the rest so much that no later cut would tell. */
  private static @Nullable String markedIfCut(@Nullable String text, int maxChars) {
    boolean cut = text != null && text.length() - CHARS_PAST_CUT >= maxChars;
    return cut ? text + JsonText.ELLIPSIS : text;
  }

  @Override
  boolean isNull(ResultSet row, int index) throws SQLException {
    return row.getString(index) == null;
  }

  @Override
  String explainPrefix(boolean shapeOnly) {
    return "EXPLAIN (FORMAT JSON) ";
  }

  @Override
  Plan readPlan(ResultSet rows, boolean shapeOnly) throws SQLException {
    // Of several plans the first is the logical one, before any statistics were consulted.
    return DuckdbPlan.of(rows.next() ? rows.getString(2) : "[]", shapeOnly, overFiles);
  }
}
