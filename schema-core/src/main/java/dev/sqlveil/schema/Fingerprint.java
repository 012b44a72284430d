package dev.sqlveil.schema;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/**
 * Tells whether a query that has just run met the relations that the catalog describes. Check it
 * after the query and on the same connection. Reusable and thread-safe.
 *
 * <ul>
 *   <li>PostgreSQL compares the row versions of the system catalogs, so it also sees a change that
 *       was undone. The transaction must be READ COMMITTED, or have begun after the query: an older
 *       snapshot hides changes. An object that was both created and dropped in between leaves no
 *       trace.
 *   <li>MySQL and MariaDB compare definitions. Check within the query's transaction, whose metadata
 *       locks keep a change from being undone; the query must be its first read. A table swapped
 *       for one with the same definition counts as unchanged, and another table's new key to it is
 *       left to {@link WatchedCatalog#refreshed}.
 *   <li>SQLite compares its schema counter, so any change to the schema counts.
 *   <li>DuckDB compares definitions, which a transaction sees as they were at its start. Over
 *       {@link LocalFiles} it asks whether a file has changed.
 * </ul>
 */
public interface Fingerprint {
  /** False if the catalog must be read again. */
  boolean holds(Connection connection) throws SQLException;

  /**
   * The same check as text that can share the query's round trip, where the engine allows. Ask anew
   * for each query.
   */
  default Optional<Probe> probe() {
    return Optional.empty();
  }

  /** A check that its caller sends. */
  interface Probe {
    /** One SELECT without parameters, which returns one text cell. */
    String sql();

    /** The cell that shows that nothing was written since an earlier probe, if one is expected. */
    default Optional<String> quietCell() {
      return Optional.empty();
    }

    /** False if the catalog must be read again. May ask the connection one more question. */
    boolean matches(String cell, Connection connection) throws SQLException;
  }
}
