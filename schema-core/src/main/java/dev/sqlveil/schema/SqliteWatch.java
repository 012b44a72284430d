package dev.sqlveil.schema;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * A SQLite catalog, with the counter that each change of the schema raises. Definitions are
 * compared too, because a file that was rebuilt or replaced can show the same count.
 */
final class SqliteWatch implements WatchedCatalog {
  private static final String COUNTER = "PRAGMA main.schema_version";

  private final Set<String> systemSchemas;
  private final String counter;
  private final String version;
  private final Catalog catalog;
  private final Map<QualifiedName, Long> schemaRows;
  private final Map<QualifiedName, Relation> relations = new HashMap<>();

  private SqliteWatch(Queries queries, Set<String> systemSchemas) throws SQLException {
    this.systemSchemas = systemSchemas;
    version = version(queries);
    counter = queries.cell(COUNTER);
    var reader = new SqliteReader(queries);
    catalog = reader.read(systemSchemas.contains("main"));
    schemaRows = reader.schemaRows();
    catalog.relations().forEach(relation -> relations.put(relation.name(), relation));
  }

  /** A savepoint gives one view of the file, within a transaction or without. */
  static WatchedCatalog read(Connection connection, Set<String> systemSchemas) throws SQLException {
    var queries = new Queries(connection);
    return queries.between(
        "SAVEPOINT sqlveil_read",
        "RELEASE sqlveil_read",
        () -> new SqliteWatch(queries, systemSchemas));
  }

  @Override
  public Catalog catalog() {
    return catalog;
  }

  @Override
  public String version() {
    return version;
  }

  private static String version(Queries queries) throws SQLException {
    return Digest.of(queries.cells("SELECT sql FROM main.sqlite_schema ORDER BY rowid").stream());
  }

  @Override
  public Fingerprint fingerprint(Set<QualifiedName> names, Set<String> functions) {
    Map<Long, String> definitions = new TreeMap<>();
    for (QualifiedName name : names) {
      definitions.put(
          RelationDraft.known(schemaRows, name), RelationDraft.known(relations, name).definition());
    }
    List<String> expected = List.copyOf(definitions.values());
    String sql =
        definitions.keySet().stream()
            .map(String::valueOf)
            .collect(
                Collectors.joining(
                    ",",
                    "SELECT sql FROM main.sqlite_schema WHERE rowid IN (",
                    ") ORDER BY rowid"));
    return connection -> {
      var queries = new Queries(connection);
      return queries.cell(COUNTER).equals(counter) && queries.cells(sql).equals(expected);
    };
  }

  @Override
  public WatchedCatalog refreshed(Connection connection) throws SQLException {
    var queries = new Queries(connection);
    return queries.cell(COUNTER).equals(counter) && version(queries).equals(version)
        ? this
        : read(connection, systemSchemas);
  }
}
