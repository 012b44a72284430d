package dev.sqlveil.guard.access;

import dev.sqlveil.schema.QualifiedName;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The parts of a policy that decide access. */
public record Rules(
    List<String> schemas,
    List<String> allowFunctions,
    List<Rule> deny,
    boolean autoMask,
    List<Rule> mask,
    List<Rule> unmask,
    List<Rule> lookup) {

  /** One entry of a policy's list; it is tested on a schema, a table and perhaps a column. */
  public record Rule(String text, boolean wildcard, Predicate<String[]> pattern) {
    boolean matches(QualifiedName relation) {
      return pattern.test(new String[] {relation.schema(), relation.name()});
    }

    boolean matches(ColumnName column) {
      return pattern.test(
          new String[] {column.relation().schema(), column.relation().name(), column.name()});
    }
  }

  static @Nullable Rule first(List<Rule> rules, ColumnName column) {
    for (Rule rule : rules) {
      if (rule.matches(column)) {
        return rule;
      }
    }
    return null;
  }

  /** Whether a rule names exactly this column. A wildcard may have been meant for other data. */
  static boolean names(List<Rule> rules, ColumnName column) {
    return rules.stream().anyMatch(rule -> !rule.wildcard() && rule.matches(column));
  }
}
