package dev.sqlveil.schema;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The files behind a DuckDB connection whose catalog nobody can change. A connection offers it
 * through {@link Connection#unwrap}, and is used for one call only.
 *
 * <p>A view over a file holds the file's path, and calls a function that no query may call. So the
 * catalog takes the {@link #tables} from here, and leaves their views out.
 */
public interface LocalFiles {
  /** Empty for any other connection. */
  static Optional<LocalFiles> behind(Connection connection) throws SQLException {
    return connection.isWrapperFor(LocalFiles.class)
        ? Optional.of(connection.unwrap(LocalFiles.class))
        : Optional.empty();
  }

  /** Equal for two connections only if their catalogs are. */
  String edition();

  /** A relation for each data file, readable or not; empty where the file is a database. */
  Optional<List<Relation>> tables();

  /** Whether the files of these relations are still those that the connection was made for. */
  boolean unchanged(Set<QualifiedName> relations);
}
