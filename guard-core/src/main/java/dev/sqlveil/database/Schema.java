package dev.sqlveil.database;

import dev.sqlveil.guard.SourceColumn;
import dev.sqlveil.guard.SqlGuard;
import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.Column;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import dev.sqlveil.schema.WatchedCatalog;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The database's structure at one moment, and all that is derived from it. Thread-safe. */
final class Schema {

  final WatchedCatalog watched;
  final SqlGuard guard;
  final String timeZone;
  private final Map<QualifiedName, Relation> relations = new HashMap<>();

  /** What the sessions of an exclusive pool would each have to ask their connection. */
  volatile @Nullable List<@Nullable String> connectionSettings;

  private final Object guideLock = new Object();
  private @Nullable SchemaGuide guide;
  private @Nullable HiddenNames hiddenNames;

  Schema(WatchedCatalog watched, SqlGuard guard, String timeZone) {
    this.watched = watched;
    this.guard = guard;
    this.timeZone = timeZone;
    catalog().relations().forEach(relation -> relations.put(relation.name(), relation));
  }

  Catalog catalog() {
    return watched.catalog();
  }

  /** Empty for a column that is not declared, such as a row id. */
  String declaredType(SourceColumn source) {
    Relation relation = relations.get(source.relation());
    if (relation == null) {
      return "";
    }
    return relation.columns().stream()
        .filter(column -> column.name().equals(source.column()))
        .map(Column::type)
        .findAny()
        .orElse("");
  }

  /** Made on first use, because that takes a while for a large catalog. */
  SchemaGuide guide(Supplier<SchemaGuide> make) {
    synchronized (guideLock) {
      if (guide == null) {
        guide = make.get();
      }
      return guide;
    }
  }

  synchronized HiddenNames hiddenNames() {
    if (hiddenNames == null) {
      hiddenNames = new HiddenNames(catalog(), guard.visibleCatalog());
    }
    return hiddenNames;
  }
}
