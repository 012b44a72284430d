package dev.sqlveil.mcp;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sqlveil.database.GuardedDatabase;
import dev.sqlveil.database.Reply;
import dev.sqlveil.database.SqlveilException;
import dev.sqlveil.schema.Dialect;
import java.util.List;
import java.util.Optional;

/** The databases that a server exposes, by name. */
record Databases(List<Entry> entries) {
  record Entry(String name, Dialect dialect, GuardedDatabase database) {}

  Databases {
    entries = List.copyOf(entries);
  }

  /** The database of this name; with no name, the only one. */
  GuardedDatabase choose(Optional<String> name) {
    for (Entry entry : entries) {
      if (name.map(entry.name()::equals).orElse(entries.size() == 1)) {
        return entry.database();
      }
    }
    throw new SqlveilException(
        "unknown_connection",
        "There is no such connection.",
        entries.isEmpty()
            ? "The user has exposed none; they do so with `expose` in sqlveil's config file."
            : "Set `connection` to one of: "
                + String.join(", ", entries.stream().map(Entry::name).toList()));
  }

  Reply listing() {
    ObjectNode listing = Json.MAPPER.createObjectNode();
    ArrayNode connections = listing.putArray("connections");
    for (Entry entry : entries) {
      connections.addObject().put("name", entry.name()).put("engine", entry.dialect().id());
    }
    String json = listing.toString();
    return () -> json;
  }
}
