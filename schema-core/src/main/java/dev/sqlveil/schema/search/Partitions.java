package dev.sqlveil.schema.search;

import dev.sqlveil.schema.ForeignKey;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Folds partitions into their topmost parent, which takes over their foreign keys and rows. */
final class Partitions {
  private final List<Relation> relations;
  private final Map<QualifiedName, QualifiedName> parents = new HashMap<>();
  private final Map<QualifiedName, List<Relation>> byRoot = new HashMap<>();

  Partitions(List<Relation> relations) {
    this.relations = relations;
    Set<QualifiedName> present = new HashSet<>();
    relations.forEach(relation -> present.add(relation.name()));
    for (Relation relation : relations) {
      if (relation.partition()
          && !relation.parents().isEmpty()
          && present.contains(relation.parents().get(0))
          // A snapshot edited by hand could hold a cycle.
          && !root(relation.parents().get(0)).equals(relation.name())) {
        parents.put(relation.name(), relation.parents().get(0));
      }
    }
    for (Relation relation : relations) {
      if (parents.containsKey(relation.name())) {
        byRoot.computeIfAbsent(root(relation.name()), root -> new ArrayList<>()).add(relation);
      }
    }
  }

  QualifiedName root(QualifiedName name) {
    QualifiedName root = name;
    for (QualifiedName up = parents.get(name); up != null; up = parents.get(up)) {
      root = up;
    }
    return root;
  }

  int count(QualifiedName root) {
    return byRoot.getOrDefault(root, List.of()).size();
  }

  List<Relation> folded() {
    if (parents.isEmpty()) {
      return relations;
    }
    return relations.stream().filter(r -> !parents.containsKey(r.name())).map(this::fold).toList();
  }

  private Relation fold(Relation root) {
    List<ForeignKey> declared = new ArrayList<>(root.foreignKeys());
    long rows = -1;
    for (Relation partition : byRoot.getOrDefault(root.name(), List.of())) {
      declared.addAll(partition.foreignKeys());
      if (partition.partitionKey() == null && partition.rowEstimate() >= 0) {
        rows = Math.max(rows, 0) + partition.rowEstimate();
      }
    }
    Set<ForeignKey> keys = new LinkedHashSet<>();
    for (ForeignKey key : declared) {
      keys.add(new ForeignKey(key.columns(), root(key.target()), key.targetColumns()));
    }
    return new Relation(
        root.name(),
        root.id(),
        root.kind(),
        root.system(),
        root.columns(),
        root.primaryKey(),
        root.indexes(),
        List.copyOf(keys),
        root.checks(),
        root.parents(),
        root.partition(),
        root.partitionKey(),
        root.definition(),
        root.comment(),
        Math.max(rows, root.rowEstimate()));
  }
}
