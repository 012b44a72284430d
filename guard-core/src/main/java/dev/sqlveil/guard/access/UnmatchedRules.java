package dev.sqlveil.guard.access;

import dev.sqlveil.guard.engine.Engine;
import dev.sqlveil.schema.NearMatches;
import dev.sqlveil.schema.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the entries of a policy that match nothing, which are most often typing errors. */
public final class UnmatchedRules {
  private UnmatchedRules() {}

  /** One sentence for each such entry. */
  public static List<String> in(Rules rules, Access access, Callables callables) {

    List<String> problems = new ArrayList<>();
    for (String schema : rules.schemas()) {
      if (access.schemas().stream().noneMatch(schema::equalsIgnoreCase)) {
        problems.add(problem("schemas", schema, "schema with a table", access.schemas().stream()));
      }
    }
    for (Rules.Rule rule : rules.deny()) {
      if (meantBy(rule, rules, access).noneMatch(relation -> rule.matches(relation.name()))) {
        problems.add(problem("deny_tables", rule.text(), "table", Stream.empty()));
      }
    }
    checkColumns("mask", rules.mask(), rules, access, problems);
    checkColumns("unmask", rules.unmask(), rules, access, problems);
    checkColumns("lookup", rules.lookup(), rules, access, problems);
    for (String function : rules.allowFunctions()) {
      if (!callables.exists(function)) {
        problems.add(problem("allow_functions", function, "function", Stream.empty()));
      }
    }
    return problems;
  }

  /**
   * A namesake in another of a MySQL server's databases must not hide that a rule has gone stale.
   */
  private static Stream<Relation> meantBy(Rules.Rule rule, Rules rules, Access access) {
    return access.catalog().relations().stream()
        .filter(
            relation ->
                !rules.schemas().isEmpty()
                    || access.isOpenSchema(relation.name().schema())
                    || !rule.ignoresSchema(relation));
  }

  private static void checkColumns(
      String key, List<Rules.Rule> listed, Rules rules, Access access, List<String> problems) {
    for (Rules.Rule rule : listed) {
      if (columns(meantBy(rule, rules, access)).noneMatch(rule::matches)
          && !(key.equals("mask") && fields(rule, rules, access).anyMatch(rule::matches))
          && meantBy(rule, rules, access).noneMatch(rule::mayMatchUnreadable)) {
        Stream<ColumnName> open =
            columns(access.catalog().relations().stream().filter(access::isOpen));
        problems.add(
            problem(
                key,
                rule.text(),
                "column",
                open.map(column -> column.relation().name() + "." + column.name())));
      }
    }
  }

  /** A rule that names a nested field masks its column. */
  private static Stream<ColumnName> fields(Rules.Rule rule, Rules rules, Access access) {
    Engine engine = Engine.of(access.catalog().dialect());
    return meantBy(rule, rules, access)
        .flatMap(
            relation ->
                relation.columns().stream()
                    .flatMap(column -> engine.nestedFields(column.name(), column.type()).stream())
                    .map(field -> new ColumnName(relation.name(), field.name())));
  }

  private static Stream<ColumnName> columns(Stream<Relation> relations) {
    return relations.flatMap(
        relation ->
            relation.columns().stream()
                .map(column -> new ColumnName(relation.name(), column.name())));
  }

  private static String problem(String key, String entry, String kind, Stream<String> candidates) {
    return key
        + " lists "
        + entry
        + ", which matches no "
        + kind
        + "."
        + NearMatches.of(entry, candidates.toList(), 1).stream()
            .map(near -> " Did you mean " + near + "?")
            .collect(Collectors.joining());
  }
}
