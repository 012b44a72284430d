package dev.sqlveil.guard;

import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * What a policy does to a schema, even where some of its rules match nothing. For the owner only:
 * it names denied tables.
 *
 * <pre>{@code
 * PolicyReview review = PolicyReview.of(snapshot, policy);
 * assertThat(review.unmatchedRules()).isEmpty();
 * }</pre>
 *
 * <p>Immutable and thread-safe; it does no I/O.
 */
public final class PolicyReview {
  private final Catalog catalog;
  private final Policy policy;
  private final SqlGuard guard;
  private final List<Relation> open;

  private PolicyReview(Catalog catalog, Policy policy, List<NamePattern> denials) {
    this.catalog = catalog;
    this.policy = policy;
    this.guard = new SqlGuard(catalog.dialect(), catalog, policy, denials, null);
    this.open = guard.visibleCatalog().relations().stream().filter(each -> !each.system()).toList();
  }

  /** Never throws over a rule. */
  public static PolicyReview of(Catalog catalog, Policy policy) {
    return new PolicyReview(catalog, policy, policy.denyTables());
  }

  /** For a catalog as {@link SqlGuard#ofPartial} takes it. */
  public static PolicyReview ofPartial(Catalog catalog, Policy policy) {
    return new PolicyReview(catalog, policy, UnseenDenials.toCheck(policy, catalog));
  }

  /** The catalog under review. */
  public Catalog catalog() {
    return catalog;
  }

  /** The policy under review. */
  public Policy policy() {
    return policy;
  }

  /** A sentence for each rule that matches nothing. While there is any, no query is answered. */
  public List<String> unmatchedRules() {
    return guard.unmatched;
  }

  /** The user's tables and views that can be queried. */
  public List<Relation> open() {
    return open;
  }

  /** The user's tables and views that {@code deny_tables} names. */
  public List<QualifiedName> denied() {
    return catalog.relations().stream()
        .map(Relation::name)
        .filter(
            name ->
                policy.denyTables().stream()
                    .anyMatch(rule -> rule.matches(name.schema(), name.name())))
        .toList();
  }

  /** Why a column is masked; empty if it is not. */
  public Optional<String> maskReason(QualifiedName relation, String column) {
    return guard.maskReason(relation, column);
  }

  /** The views that are hidden because they read what is not open, each with what it reads. */
  public Map<QualifiedName, String> hiddenViews() {
    return refusedViews(true);
  }

  /** The views that are refused because their definition is not understood, each with the cause. */
  public Map<QualifiedName, String> unreadableViews() {
    return refusedViews(false);
  }

  private Map<QualifiedName, String> refusedViews(boolean hidden) {
    Map<QualifiedName, String> views = new LinkedHashMap<>(guard.refusedViews());
    views.keySet().removeIf(view -> looksMissing(view) != hidden);
    return views;
  }

  private boolean looksMissing(QualifiedName view) {
    return read(view).violations().stream().anyMatch(each -> each.code().equals("unknown_table"));
  }

  /** Whether {@code allow_functions} lists a function. */
  public boolean vouchesFor(QualifiedName function) {
    return policy.allowFunctions().stream()
        .anyMatch(
            entry ->
                entry.equalsIgnoreCase(function.name())
                    || entry.equalsIgnoreCase(function.toString()));
  }

  /**
   * The open views that call a user's function which the policy does not list, each with all the
   * relations that it reads. Such a function may read anything.
   */
  public Map<QualifiedName, Set<QualifiedName>> viewsWithUnlistedFunctions() {
    Set<String> unlisted = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    catalog.extensions().routines().stream()
        .filter(routine -> !routine.fromExtension() && !vouchesFor(routine.name()))
        .forEach(routine -> unlisted.add(routine.name().name()));
    Map<QualifiedName, Set<QualifiedName>> views = new LinkedHashMap<>();
    for (Relation view : open) {
      if (view.isView()) {
        read(view.name())
            .query()
            .filter(query -> query.functions().stream().anyMatch(unlisted::contains))
            .ifPresent(query -> views.put(view.name(), query.relations()));
      }
    }
    return views;
  }

  private Verdict read(QualifiedName relation) {
    return guard.check("SELECT 1 FROM " + relation.toSql(catalog.dialect()));
  }
}
