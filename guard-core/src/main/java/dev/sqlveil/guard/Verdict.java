package dev.sqlveil.guard;

import dev.sqlveil.schema.QualifiedName;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The guard's answer: a query that may run, or the reasons why not. Immutable.
 *
 * <pre>{@code
 * Verdict verdict = guard.check("SELECT lower(email) AS contact FROM customers");
 * verdict.tables();                     // [public.customers]
 * verdict.columns().get(0).sources();   // [public.customers.email]
 * verdict.columns().get(0).masked();    // true
 * }</pre>
 */
public final class Verdict {
  private final @Nullable CheckedStatement statement;
  private final List<Violation> violations;

  Verdict(CheckedStatement statement) {
    this.statement = statement;
    this.violations = List.of();
  }

  Verdict(List<Violation> violations) {
    this.statement = null;
    this.violations = List.copyOf(violations);
  }

  public boolean allowed() {
    return statement != null;
  }

  /** Why the statement is refused, in the order of the text. Empty when it is allowed. */
  public List<Violation> violations() {
    return violations;
  }

  /** What to run and how to treat its result. Empty when the statement is refused. */
  public Optional<CheckedQuery> query() {
    return statement instanceof CheckedQuery query ? Optional.of(query) : Optional.empty();
  }

  /** What to run, after {@link SqlGuard#checkWrite}. Empty when the statement is refused. */
  public Optional<CheckedWrite> write() {
    return statement instanceof CheckedWrite write ? Optional.of(write) : Optional.empty();
  }

  /**
   * The tables and views that an allowed query reads, through views too. Empty without a catalog.
   */
  public Set<QualifiedName> tables() {
    return statement == null ? Set.of() : statement.relations();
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
