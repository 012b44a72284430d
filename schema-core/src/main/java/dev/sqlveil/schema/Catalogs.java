package dev.sqlveil.schema;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Set;

/**
 * Reads a database's structure.
 *
 * <pre>{@code
 * Catalog catalog = Catalogs.read(connection, Set.of());
 * }</pre>
 *
 * <p>A read takes a few bulk queries, needs no right but SELECT, and leaves the connection's
 * settings and transaction as they were. MySQL and MariaDB show a login only the tables that it has
 * some right on, and a view's body only with SHOW VIEW. Thread-safe, given a connection for each
 * thread.
 */
public final class Catalogs {
  private Catalogs() {}

  /**
   * The engine behind a connection, whichever driver made it.
   *
   * @throws SQLFeatureNotSupportedException for an engine that sqlveil does not know
   */
  public static Dialect dialectOf(Connection connection) throws SQLException {
    DatabaseMetaData engine = connection.getMetaData();
    String product = engine.getDatabaseProductName();
    return switch (product) {
      case "PostgreSQL" -> Dialect.POSTGRESQL;
      case "SQLite" -> Dialect.SQLITE;
      case "DuckDB" -> Dialect.DUCKDB;
      case "MariaDB" -> Dialect.MARIADB;
      case "MySQL" ->
          engine.getDatabaseProductVersion().contains("MariaDB") ? Dialect.MARIADB : Dialect.MYSQL;
      default ->
          throw new SQLFeatureNotSupportedException(
              product
                  + " is not supported; sqlveil reads PostgreSQL, MySQL, MariaDB, SQLite and DuckDB");
    };
  }

  /**
   * Reads every user schema (on MySQL and MariaDB, every user database), without temporary objects.
   *
   * @param systemSchemas the engine's own schemas to read as well, such as {@code pg_catalog}. On
   *     SQLite, {@code main} stands for its {@code sqlite_} tables.
   */
  public static Catalog read(Connection connection, Set<String> systemSchemas) throws SQLException {
    return watch(connection, systemSchemas).catalog();
  }

  /** Like {@link #read}, together with what it takes to notice later changes. */
  public static WatchedCatalog watch(Connection connection, Set<String> systemSchemas)
      throws SQLException {
    Set<String> opened = Set.copyOf(systemSchemas);
    Dialect dialect = dialectOf(connection);
    return switch (dialect) {
      case POSTGRESQL -> PostgresqlWatch.read(connection, opened);
      case MYSQL, MARIADB -> MysqlWatch.read(connection, dialect, opened);
      case SQLITE -> SqliteWatch.read(connection, opened);
      case DUCKDB -> DuckdbWatch.read(connection, opened);
    };
  }
}
