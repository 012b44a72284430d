package dev.sqlveil.schema;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;

/**
 * A catalog that can tell whether the database still looks like it. Thread-safe.
 *
 * <pre>{@code
 * WatchedCatalog watched = Catalogs.watch(connection, Set.of());
 * // ... run a query that was checked against watched.catalog(), and hold its rows back ...
 * if (!watched.fingerprint(relations, functions).holds(connection)) {
 *   watched = Catalogs.watch(connection, Set.of()); // and check the query again
 * }
 * }</pre>
 */
public sealed interface WatchedCatalog
    permits PostgresqlWatch, MysqlWatch, SqliteWatch, DuckdbWatch {
  Catalog catalog();

  /** A digest of the whole schema as it was read, the same in every process. Rows do not count. */
  String version();

  /**
   * What one query depends on. Checking it costs the same however many other tables there are.
   *
   * @param relations all that the query reads, through views too
   * @param functions the bare names that it calls
   * @throws IllegalArgumentException if a relation is not in the catalog
   */
  Fingerprint fingerprint(Set<QualifiedName> relations, Set<String> functions);

  /**
   * This very object if nothing in the schema has changed, else a new read. It finds new tables and
   * functions, but may look at the whole schema, and is no substitute for a {@link Fingerprint}.
   */
  WatchedCatalog refreshed(Connection connection) throws SQLException;
}
