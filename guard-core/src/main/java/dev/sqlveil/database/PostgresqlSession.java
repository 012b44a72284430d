package dev.sqlveil.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sqlveil.database.DriverApi.Property;
import dev.sqlveil.guard.CheckedQuery;
import dev.sqlveil.schema.Catalog;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** PostgreSQL. A query itself is sent by a {@link PostgresqlTrip}. */
final class PostgresqlSession extends Session {
  static final PoolSettings POOL =
      new PoolSettings(
          Map.of(
              "maxResultBuffer", String.valueOf(MAX_BUFFERED_BYTES),
              "prepareThreshold", "0",
              "preparedStatementCacheQueries", "16",
              "loginTimeout", "10",
              "connectTimeout", "5",
              "cancelSignalTimeout", "2",
              "tcpKeepAlive", "true",
              "ApplicationName", "sqlveil"),
          // The simple protocol has no row limit.
          Set.of("maxResultBuffer", "preferQueryMode"),
          false);

  private static final Property PREPARE_THRESHOLD = new Property("PrepareThreshold");
  private static final Property FORCE_BINARY = new Property("ForceBinary");
  private static final Property AUTOSAVE = new Property("Autosave");

  private final @Nullable DriverApi driver;
  private final IdentityHashMap<Property, Object> borrowedProperties = new IdentityHashMap<>(3);
  private @Nullable Boolean borrowedAutoCommit;
  private String @Nullable [] typeNames;

  PostgresqlSession(Connection connection, Deadline deadline) throws SQLException {
    super(connection, deadline);
    driver = DriverApi.behind(connection, "org.postgresql.jdbc.PgConnection");
  }

  private void takeOver() throws SQLException {
    boolean inTransaction = inTransaction();
    if (inTransaction && row("SELECT pg_catalog.pg_current_xact_id_if_assigned()").get(0) != null) {
      throw insideTransaction();
    }
    borrowedAutoCommit = connection.getAutoCommit();
    if (driver != null) {
      // A statement that the server has prepared is lost behind a pooler, and sends binary values,
      // which the driver spells in its own way.
      pin(driver, PREPARE_THRESHOLD, 0);
      pin(driver, FORCE_BINARY, false);
      // Releasing the driver's own savepoint would end the read-only mode that was set after it.
      Object autosave = driver.get("getAutosave");
      if (!autosave.toString().equals("NEVER")) {
        pin(driver, AUTOSAVE, DriverApi.siblingConstant(autosave, "NEVER"));
      }
    }
    if (inTransaction) {
      // It wrote nothing. A pool's own SET, made without autocommit, must stay in force.
      execute("COMMIT");
    }
    connection.setAutoCommit(true);
  }

  private void pin(DriverApi api, Property property, Object value) throws SQLException {
    Object before = api.replace(property, value);
    if (!before.equals(value)) {
      borrowedProperties.put(property, before);
    }
  }

  private boolean inTransaction() throws SQLException {
    return driver == null
        ? !connection.getAutoCommit()
        : !driver.get("getTransactionState").toString().equals("IDLE");
  }

  void rollBack() throws SQLException {
    if (!connection.getAutoCommit()) {
      connection.rollback();
    } else if (driver == null || inTransaction()) {
      execute("ROLLBACK");
    }
  }

  @Override
  void restore() throws SQLException {
    if (borrowedAutoCommit == null) {
      return;
    }
    rollBack();
    connection.setAutoCommit(borrowedAutoCommit);
    if (driver != null) {
      for (Map.Entry<Property, Object> property : borrowedProperties.entrySet()) {
        driver.replace(property.getKey(), property.getValue());
      }
    }
  }

  @Override
  void beginInspection(@Nullable Catalog known) throws SQLException {
    takeOver();
    if (driver != null) {
      PostgresqlBackend.unpin(this, driver);
    }
  }

  /**
   * The driver sets the JVM's zone at login, which hides the server's. A setting of the role or
   * database comes first, then the server's file. A login that may not read that gets the zone of
   * the log, which {@code initdb} sets alike.
   */
  @Override
  String clientTimeZone() throws SQLException {
    List<@Nullable String> found =
        row(
            """
            SELECT (SELECT pg_catalog.substr(setting, 10)
                FROM pg_catalog.pg_db_role_setting, pg_catalog.unnest(setconfig) setting
                WHERE pg_catalog.starts_with(pg_catalog.lower(setting), 'timezone=')
                  AND setdatabase IN (0, (SELECT oid FROM pg_catalog.pg_database
                    WHERE datname = pg_catalog.current_database()))
                  AND setrole IN (0, (SELECT oid FROM pg_catalog.pg_roles
                    WHERE rolname = session_user))
                ORDER BY setrole = 0, setdatabase = 0 LIMIT 1),
              pg_catalog.current_setting('is_superuser'),
              pg_catalog.current_setting('log_timezone')
            """);
    String zone = found.get(0);
    if (zone == null && "on".equals(found.get(1))) {
      zone =
          row("""
              SELECT (SELECT setting FROM pg_catalog.pg_file_settings
                WHERE applied AND pg_catalog.lower(name) = 'timezone' ORDER BY seqno DESC LIMIT 1)
              """)
              .get(0);
    }
    return zone != null ? zone : Objects.requireNonNull(found.get(2));
  }

  @Override
  Optional<QueryResult> run(Query query, RowsReader reader) throws SQLException {
    takeOver();
    return new PostgresqlTrip(this, query, reader).run();
  }

  /** Null where the connection may keep nothing for the next query. */
  @Nullable PostgresqlBackend backend() throws SQLException {
    return ownsConnection && driver != null ? PostgresqlBackend.of(this, driver) : null;
  }

  /** The driver reads the threshold when the statement is made. */
  PreparedStatement prepareOnServer(String script) throws SQLException {
    DriverApi api = Objects.requireNonNull(driver);
    api.call(PREPARE_THRESHOLD.setter(), 1);
    try {
      return prepare(script);
    } finally {
      api.call(PREPARE_THRESHOLD.setter(), 0);
    }
  }

  StringBuilder appendLocalSettings(StringBuilder script, Schema schema) {
    return PostgresqlBackend.appendSettings(
        script, "SET LOCAL", schema, deadline.remainingMillis());
  }

  QueryResult read(ResultSet rows, RowsReader reader) throws SQLException {
    DriverApi result = DriverApi.behind(rows, "org.postgresql.jdbc.PgResultSet");
    if (driver == null || result == null) {
      return reader.read(rows).finish();
    }
    // For the same names, JDBC's metadata queries the catalog about each column that is new to it.
    var types = new DriverApi(driver.get("getTypeInfo"));
    typeNames = new String[rows.getMetaData().getColumnCount()];
    for (int i = 0; i < typeNames.length; i++) {
      typeNames[i] = String.valueOf(types.call("getPGType", result.get("getColumnOID", i + 1)));
    }
    return reader.read((ResultSet) result.target()).finish();
  }

  /** Does not say READ WRITE, so that a login that its owner made read-only stays so. */
  @Override
  WriteTransaction beginWrite(Schema schema) throws SQLException {
    takeOver();
    var begin = new StringBuilder("BEGIN ISOLATION LEVEL READ COMMITTED;");
    execute(appendLocalSettings(begin, schema).toString());
    return new PostgresqlTransaction(this);
  }

  @Override
  void bind(PreparedStatement statement, List<@Nullable Object> values) throws SQLException {
    bind(statement, values, new BitSet());
  }

  static void bind(PreparedStatement statement, List<@Nullable Object> values, BitSet asText)
      throws SQLException {
    for (int number = 1; number <= values.size(); number++) {
      Object value = values.get(number - 1);
      if (value == null || value instanceof String) {
        statement.setObject(number, value, asText.get(number) ? Types.VARCHAR : Types.OTHER);
      } else {
        statement.setObject(number, value);
      }
    }
  }

  /** An error ends the transaction. The fingerprint is of row versions, which never come back. */
  @Override
  boolean keepsLocksAfterError() {
    return false;
  }

  /**
   * Under the protocol's row limit the server uses no parallel workers, and sorts every row. Only
   * on large tables does that outweigh planning one more level. Whether workers race for the order
   * of rows depends on a table's size, and so on its masked values.
   */
  @Override
  boolean limitsInText(Schema schema, CheckedQuery query) {
    return !query.readsMaskedRelation() && schema.anyLarge(query.relations());
  }

  @Override
  boolean buffersRows() {
    return true;
  }

  /** {@code Statement.cancel} does nothing while a cursor is fetched. */
  @Override
  public void cancel() throws SQLException {
    if (driver == null) {
      super.cancel();
    } else {
      driver.call("cancelQuery");
    }
  }

  @Override
  Fault describe(SQLException error) {
    return PostgresqlErrors.describe(error, driver);
  }

  @Override
  String typeName(ResultSetMetaData columns, int index) throws SQLException {
    String name = typeNames != null ? typeNames[index - 1] : columns.getColumnTypeName(index);
    return switch (name) {
      case "smallserial" -> "int2";
      case "serial" -> "int4";
      case "bigserial" -> "int8";
      default -> name;
    };
  }

  @Override
  Cell.Reader cells(ResultSetMetaData columns, int index, int maxChars) throws SQLException {
    return switch (typeName(columns, index)) {
      case "int2", "int4", "int8", "oid", "numeric" -> row -> Cell.exactNumber(utf8(row, index));
      case "float4", "float8" -> row -> Cell.floatingPoint(row.getString(index));
      case "bool" -> row -> isNull(row, index) ? Cell.NULL : Cell.of(row.getBoolean(index));
      case "date",
          "time",
          "timetz",
          "timestamp",
          "timestamptz",
          "interval",
          "uuid",
          "bit",
          "varbit" ->
          row -> Cell.formatted(utf8(row, index));
      case "money", "bytea" -> row -> Cell.formatted(row.getString(index));
      default -> row -> Cell.text(row.getString(index));
    };
  }

  /** Only of the driver that we could ask for text do we know that its bytes are text. */
  private byte @Nullable [] utf8(ResultSet row, int index) throws SQLException {
    if (driver != null) {
      return row.getBytes(index);
    }
    String text = row.getString(index);
    return text == null ? null : text.getBytes(UTF_8);
  }

  @Override
  String explainPrefix(boolean shapeOnly) {
    return shapeOnly ? "EXPLAIN (ANALYZE off, COSTS off, FORMAT json) " : "EXPLAIN (ANALYZE off) ";
  }

  @Override
  Plan readPlan(ResultSet rows, boolean shapeOnly) throws SQLException {
    List<String> lines = new ArrayList<>();
    while (rows.next()) {
      lines.add(rows.getString(1));
    }
    return Plan.ofLines(shapeOnly ? PostgresqlPlanShape.lines(lines.get(0)) : lines);
  }
}
