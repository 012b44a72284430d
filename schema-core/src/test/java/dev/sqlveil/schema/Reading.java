package dev.sqlveil.schema;

import dev.sqlveil.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** A test database's catalog, with short ways to look into its default schema. */
record Reading(Catalog catalog, String schema) {
  static Reading of(TestDatabase database, String... systemSchemas) throws SQLException {
    try (Connection connection = database.connect()) {
      return new Reading(
          Catalogs.read(connection, Set.of(systemSchemas)), database.defaultSchema());
    }
  }

  QualifiedName name(String name) {
    return new QualifiedName(schema, name);
  }

  List<Relation> relations() {
    return catalog.relations().stream()
        .filter(each -> each.name().schema().equals(schema))
        .toList();
  }

  Relation relation(String name) {
    return relations().stream()
        .filter(each -> each.name().equals(name(name)))
        .findAny()
        .orElseThrow();
  }

  Column column(String relation, String name) {
    return relation(relation).columns().stream()
        .filter(each -> each.name().equals(name))
        .findAny()
        .orElseThrow();
  }
}
