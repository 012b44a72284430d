package dev.sqlveil.schema.search;

import dev.sqlveil.schema.Relation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;

/** A chain of joins that leads from one relation to another. */
public record JoinPath(Relation start, List<Step> steps) {

  /**
   * One join, walked in one direction.
   *
   * @param forward whether it leads from the referring relation to the one referred to
   */
  public record Step(Join join, boolean forward) {
    /** Where the step starts. */
    public Relation from() {
      return forward ? join.source() : join.target();
    }

    /** Where the step ends. */
    public Relation to() {
      return forward ? join.target() : join.source();
    }

    /** Whether one row may meet several. */
    public boolean fansOut() {
      return !forward && join.manyToOne();
    }
  }

  public JoinPath {
    steps = List.copyOf(steps);
  }

  /** Whether any of the joins was guessed from names. */
  public boolean inferred() {
    return steps.stream().anyMatch(step -> step.join().inferred());
  }

  /** The path as {@code FROM a JOIN b ON ...}, with an alias wherever a name would repeat. */
  public String toSql(Spelling spelling) {
    Set<String> taken = new HashSet<>();
    StringBuilder sql = new StringBuilder("FROM ");
    String previous = appendTable(sql, start, taken, spelling);
    for (Step step : steps) {
      String current = appendTable(sql.append(" JOIN "), step.to(), taken, spelling);
      Join join = step.join();
      List<String> here = step.forward() ? join.targetColumns() : join.columns();
      List<String> there = step.forward() ? join.columns() : join.targetColumns();
      StringJoiner condition = new StringJoiner(" AND ", " ON ", "");
      for (int i = 0; i < here.size(); i++) {
        condition.add(
            "%s.%s = %s.%s"
                .formatted(current, spelling.of(here.get(i)), previous, spelling.of(there.get(i))));
      }
      sql.append(condition);
      previous = current;
    }
    return sql.toString();
  }

  /**
   * How often the path goes up to a shared parent and down again. That pairs rows which merely have
   * something in common, such as a customer with every film in the customer's store.
   */
  int turns() {
    int turns = 0;
    for (int i = 1; i < steps.size(); i++) {
      if (steps.get(i - 1).forward() && steps.get(i).fansOut()) {
        turns++;
      }
    }
    return turns;
  }

  /** The relations between the two ends. */
  List<Relation> between() {
    List<Relation> between = new ArrayList<>();
    for (int i = 1; i < steps.size(); i++) {
      between.add(steps.get(i).from());
    }
    return between;
  }

  /** Returns the name by which conditions refer to the table. */
  private static String appendTable(
      StringBuilder sql, Relation table, Set<String> taken, Spelling spelling) {
    String name = table.name().name();
    String alias = name;
    for (int n = 2; !taken.add(alias.toLowerCase(Locale.ROOT)); n++) {
      alias = "t" + n;
    }
    sql.append(spelling.of(table.name()));
    if (!alias.equals(name)) {
      sql.append(" AS ").append(alias);
    }
    return spelling.of(alias);
  }
}
