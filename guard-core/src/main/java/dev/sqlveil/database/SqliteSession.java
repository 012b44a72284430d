package dev.sqlveil.database;

import dev.sqlveil.database.Query.Trait;
import dev.sqlveil.guard.OutputColumn;
import dev.sqlveil.schema.Catalog;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** SQLite. It has no timeout of its own, so the {@link Watchdog} is what stops a query. */
final class SqliteSession extends Session {
  /** {@code open_mode} 1 is read-only, and creates no file where there is none. */
  static final PoolSettings POOL =
      new PoolSettings(
          Map.of("open_mode", "1"), Set.of("open_mode", "enable_load_extension"), true);

  private static final int LIMIT_LENGTH = 0;
  private static final int LIMIT_ATTACHED = 7;
  private static final int TOO_BIG = 18;

  /** SQLITE_IOERR, SQLITE_CANTOPEN and SQLITE_NOTADB. */
  private static final Set<Integer> FILE_FAULTS = Set.of(10, 14, 26);

  /** The driver's form: "[SQLITE_ERROR] SQL error or missing database (what SQLite said)". */
  private static final Pattern MESSAGE = Pattern.compile("(?s)\\[(\\w+)\\][^(]*\\((.*)\\)");

  private static final Pattern CONDITION = Pattern.compile(" \\([^()]*\\?.*\\)");

  private final @Nullable DriverApi database;
  private final Map<Integer, Object> borrowedLimits = new HashMap<>();
  private boolean wasWritable;
  private boolean inSavepoint;
  private boolean writing;
  private boolean indexesOff;

  SqliteSession(Connection connection, Deadline deadline) throws SQLException {
    super(connection, deadline);
    DriverApi driver = DriverApi.behind(connection, "org.sqlite.SQLiteConnection");
    database = driver == null ? null : new DriverApi(driver.get("getDatabase"));
  }

  /** A savepoint is a transaction where there is none, and spares one that is open. */
  private void begin() throws SQLException {
    if (ownsConnection) {
      execute("PRAGMA query_only = on");
    } else if ("0".equals(row("PRAGMA query_only").get(0))) {
      wasWritable = true;
      execute("PRAGMA query_only = on");
    }
    setLimits();
    execute("SAVEPOINT sqlveil");
    inSavepoint = true;
  }

  private void setLimits() throws SQLException {
    if (database != null) {
      borrowedLimits.put(LIMIT_LENGTH, database.get("limit", LIMIT_LENGTH, MAX_BUFFERED_BYTES));
      borrowedLimits.put(LIMIT_ATTACHED, database.get("limit", LIMIT_ATTACHED, 0));
    }
  }

  @Override
  void restore() throws SQLException {
    try {
      if (inSavepoint) {
        execute("ROLLBACK TO sqlveil");
        execute("RELEASE sqlveil");
      } else if (writing) {
        // The savepoint opens a transaction if a commit or an error has ended ours.
        execute("SAVEPOINT sqlveil");
        execute("ROLLBACK");
      }
    } finally {
      // The driver cannot abort a connection, so it returns to its pool in any case.
      if (database != null) {
        for (Map.Entry<Integer, Object> limit : borrowedLimits.entrySet()) {
          database.call("limit", limit.getKey(), limit.getValue());
        }
      }
      if (indexesOff) {
        execute("PRAGMA automatic_index = on");
      }
      if (wasWritable) {
        execute("PRAGMA query_only = off");
      }
    }
  }

  @Override
  void beginInspection(@Nullable Catalog known) throws SQLException {
    begin();
  }

  @Override
  Optional<QueryResult> run(Query query, RowsReader reader) throws SQLException {
    begin();
    if (query.has(Trait.READS_MASKS)
        && !query.has(Trait.PLAN)
        && SqliteAutomaticIndexes.mayHoldMask(this, query)) {
      indexesOff = true;
      execute("PRAGMA automatic_index = off");
    }
    QueryResult result;
    try (PreparedStatement statement = prepare(query.sql())) {
      bind(statement, query.parameters());
      try (ResultSet rows = statement.executeQuery()) {
        result = reader.read(rows).finish();
      }
    }
    return query.fingerprint().holds(connection) ? Optional.of(result) : Optional.empty();
  }

  @Override
  void bind(PreparedStatement statement, List<@Nullable Object> values) throws SQLException {
    for (int i = 0; i < values.size(); i++) {
      Object value = values.get(i);
      // The driver would bind a decimal as text, which is greater than every number.
      statement.setObject(i + 1, value instanceof BigDecimal real ? real.doubleValue() : value);
    }
  }

  @Override
  WriteTransaction beginWrite(Schema schema) throws SQLException {
    if (!connection.getAutoCommit()) {
      throw insideTransaction();
    }
    setLimits();
    // Takes the write lock now: a reader that asks for it later can fail without waiting.
    execute("BEGIN IMMEDIATE");
    writing = true;
    return new SqliteTransaction(this);
  }

  /** Unlike {@code Statement.cancel}, this also stops a statement that is being compiled. */
  @Override
  public void cancel() throws SQLException {
    if (database == null) {
      super.cancel();
    } else {
      database.call("interrupt");
    }
  }

  @Override
  boolean keepsLocksAfterError() {
    return true;
  }

  @Override
  Fault describe(SQLException error) {
    if (error.getErrorCode() == TOO_BIG) {
      return Fault.of(Fault.Kind.TOO_LARGE);
    }
    if (FILE_FAULTS.contains(error.getErrorCode())) {
      return Fault.of(Fault.Kind.CONNECTION);
    }
    String text = String.valueOf(error.getMessage());
    Matcher parts = MESSAGE.matcher(text);
    if (!parts.matches()) {
      return new Fault(Fault.Kind.QUERY, "error " + error.getErrorCode(), text, "", -1);
    }
    boolean ownersCode = parts.group(2).startsWith("no such table");
    return new Fault(
        ownersCode ? Fault.Kind.OWNERS_CODE : Fault.Kind.QUERY,
        parts.group(1),
        parts.group(2),
        "",
        -1);
  }

  @Override
  String typeName(ResultSetMetaData columns, int index) throws SQLException {
    return columns.getColumnTypeName(index);
  }

  /** Where no type is declared, the driver reports that of the first value. */
  @Override
  String maskedTypeName(ResultSetMetaData columns, int index, OutputColumn column, Schema schema) {
    if (column.exposure() == OutputColumn.Exposure.BLINDED) {
      return "";
    }
    List<String> types = column.sources().stream().map(schema::declaredType).distinct().toList();
    return types.size() == 1 ? types.get(0) : "";
  }

  /** A value has its own type, whatever its column declares. */
  @Override
  Cell.Reader cells(ResultSetMetaData columns, int index, int maxChars) {
    return row -> {
      Object value = row.getObject(index);
      if (value instanceof byte[] bytes) {
        return Cell.bytes("X'", bytes, "'", maxChars);
      }
      if (value instanceof Double) {
        return Cell.floatingPoint(row.getString(index));
      }
      return value instanceof Number
          ? Cell.exactNumber(value.toString())
          : Cell.text((String) value);
    };
  }

  /** Asks for the value's type, and copies nothing. */
  @Override
  boolean isNull(ResultSet row, int index) throws SQLException {
    row.getLong(index);
    return row.wasNull();
  }

  @Override
  String explainPrefix(boolean shapeOnly) {
    return "EXPLAIN QUERY PLAN ";
  }

  /** The third column holds a cost, and is never read. */
  @Override
  Plan readPlan(ResultSet rows, boolean shapeOnly) throws SQLException {
    Map<Integer, Integer> depths = new HashMap<>();
    List<String> lines = new ArrayList<>();
    while (rows.next()) {
      int depth = depths.getOrDefault(rows.getInt("parent"), -1) + 1;
      depths.put(rows.getInt("id"), depth);
      String step = rows.getString("detail");
      lines.add("  ".repeat(depth) + (shapeOnly ? CONDITION.matcher(step).replaceAll("") : step));
    }
    return Plan.ofLines(lines);
  }
}
