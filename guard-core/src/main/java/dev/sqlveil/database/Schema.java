package dev.sqlveil.database;

import dev.sqlveil.guard.CheckedQuery;
import dev.sqlveil.guard.SourceColumn;
import dev.sqlveil.guard.SqlGuard;
import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.Column;
import dev.sqlveil.schema.Extensions;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import dev.sqlveil.schema.WatchedCatalog;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The database's structure at one moment, and all that is derived from it. Thread-safe. */
final class Schema {
  private static final long LARGE_ROWS = 100_000;

  /** Stands for this schema where it must not be kept alive. */
  final Object identity = new Object();

  final WatchedCatalog watched;
  final SqlGuard guard;
  final String timeZone;
  private final Map<QualifiedName, Relation> relations = new HashMap<>();
  private final Map<QualifiedName, Long> rowsWithChildren = new HashMap<>();
  private final Set<String> addedFunctions = new HashSet<>();

  /** Whether a query can reach a user's code through an operator or a cast. */
  private final boolean hasUnnamedCalls;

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
    for (Relation relation : catalog().relations()) {
      if (relation.rowEstimate() > 0 && relation.partitionKey() == null) {
        addRows(relation, relation.rowEstimate());
      }
    }
    for (Extensions.Routine routine : catalog().extensions().routines()) {
      addedFunctions.add(routine.name().name().toLowerCase(Locale.ROOT));
    }
    Extensions added = catalog().extensions();
    hasUnnamedCalls =
        Stream.concat(
                added.operators().stream().map(Extensions.Operator::function),
                added.casts().stream().map(Extensions.Cast::function))
            .anyMatch(
                function ->
                    function.volatility() != Extensions.Volatility.IMMUTABLE
                        && !function.language().equals("c"));
  }

  private void addRows(@Nullable Relation relation, long rows) {
    if (relation != null) {
      rowsWithChildren.merge(relation.name(), rows, Long::sum);
      relation.parents().forEach(parent -> addRows(relations.get(parent), rows));
    }
  }

  /** By the engine's estimates when the catalog was read. */
  boolean anyLarge(Set<QualifiedName> names) {
    for (QualifiedName name : names) {
      if (rowsWithChildren.getOrDefault(name, 0L) >= LARGE_ROWS) {
        return true;
      }
    }
    return false;
  }

  /** A view may call functions that the login cannot list. */
  boolean mayRunUsersCode(CheckedQuery query) {
    for (String function : query.functions()) {
      if (addedFunctions.contains(function.toLowerCase(Locale.ROOT))) {
        return true;
      }
    }
    for (QualifiedName name : query.relations()) {
      Relation relation = relations.get(name);
      if (relation == null || relation.isView()) {
        return true;
      }
    }
    return hasUnnamedCalls;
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
