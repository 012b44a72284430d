package dev.sqlveil.schema.snapshot;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.Column;
import dev.sqlveil.schema.Dialect;
import dev.sqlveil.schema.Extensions;
import dev.sqlveil.schema.ForeignKey;
import dev.sqlveil.schema.Index;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;

/** The reverse of {@link SnapshotWriter}. */
final class SnapshotReader {
  private final Set<QualifiedName> seen = new HashSet<>();

  private SnapshotReader() {}

  static Catalog read(JsonNode root) {
    if (!Snapshots.FORMAT.equals(root.path("format").textValue())) {
      throw new SnapshotException(
          "not a schema snapshot: it lacks \"format\": \"%s\"; make one with `sqlveil schema snapshot`"
              .formatted(Snapshots.FORMAT));
    }
    return Fields.read(root, "snapshot", new SnapshotReader()::catalog);
  }

  private Catalog catalog(Fields fields) {
    fields.text("format");
    JsonNode version = fields.node("formatVersion");
    if (!version.isInt()) {
      throw fields.error("needs a whole number as its formatVersion");
    }
    if (version.intValue() != Snapshots.FORMAT_VERSION) {
      throw fields.error(
          "has format version %d, and this sqlveil reads version %d; upgrade, or make the snapshot again"
              .formatted(version.intValue(), Snapshots.FORMAT_VERSION));
    }
    return new Catalog(
        fields.oneOf("dialect", Dialect.values()),
        fields.text("engineVersion"),
        fields.text("database"),
        fields.texts("searchPath"),
        fields.flag("caseSensitiveTables"),
        fields.objects("relations", this::relation),
        new Extensions(
            fields.objects("routines", SnapshotReader::routine),
            fields.objects("operators", SnapshotReader::operator),
            fields.objects("casts", SnapshotReader::cast),
            fields.objects("types", SnapshotReader::type)));
  }

  private Relation relation(Fields fields) {
    QualifiedName name = name(fields);
    if (!seen.add(name)) {
      throw fields.error("has the same name as an earlier relation");
    }
    return new Relation(
        name,
        0,
        fields.oneOf("kind", Relation.Kind.values()),
        fields.flag("system"),
        fields.objects("columns", SnapshotReader::column),
        fields.texts("primaryKey"),
        fields.objects("indexes", SnapshotReader::index),
        fields.objects("foreignKeys", SnapshotReader::foreignKey),
        fields.texts("checks"),
        fields.objects("parents", SnapshotReader::name),
        fields.flag("partition"),
        fields.optionalText("partitionKey"),
        fields.optionalText("definition"),
        fields.optionalText("comment"),
        -1);
  }

  private static QualifiedName name(Fields fields) {
    return new QualifiedName(fields.text("schema"), fields.text("name"));
  }

  private static Column column(Fields fields) {
    return new Column(
        fields.text("name"),
        0,
        fields.text("type"),
        Objects.requireNonNullElse(fields.optionalText("collation"), ""),
        !fields.flag("notNull"),
        fields.flag("hidden"),
        fields.optionalText("default"),
        fields.optionalText("generatedBy"),
        fields.optionalText("comment"),
        fields.texts("enumValues"));
  }

  private static Index index(Fields fields) {
    return new Index(fields.text("name"), fields.texts("columns"), fields.flag("unique"));
  }

  private static ForeignKey foreignKey(Fields fields) {
    var key =
        new ForeignKey(
            fields.texts("columns"),
            fields.object("target", SnapshotReader::name),
            fields.texts("targetColumns"),
            fields.flag("cascades"));
    if (key.columns().isEmpty() || key.columns().size() != key.targetColumns().size()) {
      throw fields.error("must pair each of its columns with one of its targetColumns");
    }
    return key;
  }

  private static Extensions.Routine routine(Fields fields) {
    return new Extensions.Routine(
        name(fields),
        fields.text("language"),
        fields.oneOf("volatility", Extensions.Volatility.values()),
        fields.flag("fromExtension"),
        fields.flag("aggregate"),
        fields.flag("returnsSet"));
  }

  private static Extensions.Operator operator(Fields fields) {
    return new Extensions.Operator(
        name(fields),
        fields.text("leftType"),
        fields.text("rightType"),
        fields.object("function", SnapshotReader::routine));
  }

  private static Extensions.Cast cast(Fields fields) {
    return new Extensions.Cast(
        fields.text("sourceType"),
        fields.text("targetType"),
        fields.flag("implicit"),
        fields.object("function", SnapshotReader::routine));
  }

  private static Extensions.UserType type(Fields fields) {
    return new Extensions.UserType(
        name(fields),
        fields.text("printedName"),
        fields.optionalText("baseType"),
        fields.texts("attributes"),
        fields.objects("checkFunctions", SnapshotReader::routine));
  }
}
