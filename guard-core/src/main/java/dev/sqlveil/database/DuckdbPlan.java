package dev.sqlveil.database;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Writes DuckDB's JSON plan as indented lines. Only listed details pass: others hold paths. */
final class DuckdbPlan {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final List<String> SHAPE = List.of("Table", "Join Type");
  private static final List<String> DETAILS =
      List.of(
          "Table",
          "Join Type",
          "Conditions",
          "Condition",
          "Filters",
          "Expression",
          "Groups",
          "Aggregates",
          "Order By",
          "Top");

  private final boolean shapeOnly;
  private final boolean overFiles;
  private final List<String> lines = new ArrayList<>();

  private DuckdbPlan(boolean shapeOnly, boolean overFiles) {
    this.shapeOnly = shapeOnly;
    this.overFiles = overFiles;
  }

  static Plan of(String json, boolean shapeOnly, boolean overFiles) throws SQLException {
    var plan = new DuckdbPlan(shapeOnly, overFiles);
    try {
      plan.add(JSON.readTree(json), 0);
    } catch (JsonProcessingException e) {
      throw new SQLException("The plan is not JSON.", e);
    }
    return Plan.ofLines(plan.lines);
  }

  /** Projections are left out: most only reorder or pack columns. */
  private void add(JsonNode steps, int depth) {
    for (JsonNode step : steps) {
      String name = step.path("name").asText().strip();
      boolean shown = !name.equals("PROJECTION");
      if (shown && lines.size() <= Plan.MAX_STEPS) {
        lines.add("  ".repeat(depth) + name + details(step.path("extra_info")));
      }
      add(step.path("children"), shown ? depth + 1 : depth);
    }
  }

  private String details(JsonNode facts) {
    var details = new StringJoiner("; ", " (", ")").setEmptyValue("");
    for (String key : shapeOnly ? SHAPE : DETAILS) {
      JsonNode fact = facts.path(key);
      var text = new StringJoiner(", ").add(fact.asText());
      if (fact.isArray()) {
        text = new StringJoiner(", ");
        for (JsonNode part : fact) {
          text.add(part.asText());
        }
      }
      if (text.length() > 0) {
        details.add(key + ": " + text);
      }
    }
    // For text files the estimate is a constant.
    if (!shapeOnly && !overFiles && facts.has("Estimated Cardinality")) {
      details.add("rows=" + facts.path("Estimated Cardinality").asText());
    }
    return details.toString();
  }
}
