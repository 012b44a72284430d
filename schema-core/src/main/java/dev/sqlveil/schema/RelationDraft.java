package dev.sqlveil.schema;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A relation whose parts arrive from several bulk queries. */
final class RelationDraft {
  static final Comparator<QualifiedName> NAME_ORDER =
      Comparator.comparing(QualifiedName::schema).thenComparing(QualifiedName::name);

  final QualifiedName name;
  final Relation.Kind kind;
  final boolean system;

  /** By the engine's number for each, which may leave gaps. */
  final Map<Integer, Column> columns = new TreeMap<>();

  final List<Index> indexes = new ArrayList<>();
  final List<ForeignKey> foreignKeys = new ArrayList<>();
  final List<String> checks = new ArrayList<>();
  final List<QualifiedName> parents = new ArrayList<>();
  List<String> primaryKey = List.of();
  long id;
  boolean partition;
  @Nullable String partitionKey;
  @Nullable String definition;
  @Nullable String comment;
  long rowEstimate = -1;

  RelationDraft(QualifiedName name, Relation.Kind kind, boolean system) {
    this.name = name;
    this.kind = kind;
    this.system = system;
  }

  /** Sorted, since engines list things in an order that depends on their history. */
  static List<Relation> finish(Collection<RelationDraft> drafts) {
    return drafts.stream()
        .map(RelationDraft::finish)
        .sorted(Comparator.comparing(Relation::name, NAME_ORDER))
        .toList();
  }

  private Relation finish() {
    indexes.sort(Comparator.comparing(Index::name));
    foreignKeys.sort(Comparator.comparing(ForeignKey::toString));
    checks.sort(Comparator.naturalOrder());
    return new Relation(
        name,
        id,
        kind,
        system,
        List.copyOf(columns.values()),
        primaryKey,
        indexes,
        foreignKeys,
        checks,
        parents,
        partition,
        partitionKey,
        definition,
        comment,
        rowEstimate);
  }

  /** The entry for a name that a caller of {@link WatchedCatalog#fingerprint} gave. */
  static <T> T known(Map<QualifiedName, T> relations, QualifiedName name) {
    T found = relations.get(name);
    if (found == null) {
      throw new IllegalArgumentException(name + " is not in the catalog");
    }
    return found;
  }
}
