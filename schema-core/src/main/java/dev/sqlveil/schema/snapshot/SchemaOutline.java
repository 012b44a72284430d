package dev.sqlveil.schema.snapshot;

import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.Column;
import dev.sqlveil.schema.Dialect;
import dev.sqlveil.schema.Extensions;
import dev.sqlveil.schema.ForeignKey;
import dev.sqlveil.schema.Index;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns a catalog into the objects to compare with another. Where the database is the schema, its
 * name is left out, so that {@code shop} can be compared with {@code shop_staging}.
 */
record SchemaOutline(Catalog catalog, Catalog other) {
  private static @Nullable String ownSchema(Catalog catalog) {
    boolean databaseIsSchema =
        catalog.dialect() == Dialect.MYSQL || catalog.dialect() == Dialect.MARIADB;
    return databaseIsSchema ? catalog.database() : null;
  }

  private boolean isOwn(QualifiedName name) {
    return name.schema().equals(ownSchema(catalog)) && !other.database().isEmpty();
  }

  /** On one server, each catalog holds the other's database too. */
  private boolean isCompared(QualifiedName name) {
    return catalog.database().isEmpty() || isOwn(name) || !name.schema().equals(ownSchema(other));
  }

  private String shown(QualifiedName name) {
    return isOwn(name) ? name.name() : name.toString();
  }

  List<SchemaObject> objects() {
    List<SchemaObject> objects = new ArrayList<>();
    catalog.relations().stream()
        .filter(relation -> isCompared(relation.name()))
        .forEach(relation -> objects.add(relation(relation)));
    Extensions added = catalog.extensions();
    added.routines().stream()
        .filter(routine -> isCompared(routine.name()))
        .forEach(
            routine ->
                objects.add(SchemaObject.fact("function", shown(routine.name()), traits(routine))));
    for (Extensions.Operator operator : added.operators()) {
      String summary =
          "(%s, %s) runs %s"
              .formatted(operator.leftType(), operator.rightType(), operator.function().name());
      objects.add(SchemaObject.fact("operator", shown(operator.name()), summary));
    }
    for (Extensions.Cast cast : added.casts()) {
      String summary = (cast.implicit() ? "implicitly runs " : "runs ") + cast.function().name();
      objects.add(
          SchemaObject.fact("cast", cast.sourceType() + " to " + cast.targetType(), summary));
    }
    for (Extensions.UserType type : added.types()) {
      objects.add(
          new SchemaObject("type", shown(type.name()), List.of("type", type.name()), "")
              .with("base type", type.baseType())
              .with("attributes", type.attributes())
              .with(
                  "check functions",
                  type.checkFunctions().stream().map(Extensions.Routine::name).toList()));
    }
    return objects;
  }

  private static String traits(Extensions.Routine routine) {
    return "(%s, %s%s%s)"
        .formatted(
            routine.language(),
            SnapshotWriter.id(routine.volatility()),
            routine.aggregate() ? ", aggregate" : "",
            routine.returnsSet() ? ", returns a set" : "");
  }

  private SchemaObject relation(Relation relation) {
    String name = shown(relation.name());
    String kind = SnapshotWriter.id(relation.kind()).replace('_', ' ');
    Object key = isOwn(relation.name()) ? name : relation.name();
    SchemaObject object =
        new SchemaObject(kind, name, key, "")
            .with("kind", kind)
            .with("primary key", relation.primaryKey())
            .with("parents", relation.parents())
            .with("partition key", relation.partitionKey())
            .with("definition", definition(relation))
            .with("comment", relation.comment());
    List<SchemaObject> parts = object.parts();
    relation.columns().forEach(column -> parts.add(column(name, column)));
    for (Index index : relation.indexes()) {
      String summary = (index.unique() ? "unique " : "") + bracketed(index.columns());
      parts.add(SchemaObject.fact("index", name + "." + index.name(), summary));
    }
    for (ForeignKey reference : relation.foreignKeys()) {
      String summary =
          "%s references %s %s%s"
              .formatted(
                  bracketed(reference.columns()),
                  shown(reference.target()),
                  bracketed(reference.targetColumns()),
                  reference.cascades() ? " cascading" : "");
      parts.add(SchemaObject.fact("foreign key", name, summary));
    }
    relation.checks().forEach(check -> parts.add(SchemaObject.fact("check", name, check)));
    return object;
  }

  /** A stored table's text would only repeat its parts, with differences of layout. */
  private @Nullable String definition(Relation relation) {
    String text = relation.definition();
    if (text == null || !(relation.isView() || relation.kind() == Relation.Kind.VIRTUAL_TABLE)) {
      return null;
    }
    String own = ownSchema(catalog);
    return own == null ? text : text.replace(catalog.dialect().quote(own) + ".", "");
  }

  private static SchemaObject column(String table, Column column) {
    return new SchemaObject("column", table + "." + column.name(), column.name(), column.type())
        .with("type", column.type())
        .with("collation", column.collation())
        .with("nullable", column.nullable())
        .with("hidden", column.hidden())
        .with("default", column.defaultValue())
        .with("generated by", column.generatedBy())
        .with("enum values", column.enumValues())
        .with("comment", column.comment());
  }

  private static String bracketed(List<String> names) {
    return "(" + String.join(", ", names) + ")";
  }
}
