package dev.sqlveil.mcp;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sqlveil.database.Reply;
import dev.sqlveil.database.SqlveilException;
import dev.sqlveil.redaction.LogQuery;
import dev.sqlveil.redaction.LogReader;
import dev.sqlveil.redaction.LogTail;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The logs that a server exposes, by name. No path goes in or comes out. */
record Logs(Map<String, LogReader> readers) {
  private record Entries(String json, int rowCount) implements Reply {}

  Logs {
    readers = Map.copyOf(readers);
  }

  Logs only(Set<String> names) {
    Map<String, LogReader> kept = new HashMap<>(readers);
    kept.keySet().retainAll(names);
    return new Logs(kept);
  }

  String names() {
    return String.join(", ", new TreeSet<>(readers.keySet()));
  }

  Reply read(String name, LogQuery query) {
    LogReader reader = readers.get(name);
    if (reader == null) {
      throw new SqlveilException(
          "unknown_log", "There is no such log.", "Set `name` to one of: " + names());
    }
    LogTail tail;
    try {
      tail = reader.tail(query);
    } catch (IOException unreadable) {
      throw new SqlveilException(
          "log_unavailable",
          String.valueOf(unreadable.getMessage()),
          "Ask the user to check `logs` in sqlveil's config file.");
    }
    ObjectNode json = Json.MAPPER.createObjectNode();
    tail.entries().forEach(json.putArray("entries")::add);
    json.put("truncated", tail.truncated()).put("redacted", tail.redacted());
    tail.warnings().forEach(json.putArray("warnings")::add);
    return new Entries(json.toString(), tail.entries().size());
  }
}
