package dev.sqlveil.mcp;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sqlveil.database.Reply;
import dev.sqlveil.database.SqlveilException;
import dev.sqlveil.database.WritableDatabase;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The databases that a client may use, by name. More can be added; none is changed or removed. */
final class Databases {
  private final AtomicReference<List<NamedDatabase>> all;
  private final Map<String, WritableDatabase> writable;
  private final @Nullable DatabaseSetup setup;
  private final @Nullable Set<String> granted;

  Databases(
      List<NamedDatabase> all,
      Map<String, WritableDatabase> writable,
      @Nullable DatabaseSetup setup) {
    this.all = new AtomicReference<>(List.copyOf(all));
    this.writable = Map.copyOf(writable);
    this.setup = setup;
    this.granted = null;
  }

  private Databases(Databases whole, Set<String> granted) {
    this.all = whole.all;
    this.writable = whole.writable;
    this.setup = whole.setup;
    this.granted = Set.copyOf(granted);
  }

  /** A view in which every other name is unknown. */
  Databases only(Set<String> names) {
    return new Databases(this, names);
  }

  List<NamedDatabase> entries() {
    Set<String> names = granted;
    List<NamedDatabase> known = Objects.requireNonNull(all.get());
    return names == null
        ? known
        : known.stream().filter(entry -> names.contains(entry.name())).toList();
  }

  /** Absent from a view, which would not see what its client added. */
  Optional<DatabaseSetup> setup() {
    return Optional.ofNullable(granted == null ? setup : null);
  }

  /** Takes in what the user has added meanwhile. */
  void refresh() {
    if (setup == null) {
      return;
    }
    synchronized (all) {
      for (NamedDatabase added : setup.poll()) {
        List<NamedDatabase> known = Objects.requireNonNull(all.get());
        if (known.stream().noneMatch(entry -> entry.name().equals(added.name()))) {
          all.set(Stream.concat(known.stream(), Stream.of(added)).toList());
        }
      }
    }
  }

  /** The database of this name; with no name, the only one. */
  Optional<NamedDatabase> find(Optional<String> name) {
    List<NamedDatabase> entries = entries();
    for (NamedDatabase entry : entries) {
      if (name.map(entry.name()::equals).orElse(entries.size() == 1)) {
        return Optional.of(entry);
      }
    }
    return Optional.empty();
  }

  NamedDatabase choose(Optional<String> name) {
    Optional<NamedDatabase> known = find(name);
    if (known.isPresent()) {
      return known.get();
    }
    refresh();
    return find(name).orElseThrow(this::unknown);
  }

  private SqlveilException unknown() {
    List<String> names = entries().stream().map(NamedDatabase::name).toList();
    return new SqlveilException(
        "unknown_connection",
        "There is no such connection.",
        names.isEmpty()
            ? "The user has exposed none; they do so with `expose` in sqlveil's config file."
            : "Set `connection` to one of: " + String.join(", ", names));
  }

  boolean anyWritable() {
    return entries().stream().anyMatch(entry -> writable.containsKey(entry.name()));
  }

  WritableDatabase forWriting(NamedDatabase entry) {
    WritableDatabase database = writable.get(entry.name());
    if (database == null) {
      throw new SqlveilException(
          "write_not_allowed", "This connection is read-only.", "Give the user the SQL to run.");
    }
    return database;
  }

  Reply listing() {
    refresh();
    ObjectNode listing = Json.MAPPER.createObjectNode();
    ArrayNode connections = listing.putArray("connections");
    for (NamedDatabase entry : entries()) {
      ObjectNode connection =
          connections.addObject().put("name", entry.name()).put("engine", entry.dialect().id());
      if (writable.containsKey(entry.name())) {
        connection.put("writable", true);
      }
    }
    String json = listing.toString();
    return () -> json;
  }
}
