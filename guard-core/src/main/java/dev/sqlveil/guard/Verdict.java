package dev.sqlveil.guard;

import dev.sqlveil.schema.QualifiedName;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The guard's answer: a query that may run, or the reasons why not. Immutable. */
public final class Verdict {
  private final @Nullable CheckedQuery query;
  private final List<Violation> violations;

  Verdict(CheckedQuery query) {
    this.query = query;
    this.violations = List.of();
  }

  Verdict(List<Violation> violations) {
    this.query = null;
    this.violations = List.copyOf(violations);
  }

  public boolean allowed() {
    return query != null;
  }

  /** Why the statement is refused, in the order of the text. Empty when it is allowed. */
  public List<Violation> violations() {
    return violations;
  }

  /** What to run and how to treat its result. Empty when the statement is refused. */
  public Optional<CheckedQuery> query() {
    return Optional.ofNullable(query);
  }

  /**
   * The tables and views that an allowed query reads, through views too. Empty without a catalog.
   */
  public Set<QualifiedName> tables() {
    return query == null ? Set.of() : query.relations();
  }

  /**
   * The result columns of an allowed query, each with its sources. Empty when their number is not
   * known.
   */
  public List<OutputColumn> columns() {
    return query().flatMap(CheckedQuery::columns).orElse(List.of());
  }

  @Override
  public String toString() {
    return allowed() ? "allowed" : "refused: " + violations;
  }
}
