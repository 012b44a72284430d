package dev.sqlveil.guard.access;

import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Why a column is masked.
 *
 * @param rules the policy's entries that it comes from; none if it is the classifier's
 * @param lookup whether it may be compared for equality
 */
public record Mask(ColumnName column, String reason, Set<String> rules, boolean lookup) {
  /** Whether the policy asked for it, in which case {@code unmask} cannot lift it. */
  public boolean byRule() {
    return !rules.isEmpty();
  }

  Mask alsoBy(Set<String> more) {
    return new Mask(
        column,
        reason,
        Stream.concat(rules.stream(), more.stream()).collect(Collectors.toUnmodifiableSet()),
        lookup);
  }
}
