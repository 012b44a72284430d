package dev.sqlveil.schema;

import static java.util.stream.Collectors.toSet;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A DuckDB catalog, with the text of every definition: the engine has no counter of changes. {@link
 * LocalFiles} spare the comparison.
 */
final class DuckdbWatch implements WatchedCatalog {
  /** Any macro counts for any query, because one named {@code +} replaces the operator. */
  private static final String DEFINITIONS =
      """
      SELECT table_name, [database_name, schema_name, sql, comment]
      FROM system.main.duckdb_tables()
      UNION ALL SELECT view_name, [database_name, schema_name, sql, comment]
      FROM system.main.duckdb_views() WHERE NOT internal
      UNION ALL SELECT table_name, [database_name, schema_name, sql] FROM system.main.duckdb_indexes()
      UNION ALL SELECT table_name, [database_name, schema_name, column_name, comment]
      FROM system.main.duckdb_columns() WHERE comment IS NOT NULL
      UNION ALL SELECT '', [database_name, schema_name, function_name, macro_definition]
      FROM system.main.duckdb_functions() WHERE NOT internal
      UNION ALL SELECT '', [database_name, schema_name, type_name]
      FROM system.main.duckdb_types() WHERE NOT internal
      UNION ALL SELECT '', [system.main.current_database(), system.main.current_setting('search_path')]
      ORDER BY ALL""";

  private final Set<String> systemSchemas;
  private final Catalog catalog;
  private final Set<QualifiedName> names;
  private final @Nullable String edition;
  private final List<Definition> definitions;

  /** Belongs to the relations of that name in any schema, or to all if the name is empty. */
  private record Definition(String name, String text) {}

  private DuckdbWatch(
      Set<String> systemSchemas,
      Catalog catalog,
      @Nullable String edition,
      List<Definition> definitions) {
    this.systemSchemas = systemSchemas;
    this.catalog = catalog;
    this.edition = edition;
    this.definitions = definitions;
    names = catalog.relations().stream().map(Relation::name).collect(toSet());
  }

  static WatchedCatalog read(Connection connection, Set<String> systemSchemas) throws SQLException {
    var queries = new Queries(connection);
    var reader = new DuckdbReader(queries, systemSchemas);
    Optional<LocalFiles> files = LocalFiles.behind(connection);
    String edition = files.map(LocalFiles::edition).orElse(null);
    Optional<List<Relation>> tables = files.flatMap(LocalFiles::tables);
    if (tables.isPresent()) {
      return new DuckdbWatch(systemSchemas, reader.ofFiles(tables.get()), edition, List.of());
    }
    Queries.Work<DuckdbWatch> work =
        () ->
            new DuckdbWatch(
                systemSchemas,
                reader.read(),
                edition,
                edition == null ? definitions(queries) : List.of());
    if (!connection.getAutoCommit()) {
      return work.run();
    }
    reader.bindViews();
    return queries.between("BEGIN TRANSACTION READ ONLY", "ROLLBACK", work);
  }

  private static List<Definition> definitions(Queries queries) throws SQLException {
    List<Definition> found = new ArrayList<>();
    queries.each(
        DEFINITIONS, row -> found.add(new Definition(fold(row.getString(1)), row.getString(2))));
    return found;
  }

  private static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  @Override
  public Catalog catalog() {
    return catalog;
  }

  @Override
  public String version() {
    return edition != null ? edition : Digest.of(definitions.stream());
  }

  @Override
  public Fingerprint fingerprint(Set<QualifiedName> relations, Set<String> functions) {
    if (!names.containsAll(relations)) {
      throw new IllegalArgumentException(relations + " are not all in the catalog");
    }
    if (edition != null) {
      return connection ->
          sameEdition(connection).filter(files -> files.unchanged(relations)).isPresent();
    }
    Set<String> watched = new HashSet<>(Set.of(""));
    relations.forEach(relation -> watched.add(fold(relation.name())));
    List<Definition> expected = only(watched, definitions);
    return connection -> only(watched, definitions(new Queries(connection))).equals(expected);
  }

  private static List<Definition> only(Set<String> names, List<Definition> all) {
    return all.stream().filter(definition -> names.contains(definition.name())).toList();
  }

  private Optional<LocalFiles> sameEdition(Connection connection) throws SQLException {
    return LocalFiles.behind(connection).filter(files -> files.edition().equals(edition));
  }

  @Override
  public WatchedCatalog refreshed(Connection connection) throws SQLException {
    boolean same =
        edition != null
            ? sameEdition(connection).isPresent()
            : definitions(new Queries(connection)).equals(definitions);
    return same ? this : read(connection, systemSchemas);
  }
}
