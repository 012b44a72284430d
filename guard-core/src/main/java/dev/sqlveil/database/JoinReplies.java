package dev.sqlveil.database;

import static dev.sqlveil.database.ReplyBudget.first;

import dev.sqlveil.database.JoinPaths.Route;
import dev.sqlveil.schema.Relation;
import dev.sqlveil.schema.search.Join;
import dev.sqlveil.schema.search.JoinPath;
import java.util.ArrayList;
import java.util.List;

/** Finds the join paths that the guard would let run, and says what to mind about each. */
final class JoinReplies {
  private static final int PATHS = 3;

  private final ShownSchema schema;

  JoinReplies(ShownSchema schema) {
    this.schema = schema;
  }

  JoinPaths between(Relation from, Relation to, ReplyBudget budget) {
    List<JoinPath> paths = schema.joins().paths(from, to, this::isAllowed, PATHS);
    if (paths.isEmpty()) {
      paths = schema.joins().paths(from, to, join -> true, 1);
    }
    if (paths.isEmpty()) {
      return new JoinPaths(
          List.of(),
          List.of(
              "No foreign key or column name links these tables. Compare their columns with"
                  + " describe_object."));
    }
    List<Route> routes = paths.stream().map(this::route).toList();
    List<String> cut = List.of("Cut to fit. Ask for the path to a table in between.");
    return budget.largest(
        routes.size(),
        count -> new JoinPaths(first(count, routes), count < routes.size() ? cut : List.of()));
  }

  private Route route(JoinPath path) {
    List<String> fanOuts = new ArrayList<>();
    List<String> guesses = new ArrayList<>();
    List<String> refused = new ArrayList<>();
    for (JoinPath.Step step : path.steps()) {
      Join join = step.join();
      String columns = schema.name(join.source()) + schema.spelling().list(join.columns());
      if (step.fansOut()) {
        fanOuts.add("one " + schema.name(step.from()) + " to many " + schema.name(step.to()));
      }
      if (join.inferred()) {
        guesses.add(columns);
      }
      if (!isAllowed(join)) {
        refused.add(columns);
      }
    }
    List<String> warnings = new ArrayList<>();
    warn(warnings, "Fan-out repeats rows in sums and counts: ", fanOuts);
    warn(warnings, "Inferred from names, with no foreign key: ", guesses);
    warn(warnings, "Will be refused, since it joins on a masked column: ", refused);
    return new Route(path.toSql(schema.spelling()), path.inferred(), warnings);
  }

  private static void warn(List<String> warnings, String lead, List<String> items) {
    if (!items.isEmpty()) {
      warnings.add(lead + String.join(", ", items) + ".");
    }
  }

  /** Masked columns join only where the policy lists both under {@code lookup}. */
  private boolean isAllowed(Join join) {
    for (int i = 0; i < join.columns().size(); i++) {
      String column = join.columns().get(i);
      String target = join.targetColumns().get(i);
      if ((schema.isMasked(join.source(), column) || schema.isMasked(join.target(), target))
          && !(schema.isLookup(join.source(), column) && schema.isLookup(join.target(), target))) {
        return false;
      }
    }
    return true;
  }
}
