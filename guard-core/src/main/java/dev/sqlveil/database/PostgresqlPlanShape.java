package dev.sqlveil.database;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Prints the steps of a JSON plan from the few fields that can hold no value or estimate. */
final class PostgresqlPlanShape {
  private static final ObjectMapper MAPPER = new ObjectMapper();

  private PostgresqlPlanShape() {}

  static List<String> lines(String json) throws SQLException {
    try {
      List<String> lines = new ArrayList<>();
      print(MAPPER.readTree(json).path(0).path("Plan"), 0, lines);
      return lines;
    } catch (JsonProcessingException e) {
      throw new SQLException("The plan is nested too deeply to show.", "54001", e);
    }
  }

  private static void print(JsonNode step, int depth, List<String> lines) {
    lines.add(
        "  ".repeat(depth)
            + (depth > 0 ? "-> " : "")
            + field(step, "", "Subplan Name", ": ")
            + (step.path("Parallel Aware").asBoolean() ? "Parallel " : "")
            + field(step, "", "Node Type", "")
            + field(step, " (", "Join Type", ")")
            + field(step, " (", "Strategy", ")")
            + field(step, " using ", "Index Name", "")
            + field(step, " on ", "Relation Name", "")
            + field(step, " on ", "CTE Name", "")
            + (step.path("Alias").equals(step.path("Relation Name"))
                ? ""
                : field(step, " as ", "Alias", "")));
    for (JsonNode child : step.path("Plans")) {
      print(child, depth + 1, lines);
    }
  }

  private static String field(JsonNode step, String before, String name, String after) {
    return step.has(name) ? before + step.path(name).asText() + after : "";
  }
}
