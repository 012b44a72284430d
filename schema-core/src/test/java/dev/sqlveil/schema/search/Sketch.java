package dev.sqlveil.schema.search;

import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.Catalogs;
import dev.sqlveil.schema.Relation;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** A schema made on a real engine and read back, with short ways to ask about it. */
record Sketch(Tables tables, JoinGraph graph) {
  static Sketch of(Engine engine, String ddl) {
    try (TestDatabase database = TestDatabase.create(engine).execute(ddl)) {
      return of(database);
    }
  }

  static Sketch of(TestDatabase database) {
    try (Connection connection = database.connect()) {
      Catalog whole = Catalogs.read(connection, Set.of());
      List<Relation> own =
          whole.relations().stream()
              .filter(relation -> !relation.system())
              // A MySQL server's other databases belong to other tests.
              .filter(
                  relation ->
                      database.engine() == Engine.POSTGRESQL
                          || relation.name().schema().equals(database.defaultSchema()))
              .toList();
      return of(whole.withRelations(own));
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  static Sketch of(Catalog catalog) {
    Tables tables = Tables.of(catalog);
    return new Sketch(tables, JoinGraph.of(tables));
  }

  Relation table(String name) {
    return tables.find(name).get(0);
  }

  List<String> names(List<Relation> relations) {
    return relations.stream().map(relation -> tables.spelling().of(relation.name())).toList();
  }

  List<String> search(String text) {
    return names(SchemaSearch.of(graph).find(text, 10).tables());
  }

  List<JoinPath> paths(String from, String to) {
    return graph.paths(table(from), table(to), join -> true, 3);
  }

  List<String> joinSql(String from, String to) {
    return paths(from, to).stream().map(path -> path.toSql(tables.spelling())).toList();
  }
}
