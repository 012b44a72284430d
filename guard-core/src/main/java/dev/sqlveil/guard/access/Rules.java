package dev.sqlveil.guard.access;

import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
  public record Rule(
      String text, boolean wildcard, Predicate<String[]> pattern, Predicate<QualifiedName> table) {
    boolean matches(QualifiedName relation) {
      return pattern.test(new String[] {relation.schema(), relation.name()});
    }

    /** Whether it names a column of a file whose columns are not known at the moment. */
    boolean mayMatchUnreadable(Relation relation) {
      return relation.kind() == Relation.Kind.UNREADABLE_FILE && table.test(relation.name());
    }

    /** Whether it would match this relation, or a column of it, in any schema. */
    boolean ignoresSchema(Relation relation) {
      QualifiedName elsewhere = new QualifiedName("", relation.name().name());
      return matches(elsewhere)
          || relation.columns().stream()
              .anyMatch(column -> matches(new ColumnName(elsewhere, column.name())));
    }

    boolean matches(ColumnName column) {
      return pattern.test(
          new String[] {column.relation().schema(), column.relation().name(), column.name()});
    }
  }

  /** The entries of {@code mask} and {@code lookup} that match a column. */
  Set<String> masking(ColumnName column) {
    return Stream.concat(mask.stream(), lookup.stream())
        .filter(rule -> rule.matches(column))
        .map(Rule::text)
        .collect(Collectors.toUnmodifiableSet());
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
