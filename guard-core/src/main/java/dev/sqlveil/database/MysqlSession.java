package dev.sqlveil.database;

import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.Dialect;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * MySQL and MariaDB. They have no settings local to a transaction, so each is read, set and put
 * back. On a pool of our own they are only set, and only when they change.
 */
final class MysqlSession extends Session {
  static final PoolSettings POOL =
      new PoolSettings(
          Map.of(
              "maxAllowedPacket", String.valueOf(MAX_BUFFERED_BYTES - 1024),
              "allowLocalInfile", "false",
              "allowMultiQueries", "false",
              "connectTimeout", "5000"),
          Set.of(
              "maxAllowedPacket", "allowLocalInfile", "allowLoadLocalInfile", "allowMultiQueries"),
          false);

  /** The modes that leave alone how text is read. All others are off, future ones included. */
  private static final Set<String> HARMLESS_MODES =
      Set.of(
          "ALLOW_INVALID_DATES",
          "ERROR_FOR_DIVISION_BY_ZERO",
          "NO_UNSIGNED_SUBTRACTION",
          "NO_ZERO_DATE",
          "NO_ZERO_IN_DATE",
          "ONLY_FULL_GROUP_BY",
          "PAD_CHAR_TO_FULL_LENGTH",
          "STRICT_ALL_TABLES",
          "STRICT_TRANS_TABLES",
          "TIME_ROUND_FRACTIONAL",
          "TIME_TRUNCATE_FRACTIONAL");

  private static final String NO_ROW_LIMIT = "18446744073709551615";
  private static final int TRANSACTION_IN_PROGRESS = 1568;

  /** Where the server gives an incomplete answer with no more than a warning. */
  private static final Map<Integer, String> SILENT_CUTS =
      Map.of(
          1260, "The database cut a GROUP_CONCAT short. Select its rows instead.",
          1301, "The database gave NULL for a value that was too long. Select a part of it.",
          1931, "The database ended a recursion early, so the answer is incomplete. Bound it.");

  private static final int SILENCE_PAST_DEADLINE_MILLIS = 2000;
  private static final long DRAIN_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
  private static final Pattern NUMBER = Pattern.compile("\\d+(\\.\\d+)?");

  private final Dialect dialect;
  private final String readOnlyVariable;
  private final boolean connectorJ;
  private final int borrowedNetworkTimeout;
  private boolean begun;
  private @Nullable String restoreSettings;
  private @Nullable String restoreDatabase;

  MysqlSession(Dialect dialect, Connection connection, Deadline deadline) throws SQLException {
    super(connection, deadline);
    this.dialect = dialect;
    String version = connection.getMetaData().getDatabaseProductVersion();
    boolean olderMariadb =
        dialect == Dialect.MARIADB && (version.startsWith("5.") || version.compareTo("12") < 0);
    readOnlyVariable = olderMariadb ? "tx_read_only" : "transaction_read_only";
    connectorJ = connection.getMetaData().getDriverName().startsWith("MySQL");
    // MariaDB's driver cannot abort a connection while it waits for a silent network.
    borrowedNetworkTimeout = connection.getNetworkTimeout();
    connection.setNetworkTimeout(
        Runnable::run, Math.toIntExact(deadline.remainingMillis() + SILENCE_PAST_DEADLINE_MILLIS));
  }

  /** The mode is the session's: after a mere START TRANSACTION READ ONLY, DDL still runs. */
  private Map<String, String> settings(String rowLimit, long millis, boolean readOnly) {
    String mode = readOnly ? "1" : "@@session." + readOnlyVariable;
    Map<String, String> pinned = new LinkedHashMap<>();
    pinned.put("sql_mode", "''");
    pinned.put("collation_connection", "'utf8mb4_general_ci'");
    pinned.put("character_set_client", "'utf8mb4'");
    pinned.put("character_set_results", "'utf8mb4'");
    pinned.put("time_zone", "@@global.time_zone");
    pinned.put("sql_select_limit", rowLimit);
    pinned.put(readOnlyVariable, mode);
    pinned.put("autocommit", "0");
    if (dialect == Dialect.MARIADB) {
      pinned.put("max_statement_time", BigDecimal.valueOf(millis, 3).toPlainString());
    } else {
      pinned.put("max_execution_time", String.valueOf(millis));
    }
    return pinned;
  }

  /** A test of the driver's encoding, the database, and each variable's value. */
  private List<@Nullable String> read(Set<String> variables) throws SQLException {
    var read =
        new StringJoiner(
            ", @@session.", "SELECT HEX(_binary'é'), DATABASE(), @@session.", " LIMIT 1");
    variables.forEach(read::add);
    List<@Nullable String> found = row(read.toString());
    if (!"C3A9".equals(found.get(0))) {
      throw new SqlveilException(
          "connection_failed",
          "The JDBC driver does not send text as UTF-8.",
          "Remove characterEncoding from the connection's options.");
    }
    return found;
  }

  private void begin(@Nullable Catalog catalog, String rowLimit, boolean readOnly)
      throws SQLException {
    Map<String, String> pinned = settings(rowLimit, deadline.remainingMillis(), readOnly);
    List<@Nullable String> found = read(pinned.keySet());
    Map<String, String> borrowed = new LinkedHashMap<>();
    for (String variable : pinned.keySet()) {
      borrowed.put(variable, literal(found.get(2 + borrowed.size())));
    }
    pin(pinned, found);
    restoreSettings = "SET " + assignments(borrowed);
    restoreDatabase = use(catalog, found.get(1)) ? found.get(1) : null;
  }

  private void beginOnOwnConnection(Query query) throws SQLException {
    DriverApi mariadb = mariadbDriver();
    if (mariadb == null) {
      pinForGood(query);
      return;
    }
    MysqlPins pins = MysqlPins.of(mariadb);
    if (pins.take(mariadb, query, deadline)) {
      begun = true;
    } else {
      pinForGood(query);
    }
    pins.remember(query, deadline);
  }

  private @Nullable DriverApi mariadbDriver() throws SQLException {
    return DriverApi.behind(connection, "org.mariadb.jdbc.Connection");
  }

  /** All connections of a pool begin alike, and pinning a value twice gives the same. */
  private void pinForGood(Query query) throws SQLException {
    Schema schema = query.schema();
    String rowLimit = String.valueOf(query.maxRows());
    Map<String, String> pinned = settings(rowLimit, deadline.timeoutMillis(), /* readOnly= */ true);
    List<@Nullable String> found = schema.connectionSettings;
    if (found == null) {
      found = read(pinned.keySet());
      schema.connectionSettings = found;
    }
    pin(pinned, found);
    use(schema.catalog(), found.get(1));
  }

  private void pin(Map<String, String> pinned, List<@Nullable String> found) throws SQLException {
    pinned.put("sql_mode", literal(harmless(Objects.requireNonNullElse(found.get(2), ""))));
    if (String.valueOf(found.get(3)).startsWith("utf8mb4_")) {
      pinned.put("collation_connection", literal(found.get(3)));
    }

    try {
      // Without SESSION it is meant for the next transaction, and fails if one is open already.
      execute(
          "SET @@"
              + readOnlyVariable
              + " = "
              + pinned.get(readOnlyVariable)
              + ", "
              + assignments(pinned));
    } catch (SQLException e) {
      if (e.getErrorCode() == TRANSACTION_IN_PROGRESS) {
        throw insideTransaction();
      }
      abort();
      throw e;
    }
    begun = true;
  }

  /** Whether the connection had to change its database. */
  private boolean use(@Nullable Catalog catalog, @Nullable String database) throws SQLException {
    if (catalog == null || catalog.database().isEmpty() || catalog.database().equals(database)) {
      return false;
    }
    execute("USE " + dialect.quote(catalog.database()));
    return true;
  }

  private static String harmless(String modes) {
    return Arrays.stream(modes.split(","))
        .filter(HARMLESS_MODES::contains)
        .collect(Collectors.joining(","));
  }

  /** Of a variable's value, which the server has limited to names and numbers. */
  private static String literal(@Nullable String value) {
    if (value == null) {
      return "NULL";
    }
    return NUMBER.matcher(value).matches() ? value : "'" + value.replace("'", "''") + "'";
  }

  private static String assignments(Map<String, String> values) {
    var text = new StringJoiner(", ");
    values.forEach((variable, value) -> text.add("@@session." + variable + " = " + value));
    return text.toString();
  }

  @Override
  void restore() throws SQLException {
    if (begun) {
      execute("ROLLBACK AND NO CHAIN NO RELEASE");
    }
    if (restoreDatabase != null) {
      execute("USE " + dialect.quote(restoreDatabase));
    }
    if (restoreSettings != null) {
      execute(restoreSettings);
    }
    connection.setNetworkTimeout(Runnable::run, borrowedNetworkTimeout);
  }

  @Override
  void beginInspection(@Nullable Catalog known) throws SQLException {
    begin(known, NO_ROW_LIMIT, /* readOnly= */ true);
  }

  @Override
  WriteTransaction beginWrite(Schema schema) throws SQLException {
    begin(schema.catalog(), NO_ROW_LIMIT, /* readOnly= */ false);
    return new MysqlTransaction(this, schema.catalog());
  }

  @Override
  Optional<QueryResult> run(Query query, RowsReader reader) throws SQLException {
    if (ownsConnection) {
      beginOnOwnConnection(query);
    } else {
      begin(query.schema().catalog(), String.valueOf(query.maxRows()), /* readOnly= */ true);
    }
    ResultWriter result;
    try (PreparedStatement statement = prepare(query.sql())) {
      statement.setFetchSize(connectorJ ? Integer.MIN_VALUE : 1);
      bind(statement, query.parameters());
      ResultSet rows = statement.executeQuery();
      try {
        result = reader.read(rows);
      } catch (OutOfMemoryError e) {
        abort();
        throw e;
      } finally {
        discardRest(rows);
      }
      flagSilentCuts(statement, result);
    }
    return query.fingerprint().holds(connection) ? Optional.of(result.finish()) : Optional.empty();
  }

  /** Only a warning's number is read: its text can quote values. */
  private static void flagSilentCuts(PreparedStatement statement, ResultWriter result)
      throws SQLException {
    for (SQLWarning each = statement.getWarnings(); each != null; each = each.getNextWarning()) {
      String cut = SILENT_CUTS.get(each.getErrorCode());
      if (cut != null) {
        result.flagIncomplete(cut);
        return;
      }
    }
  }

  /**
   * A query's own LIMIT overrides ours, and closing its statement would buffer all that is left. A
   * few rows are quicker to skip than to stop.
   */
  private void discardRest(ResultSet rows) throws SQLException {
    try (rows) {
      long start = System.nanoTime();
      while (rows.next()) {
        if (System.nanoTime() - start > DRAIN_NANOS) {
          cancel();
          break;
        }
      }
    } catch (SQLException e) {
      // The kill, or an error in rows that nobody asked for. A lost connection fails the next step.
    }
  }

  /** Connector/J's {@code Statement.cancel} does nothing once rows are streaming. */
  @Override
  public void cancel() throws SQLException {
    DriverApi mariadb = mariadbDriver();
    if (mariadb == null) {
      super.cancel();
    } else {
      mariadb.call("cancelCurrentQuery");
    }
  }

  /** Nothing else keeps a definition from being changed and changed back unseen. */
  @Override
  boolean keepsLocksAfterError() {
    return true;
  }

  @Override
  Fault describe(SQLException error) {
    return MysqlErrors.describe(error);
  }

  @Override
  String typeName(ResultSetMetaData columns, int index) throws SQLException {
    String name = columns.getColumnTypeName(index);
    // The driver's word for TINYINT(1), which holds any small number.
    return name.equals("BOOLEAN") ? "TINYINT" : name;
  }

  @Override
  Cell.Reader cells(ResultSetMetaData columns, int index, int maxChars) throws SQLException {
    return MysqlCells.reader(typeName(columns, index), columns, index, maxChars, connectorJ);
  }

  /** The drivers give no raw bytes of most types, and fail on some dates, which are not NULL. */
  @Override
  boolean isNull(ResultSet row, int index) {
    try {
      return row.getString(index) == null;
    } catch (SQLException | RuntimeException e) {
      return false;
    }
  }

  /** The JSON and tree formats print the values of rows that the optimiser has read. */
  @Override
  String explainPrefix(boolean shapeOnly) {
    return "EXPLAIN FORMAT=TRADITIONAL ";
  }

  @Override
  Plan readPlan(ResultSet rows, boolean shapeOnly) throws SQLException {
    return MysqlPlan.of(rows, shapeOnly, this);
  }
}
