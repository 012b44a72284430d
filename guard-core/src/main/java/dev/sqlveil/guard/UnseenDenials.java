package dev.sqlveil.guard;

import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.NearMatches;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.util.List;

/**
 * MySQL and MariaDB hide the tables on which a login has no right. The login that is safest for a
 * policy therefore cannot find the tables that the policy denies, and must not be turned down for
 * it.
 */
final class UnseenDenials {
  private static final int SLIPS = 2;

  private UnseenDenials() {}

  /** The entries of {@code deny_tables} that match a table, or look like a misspelling of one. */
  static List<NamePattern> toCheck(Policy policy, Catalog partial) {
    List<QualifiedName> seen = partial.relations().stream().map(Relation::name).toList();
    return policy.denyTables().stream()
        .filter(
            rule ->
                seen.stream().anyMatch(table -> rule.matches(table.schema(), table.name()))
                    || resemblesAny(rule.toString().replaceAll("(?s)^.*\\.|[*\"]", ""), seen))
        .toList();
  }

  /** {@code orders_audit} is no misspelling of {@code orders}, but the reverse may be. */
  private static boolean resemblesAny(String name, List<QualifiedName> seen) {
    List<String> candidates =
        seen.stream()
            .map(QualifiedName::name)
            .filter(table -> table.length() >= name.length() - SLIPS)
            .toList();
    return !name.isEmpty() && !NearMatches.of(name, candidates, 1).isEmpty();
  }
}
