package dev.sqlveil.guard;

import dev.sqlveil.guard.engine.Engine;
import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.Column;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * How a change of schema changes what a policy lets a caller see.
 *
 * <pre>{@code
 * ExposureDiff diff = ExposureDiff.between(beforeMigration, afterMigration, policy);
 * diff.changes().stream().filter(ExposureDiff.Change::exposes).forEach(System.out::println);
 * }</pre>
 *
 * <p>Each catalog is judged afresh, as after a restart, and columns are matched by name. So a
 * masked column that is renamed out of its rule is reported as exposed. Immutable.
 *
 * @param changes in the order of the newer catalog; columns that are gone are left out
 * @param unmatchedRules a sentence for each rule that matches nothing in the newer catalog
 */
public record ExposureDiff(List<Change> changes, List<String> unmatchedRules) {

  /** What a caller can learn of a column, from least to most. */
  public enum Visibility {
    ABSENT,
    /** Its table is denied or closed, or its view cannot be queried. */
    DENIED,
    MASKED,
    /** Masked, but a guess can be confirmed. */
    LOOKUP,
    CLEAR
  }

  /**
   * A column whose visibility changed.
   *
   * @param column with its table, and with its schema unless that is the database itself
   * @param reason why it is masked now; empty if it is not
   */
  public record Change(String column, Visibility before, Visibility after, String reason) {
    /** Whether values that were withheld or did not exist can now be read or guessed. */
    public boolean exposes() {
      return after == Visibility.CLEAR
          || (after == Visibility.LOOKUP && before != Visibility.CLEAR);
    }
  }

  public ExposureDiff {
    changes = List.copyOf(changes);
    unmatchedRules = List.copyOf(unmatchedRules);
  }

  /** Unlike a guard, this takes a policy whose rules fit only one of the catalogs. */
  public static ExposureDiff between(Catalog before, Catalog after, Policy policy) {
    Map<List<String>, Seen> old =
        columns(before, new SqlGuard(before.dialect(), before, policy, null));
    SqlGuard guard = new SqlGuard(after.dialect(), after, policy, null);
    List<Change> changes = new ArrayList<>();
    columns(after, guard)
        .forEach(
            (name, now) -> {
              Visibility was = old.getOrDefault(name, Seen.ABSENT).visibility();
              boolean neverSeen = was == Visibility.ABSENT && now.visibility() == Visibility.DENIED;
              if (was != now.visibility() && !neverSeen) {
                changes.add(
                    new Change(String.join(".", name), was, now.visibility(), now.reason()));
              }
            });
    return new ExposureDiff(changes, guard.unmatched);
  }

  private record Seen(Visibility visibility, String reason) {
    static final Seen ABSENT = new Seen(Visibility.ABSENT, "");
    static final Seen DENIED = new Seen(Visibility.DENIED, "");
    static final Seen CLEAR = new Seen(Visibility.CLEAR, "");
  }

  private static Map<List<String>, Seen> columns(Catalog catalog, SqlGuard guard) {
    Set<QualifiedName> open =
        guard.visibleCatalog().relations().stream().map(Relation::name).collect(Collectors.toSet());
    boolean databaseIsSchema = Engine.of(catalog.dialect()).has(Engine.Trait.SCHEMAS_ARE_DATABASES);
    Map<List<String>, Seen> columns = new LinkedHashMap<>();
    for (Relation relation : catalog.relations()) {
      QualifiedName table = relation.name();
      // Without its own name, `shop` compares with `shop_staging`.
      boolean own = databaseIsSchema && table.schema().equals(catalog.database());
      for (Column column : relation.columns()) {
        columns.put(
            own
                ? List.of(table.name(), column.name())
                : List.of(table.schema(), table.name(), column.name()),
            open.contains(table) ? seen(guard, table, column.name()) : Seen.DENIED);
      }
    }
    return columns;
  }

  private static Seen seen(SqlGuard guard, QualifiedName table, String column) {
    Visibility masked = guard.isLookup(table, column) ? Visibility.LOOKUP : Visibility.MASKED;
    return guard.maskReason(table, column).map(why -> new Seen(masked, why)).orElse(Seen.CLEAR);
  }
}
