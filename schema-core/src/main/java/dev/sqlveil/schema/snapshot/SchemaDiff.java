package dev.sqlveil.schema.snapshot;

import dev.sqlveil.schema.Catalog;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * How one catalog differs from another.
 *
 * <pre>{@code
 * SchemaDiff.between(Snapshots.read(file), live).changes().forEach(System.out::println);
 * }</pre>
 *
 * <p>Objects are matched by name, so a rename is a removal and an addition. The databases' names,
 * engine versions and row estimates are not compared, and a catalog holds no function bodies.
 */
public record SchemaDiff(List<Change> changes) {
  public SchemaDiff {
    changes = List.copyOf(changes);
  }

  /** What must happen to {@code before} to make it {@code after}. */
  public static SchemaDiff between(Catalog before, Catalog after) {
    List<Change> changes = new ArrayList<>();
    compare(
        new SchemaOutline(before, after).objects(),
        new SchemaOutline(after, before).objects(),
        changes);
    return new SchemaDiff(changes);
  }

  public boolean isEmpty() {
    return changes.isEmpty();
  }

  /** A line for each change. */
  @Override
  public String toString() {
    return changes.stream().map(Change::toString).collect(Collectors.joining("\n"));
  }

  private static void compare(
      List<SchemaObject> before, List<SchemaObject> after, List<Change> changes) {
    Map<Object, SchemaObject> unmatched = byKey(after);
    byKey(before)
        .forEach(
            (key, old) -> {
              SchemaObject now = unmatched.remove(key);
              if (now == null) {
                changes.add(
                    new Change(Change.Kind.REMOVED, old.type(), old.name(), "", old.summary(), ""));
              } else {
                compareProperties(old, now, changes);
                compare(old.parts(), now.parts(), changes);
              }
            });
    for (SchemaObject now : unmatched.values()) {
      changes.add(new Change(Change.Kind.ADDED, now.type(), now.name(), "", "", now.summary()));
    }
  }

  /** Overloads of a function can share a key, so each key gets a count. */
  private static Map<Object, SchemaObject> byKey(List<SchemaObject> objects) {
    Map<Object, Integer> counts = new HashMap<>();
    Map<Object, SchemaObject> byKey = new LinkedHashMap<>();
    objects.forEach(
        each -> byKey.put(List.of(each.key(), counts.merge(each.key(), 1, Integer::sum)), each));
    return byKey;
  }

  private static void compareProperties(SchemaObject old, SchemaObject now, List<Change> changes) {
    old.with("column order", sharedColumns(old, now));
    now.with("column order", sharedColumns(now, old));
    old.properties()
        .forEach(
            (property, before) -> {
              String after = now.properties().getOrDefault(property, "");
              if (!before.equals(after)) {
                changes.add(
                    new Change(
                        Change.Kind.CHANGED, now.type(), now.name(), property, before, after));
              }
            });
  }

  private static List<Object> sharedColumns(SchemaObject object, SchemaObject other) {
    var theirs = other.parts().stream().map(SchemaObject::key).collect(Collectors.toSet());
    return object.parts().stream()
        .filter(part -> part.type().equals("column"))
        .map(SchemaObject::key)
        .filter(theirs::contains)
        .toList();
  }
}
