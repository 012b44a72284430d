package dev.sqlveil.guard.access;

import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.Column;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Follows tables and columns from one catalog to the next, so that a rename unmasks nothing.
 * PostgreSQL's ids say what became of each. Elsewhere every plausible successor counts.
 */
final class Successors {
  private final Map<QualifiedName, Relation> byName = new HashMap<>();
  private final Map<Long, Relation> byId = new HashMap<>();
  private final Map<List<String>, List<Relation>> changedByColumns = new HashMap<>();

  Successors(Catalog older, Catalog newer) {
    Map<QualifiedName, Relation> before = new HashMap<>();
    older.relations().forEach(relation -> before.put(relation.name(), relation));
    for (Relation relation : newer.relations()) {
      byName.put(relation.name(), relation);
      Relation namesake = before.get(relation.name());
      if (relation.id() != 0) {
        byId.put(relation.id(), relation);
      } else if (namesake == null || !signature(namesake).equals(signature(relation))) {
        changedByColumns
            .computeIfAbsent(signature(relation), unused -> new ArrayList<>())
            .add(relation);
      }
    }
  }

  private static List<String> signature(Relation relation) {
    return Stream.concat(
            Stream.of(relation.kind().name()),
            relation.columns().stream().map(column -> column.name() + " " + column.type()))
        .toList();
  }

  List<Relation> of(Relation old) {
    List<Relation> successors =
        new ArrayList<>(changedByColumns.getOrDefault(signature(old), List.of()));
    Relation same = old.id() != 0 ? byId.get(old.id()) : byName.get(old.name());
    if (same != null) {
      successors.add(same);
    }
    return successors;
  }

  /** The names that a column may now have in one of its table's successors. */
  static List<String> of(Relation old, Column column, Relation successor) {
    if (column.id() != 0) {
      return successor.columns().stream()
          .filter(now -> now.id() == column.id())
          .map(Column::name)
          .toList();
    }
    List<String> before = old.columns().stream().map(Column::name).toList();
    List<String> after = successor.columns().stream().map(Column::name).toList();
    int was = before.indexOf(column.name());
    int is = after.indexOf(column.name());
    List<String> names = new ArrayList<>();
    if (is >= 0) {
      names.add(column.name());
    }
    // The name is gone, or has moved to the end as in "rename it, then add a new one".
    if (is < 0 || (is != was && is >= before.size())) {
      after.stream()
          .filter(name -> !before.contains(name) && (is < 0 || after.indexOf(name) == was))
          .forEach(names::add);
    }
    if (is != was
        && before.size() == after.size()
        && alike(column, successor.columns().get(was))
        && (is < 0 || before.get(is).equals(after.get(was)) || !before.contains(after.get(was)))) {
      // Its place holds a column just like it: two names may have been swapped.
      names.add(after.get(was));
    }
    return names;
  }

  private static boolean alike(Column one, Column other) {
    return one.type().equals(other.type())
        && one.nullable() == other.nullable()
        && Objects.equals(one.defaultValue(), other.defaultValue());
  }
}
