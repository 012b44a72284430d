package dev.sqlveil.schema.snapshot;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.Column;
import dev.sqlveil.schema.Extensions;
import dev.sqlveil.schema.ForeignKey;
import dev.sqlveil.schema.Index;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Lays a catalog out so that a change of one thing changes one line. */
record SnapshotWriter(UnaryOperator<String> redactor) {
  String write(Catalog catalog) {
    List<Relation> relations = new ArrayList<>(catalog.relations());
    relations.sort(
        Comparator.comparing(
            Relation::name,
            Comparator.comparing(QualifiedName::schema).thenComparing(QualifiedName::name)));
    Extensions extensions = catalog.extensions();
    return new Members()
            .text("format", Snapshots.FORMAT)
            .json("formatVersion", String.valueOf(Snapshots.FORMAT_VERSION))
            .text("dialect", catalog.dialect().id())
            .text("engineVersion", catalog.version())
            .text("database", catalog.database())
            .texts("searchPath", catalog.searchPath())
            .flag("caseSensitiveTables", catalog.caseSensitiveTables())
            .lines("relations", relations, this::relation)
            .lines("routines", extensions.routines(), SnapshotWriter::routine)
            .lines("operators", extensions.operators(), SnapshotWriter::operator)
            .lines("casts", extensions.casts(), SnapshotWriter::cast)
            .lines("types", extensions.types(), SnapshotWriter::type)
            .block()
        + "\n";
  }

  static String id(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  private @Nullable String redacted(@Nullable String text) {
    return text == null ? null : redactor.apply(text);
  }

  private String relation(Relation relation) {
    return named(relation.name())
        .text("kind", id(relation.kind()))
        .flag("system", relation.system())
        .text("comment", redacted(relation.comment()))
        .lines("columns", relation.columns(), this::column)
        .texts("primaryKey", relation.primaryKey())
        .lines("indexes", relation.indexes(), index -> index(index, relation))
        .lines("foreignKeys", relation.foreignKeys(), SnapshotWriter::foreignKey)
        .lines("checks", relation.checks(), check -> quoted(redactor.apply(check)))
        .lines("parents", relation.parents(), parent -> named(parent).line())
        .flag("partition", relation.partition())
        .text("partitionKey", redacted(relation.partitionKey()))
        .text("definition", redacted(relation.definition()))
        .block();
  }

  private String column(Column column) {
    return new Members()
        .text("name", column.name())
        .text("type", column.type())
        .text("collation", column.collation().isEmpty() ? null : column.collation())
        .flag("notNull", !column.nullable())
        .flag("hidden", column.hidden())
        .text("default", redacted(column.defaultValue()))
        .text("generatedBy", redacted(column.generatedBy()))
        .text("comment", redacted(column.comment()))
        .texts("enumValues", column.enumValues())
        .line();
  }

  private String index(Index index, Relation table) {
    List<String> keys =
        index.columns().stream()
            .map(
                key ->
                    table.columns().stream().anyMatch(each -> each.name().equals(key))
                        ? key
                        : redactor.apply(key))
            .toList();
    return new Members()
        .text("name", index.name())
        .texts("columns", keys)
        .flag("unique", index.unique())
        .line();
  }

  private static String foreignKey(ForeignKey key) {
    return new Members()
        .texts("columns", key.columns())
        .json("target", named(key.target()).line())
        .texts("targetColumns", key.targetColumns())
        .flag("cascades", key.cascades())
        .line();
  }

  private static String routine(Extensions.Routine routine) {
    return named(routine.name())
        .text("language", routine.language())
        .text("volatility", id(routine.volatility()))
        .flag("fromExtension", routine.fromExtension())
        .flag("aggregate", routine.aggregate())
        .flag("returnsSet", routine.returnsSet())
        .line();
  }

  private static String operator(Extensions.Operator operator) {
    return named(operator.name())
        .text("leftType", operator.leftType())
        .text("rightType", operator.rightType())
        .json("function", routine(operator.function()))
        .line();
  }

  private static String cast(Extensions.Cast cast) {
    return new Members()
        .text("sourceType", cast.sourceType())
        .text("targetType", cast.targetType())
        .flag("implicit", cast.implicit())
        .json("function", routine(cast.function()))
        .line();
  }

  private static String type(Extensions.UserType type) {
    return named(type.name())
        .text("printedName", type.printedName())
        .text("baseType", type.baseType())
        .texts("attributes", type.attributes())
        .inline("checkFunctions", type.checkFunctions(), SnapshotWriter::routine)
        .line();
  }

  private static Members named(QualifiedName name) {
    return new Members().text("schema", name.schema()).text("name", name.name());
  }

  private static String quoted(String text) {
    return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }

  /** The members of one object. Null, false and an empty list are left out. */
  private static final class Members {
    private final List<String> members = new ArrayList<>();

    Members json(String key, String value) {
      members.add(quoted(key) + ": " + value);
      return this;
    }

    Members text(String key, @Nullable String value) {
      return value == null ? this : json(key, quoted(value));
    }

    Members flag(String key, boolean value) {
      return value ? json(key, "true") : this;
    }

    Members texts(String key, List<String> values) {
      return inline(key, values, SnapshotWriter::quoted);
    }

    <T> Members inline(String key, List<T> items, Function<T, String> toJson) {
      return items.isEmpty()
          ? this
          : json(key, items.stream().map(toJson).collect(Collectors.joining(", ", "[", "]")));
    }

    <T> Members lines(String key, List<T> items, Function<T, String> toJson) {
      return items.isEmpty()
          ? this
          : json(key, "[" + indented(items.stream().map(toJson).toList()) + "]");
    }

    String line() {
      return "{" + String.join(", ", members) + "}";
    }

    String block() {
      return "{" + indented(members) + "}";
    }

    private static String indented(List<String> items) {
      return ("\n" + String.join(",\n", items)).replace("\n", "\n  ") + "\n";
    }
  }
}
