package dev.sqlveil.guard.access;

import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Which relations share rows as partitions or inheritance children. */
final class Inheritance {
  private final Map<QualifiedName, List<QualifiedName>> parents = new HashMap<>();
  private final Map<QualifiedName, List<QualifiedName>> children = new HashMap<>();

  Inheritance(Catalog catalog) {
    for (Relation child : catalog.relations()) {
      for (QualifiedName parent : child.parents()) {
        parents.put(child.name(), child.parents());
        children.computeIfAbsent(parent, unused -> new ArrayList<>()).add(child.name());
      }
    }
  }

  /** The given relations and all whose rows they show. */
  Set<QualifiedName> withDescendants(Collection<QualifiedName> start) {
    return reachable(start, children);
  }

  /** The given relations and all that show their rows. */
  Set<QualifiedName> withAncestors(Collection<QualifiedName> start) {
    return reachable(start, parents);
  }

  private static Set<QualifiedName> reachable(
      Collection<QualifiedName> start, Map<QualifiedName, List<QualifiedName>> edges) {
    Set<QualifiedName> found = new HashSet<>(start);
    Deque<QualifiedName> pending = new ArrayDeque<>(found);
    while (!pending.isEmpty()) {
      edges.getOrDefault(pending.remove(), List.of()).stream()
          .filter(found::add)
          .forEach(pending::add);
    }
    return found;
  }
}
