package dev.sqlveil.database;

import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.Dialect;
import dev.sqlveil.schema.Fingerprint;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL. Transaction, settings, query, schema check and rollback travel together. Nothing
 * outlives the transaction, so a pooler in transaction mode can stand in between.
 */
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

  /** More rows than these come through a cursor, which can stop when the reply is full. */
  private static final int ROWS_PER_FETCH = 1024;

  /** In an older snapshot the schema check would miss a change that the query saw. */
  private static final String MODE = "ISOLATION LEVEL READ COMMITTED, READ ONLY;";

  private static final Set<String> UNTYPED_PARAMETER = Set.of("42P08", "42P18");
  private static final Pattern PARAMETER = Pattern.compile("\\$(\\d{1,5})");

  private final @Nullable DriverApi driver;
  private final Map<String, Object> borrowedProperties = new HashMap<>();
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
      pin(driver, "PrepareThreshold", 0);
      pin(driver, "ForceBinary", false);
      // Releasing the driver's own savepoint would end the read-only mode that was set after it.
      Object autosave = driver.get("getAutosave");
      if (!autosave.toString().equals("NEVER")) {
        pin(driver, "Autosave", DriverApi.siblingConstant(autosave, "NEVER"));
      }
    }
    if (inTransaction) {
      // It wrote nothing. A pool's own SET, made without autocommit, must stay in force.
      execute("COMMIT");
    }
    connection.setAutoCommit(true);
  }

  private void pin(DriverApi api, String property, Object value) throws SQLException {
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

  private void rollBack() throws SQLException {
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
      for (Map.Entry<String, Object> property : borrowedProperties.entrySet()) {
        driver.replace(property.getKey(), property.getValue());
      }
    }
  }

  @Override
  void beginInspection(@Nullable Catalog known) throws SQLException {
    takeOver();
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
    // Parameters take their type from their place, but "$1 IS NULL" gives none: those become text.
    var textParameters = new BitSet();
    while (true) {
      try {
        return send(query, textParameters, reader);
      } catch (SQLException e) {
        Matcher untyped = PARAMETER.matcher(String.valueOf(e.getMessage()));
        if (!UNTYPED_PARAMETER.contains(String.valueOf(e.getSQLState()))
            || !untyped.find()
            || textParameters.get(Integer.parseInt(untyped.group(1)))) {
          throw e;
        }
        textParameters.set(Integer.parseInt(untyped.group(1)));
        rollBack();
      }
    }
  }

  private Optional<QueryResult> send(Query query, BitSet textParameters, RowsReader reader)
      throws SQLException {
    boolean cursor = query.rowByRow() || query.maxRows() > ROWS_PER_FETCH;
    Fingerprint.Probe probe = query.fingerprint().probe().orElseThrow();

    // The driver opens a cursor only without autocommit, and then sends BEGIN itself.
    connection.setAutoCommit(!cursor);
    var script =
        new StringBuilder(1024).append(cursor ? "SET TRANSACTION " : "BEGIN ").append(MODE);
    appendSettings(script, query.schema());
    if (mayCacheByMask(query)) {
      script.append("SET LOCAL enable_memoize = off;");
    }
    script.append(query.sql()).append(';');
    script.append(probe.sql()).append(cursor ? "" : ";ROLLBACK");

    try (PreparedStatement statement = prepare(script.toString())) {
      statement.setMaxRows(query.maxRows());
      statement.setFetchSize(query.rowByRow() ? 1 : cursor ? ROWS_PER_FETCH : 0);
      bind(statement, query.parameters(), textParameters);
      for (boolean isRows = statement.execute(); !isRows; isRows = statement.getMoreResults()) {
        if (statement.getUpdateCount() < 0) {
          throw new SQLException("The statement returned no rows.");
        }
      }
      try (ResultSet rows = statement.getResultSet()) {
        statement.getMoreResults(PreparedStatement.KEEP_CURRENT_RESULT);
        ResultSet answer = statement.getResultSet();
        return answer.next() && probe.matches(answer.getString(1), connection)
            ? Optional.of(read(rows, reader))
            : Optional.empty();
      }
    }
  }

  /**
   * The planner caches a lateral subquery if what it takes from outside has few distinct values.
   */
  private static boolean mayCacheByMask(Query query) {
    return query.readsMasks() && query.sql().toUpperCase(Locale.ROOT).contains("LATERAL");
  }

  private QueryResult read(ResultSet rows, RowsReader reader) throws SQLException {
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

  /** Set here, whatever the server, the role, the URL or the pool's other users chose. */
  private StringBuilder appendSettings(StringBuilder script, Schema schema) {
    script.append("SET LOCAL statement_timeout = ").append(deadline.remainingMillis());
    script.append(";SET LOCAL standard_conforming_strings = on");
    script.append(";SET LOCAL client_min_messages = error");
    script.append(";SET LOCAL TimeZone = ").append(Dialect.POSTGRESQL.quote(schema.timeZone));
    script.append(";SET LOCAL search_path = ");
    List<String> path = schema.catalog().searchPath();
    // It is searched first unless it is named, and naming it would make it the current_schema().
    for (String name : path.indexOf("pg_catalog") == 0 ? path.subList(1, path.size()) : path) {
      script.append(Dialect.POSTGRESQL.quote(name)).append(',');
    }
    // Unless it is named, the temporary schema is searched first.
    return script.append("pg_temp;");
  }

  /** Does not say READ WRITE, so that a login that its owner made read-only stays so. */
  @Override
  WriteTransaction beginWrite(Schema schema) throws SQLException {
    takeOver();
    var begin = new StringBuilder("BEGIN ISOLATION LEVEL READ COMMITTED;");
    execute(appendSettings(begin, schema).toString());
    return new PostgresqlTransaction(this);
  }

  @Override
  void bind(PreparedStatement statement, List<@Nullable Object> values) throws SQLException {
    bind(statement, values, new BitSet());
  }

  private static void bind(
      PreparedStatement statement, List<@Nullable Object> values, BitSet asText)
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
      case "int2", "int4", "int8", "oid", "numeric" ->
          row -> Cell.exactNumber(row.getString(index));
      case "float4", "float8" -> row -> Cell.floatingPoint(row.getString(index));
      case "bool" ->
          row -> row.getBoolean(index) ? Cell.TRUE : row.wasNull() ? Cell.NULL : Cell.FALSE;
      case "date",
          "time",
          "timetz",
          "timestamp",
          "timestamptz",
          "interval",
          "uuid",
          "money",
          "bit",
          "varbit",
          "bytea" ->
          row -> Cell.formatted(row.getString(index));
      default -> row -> Cell.text(row.getString(index));
    };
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
