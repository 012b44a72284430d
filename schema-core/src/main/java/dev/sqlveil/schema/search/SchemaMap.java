package dev.sqlveil.schema.search;

import dev.sqlveil.schema.Relation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A database at a glance. Each list is complete and has its most notable member first, so that a
 * caller can show as much of it as fits.
 *
 * @param schemas the fullest first
 * @param mostConnected every relation, by the number of others that it joins; views last
 * @param largest the tables known to hold rows
 */
public record SchemaMap(
    List<Schema> schemas, List<Relation> mostConnected, List<Relation> largest) {

  /** What one schema holds. */
  public record Schema(String name, int tables, int views) {}

  public SchemaMap {
    schemas = List.copyOf(schemas);
    mostConnected = List.copyOf(mostConnected);
    largest = List.copyOf(largest);
  }

  /** Maps the graph's tables. */
  public static SchemaMap of(JoinGraph graph) {
    List<Relation> all = graph.tables().all();
    Map<String, Schema> byName = new LinkedHashMap<>();
    long[] connections = new long[all.size()];
    for (int i = 0; i < all.size(); i++) {
      String schema = all.get(i).name().schema();
      int views = all.get(i).isView() ? 1 : 0;
      byName.merge(
          schema,
          new Schema(schema, 1 - views, views),
          (a, b) -> new Schema(schema, a.tables() + b.tables(), a.views() + b.views()));
      connections[i] = views == 1 ? -1 : Arrays.stream(graph.neighbours(i)).distinct().count();
    }
    List<Schema> schemas = new ArrayList<>(byName.values());
    schemas.sort(Comparator.comparingInt(schema -> -schema.tables() - schema.views()));
    return new SchemaMap(
        schemas,
        IntStream.range(0, all.size())
            .boxed()
            .sorted(Comparator.comparingLong(i -> -connections[i]))
            .map(all::get)
            .toList(),
        all.stream()
            .filter(table -> table.rowEstimate() > 0)
            .sorted(Comparator.comparingLong(table -> -table.rowEstimate()))
            .toList());
  }
}
