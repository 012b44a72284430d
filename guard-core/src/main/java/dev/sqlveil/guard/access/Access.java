package dev.sqlveil.guard.access;

import dev.sqlveil.guard.engine.Engine;
import dev.sqlveil.guard.engine.Identifier;
import dev.sqlveil.guard.syntax.Token;
import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.Column;
import dev.sqlveil.schema.Extensions;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Which relations a policy leaves open, and which columns of tables it masks. Immutable. */
public final class Access {
  private final Engine engine;
  private final Catalog catalog;
  private final Rules rules;
  private final Map<QualifiedName, Relation> byKey = new HashMap<>();

  private final Inheritance inheritance;
  private final Predicate<String> openSchemas;
  private final Map<ColumnName, Mask> masks;
  private final Map<QualifiedName, Set<String>> maskedColumns = new HashMap<>();
  private final Set<QualifiedName> denied = new HashSet<>();
  private final Set<QualifiedName> closed = new HashSet<>();

  /**
   * Applies rules to a catalog.
   *
   * @param earlier the same rules on an earlier catalog, whose masks and denials carry over
   */
  public Access(Engine engine, Catalog catalog, Rules rules, @Nullable Access earlier) {
    this.engine = engine;
    this.catalog = catalog;
    this.rules = rules;
    for (Relation relation : catalog.relations()) {
      byKey.put(key(relation.name().schema(), relation.name().name()), relation);

      if (rules.deny().stream().anyMatch(rule -> rule.matches(relation.name()))) {
        denied.add(relation.name());
      }
    }
    List<Mask> carried = earlier == null ? List.of() : carryOver(earlier);
    inheritance = new Inheritance(catalog);
    masks = MaskSpread.of(catalog, rules, engine, inheritance, carried);
    masks
        .keySet()
        .forEach(
            column ->
                maskedColumns
                    .computeIfAbsent(column.relation(), unused -> new HashSet<>())
                    .add(column.name()));
    openSchemas = openSchemas();
    close();
  }

  private List<Mask> carryOver(Access earlier) {
    Successors successors = new Successors(earlier.catalog, catalog);
    List<Mask> carried = new ArrayList<>();
    for (Relation old : earlier.catalog.relations()) {
      if (earlier.denied.contains(old.name())) {
        successors.of(old).forEach(successor -> denied.add(successor.name()));
      }
      for (Relation successor :
          earlier.maskedColumns(old.name()).isEmpty() ? List.<Relation>of() : successors.of(old)) {
        for (Column column : old.columns()) {
          Mask mask = earlier.masks.get(new ColumnName(old.name(), column.name()));
          if (mask != null) {
            for (String name : Successors.of(old, column, successor)) {
              carried.add(
                  new Mask(
                      new ColumnName(successor.name(), name),
                      "it was masked before the schema changed",
                      mask.rules(),
                      false));
            }
          }
        }
      }
    }
    return carried;
  }

  private void close() {
    Set<QualifiedName> forbidden = new HashSet<>(denied);

    for (Relation relation : catalog.relations()) {
      boolean open =
          relation.system()
              ? !rules.schemas().isEmpty() && engine.isHarmless(relation.name())
              : relation.kind() != Relation.Kind.SHADOW_TABLE;
      if (!open || !isOpenSchema(relation.name().schema())) {
        forbidden.add(relation.name());
      }
    }
    closed.addAll(inheritance.withAncestors(inheritance.withDescendants(forbidden)));
    closed.addAll(
        inheritance.withDescendants(
            catalog.relations().stream().filter(this::isSplitOnMask).map(Relation::name).toList()));
    closed.addAll(
        catalog.relations().stream()
            .filter(this::isUnsafeVirtualTable)
            .map(Relation::name)
            .toList());
  }

  private Predicate<String> openSchemas() {
    if (rules.schemas().isEmpty()) {
      boolean own =
          engine.has(Engine.Trait.SCHEMAS_ARE_DATABASES) && !catalog.searchPath().isEmpty();
      return schema ->
          !own
              || catalog.searchPath().stream()
                  .anyMatch(open -> tableKey(open).equals(tableKey(schema)));
    }
    Set<String> known = schemas();
    Set<String> open = new HashSet<>();
    for (String listed : rules.schemas()) {
      known.stream()
          .filter(
              schema ->
                  known.contains(listed) ? schema.equals(listed) : schema.equalsIgnoreCase(listed))
          .forEach(open::add);
    }
    return open::contains;
  }

  /** Every schema that the catalog knows of. */
  public Set<String> schemas() {
    Set<String> known = new HashSet<>(catalog.searchPath());
    catalog.relations().forEach(relation -> known.add(relation.name().schema()));
    return known;
  }

  /** Which partition a row lies in tells the range of the value that it was split on. */
  private boolean isSplitOnMask(Relation child) {
    for (QualifiedName parentName : child.parents()) {
      Relation parent = byKey.get(key(parentName.schema(), parentName.name()));
      if (parent != null) {
        List<String> bounds = new ArrayList<>(child.checks());
        bounds.removeAll(parent.checks());
        if (child.partition() && parent.partitionKey() != null) {
          bounds.add(parent.partitionKey());
        }
        if (!maskedColumns(parentName).isEmpty()
            && bounds.stream()
                .anyMatch(
                    text ->
                        maskedColumns(parentName).stream().anyMatch(Mentions.in(text, engine)))) {
          return true;
        }
      }
    }
    return false;
  }

  /** A full-text table searches all its columns at once, and may take them from another table. */
  private boolean isUnsafeVirtualTable(Relation table) {
    if (table.kind() != Relation.Kind.VIRTUAL_TABLE) {
      return false;
    }
    Predicate<String> mentioned =
        Mentions.in(Objects.requireNonNullElse(table.definition(), ""), engine);
    return !engine.isSelfContained(table)
        || catalog.relations().stream()
            .filter(other -> mentioned.test(other.name().name()))
            .anyMatch(
                other ->
                    !isOpen(other)
                        || !maskedColumns(other.name()).isEmpty()
                        || (other.kind() != Relation.Kind.TABLE
                            && !other.name().equals(table.name())));
  }

  private QualifiedName key(String schema, String name) {
    return new QualifiedName(tableKey(schema), tableKey(name));
  }

  /** The form in which names of schemas, tables and table aliases compare. */
  public String tableKey(String name) {
    return catalog.caseSensitiveTables() ? name : Identifier.asciiLower(name);
  }

  public Catalog catalog() {
    return catalog;
  }

  public @Nullable Relation find(String schema, String name) {
    return byKey.get(key(schema, name));
  }

  /** The relation that the engine takes a name for, open or not. */
  public @Nullable Relation find(List<Token> name, List<String> searchPath) {
    String last = name.get(name.size() - 1).text();
    if (name.size() > 1) {
      boolean thisDatabase =
          name.size() == 2 || (name.size() == 3 && name.get(0).text().equals(catalog.database()));
      return thisDatabase ? find(name.get(name.size() - 2).text(), last) : null;
    }
    for (String schema : searchPath) {
      Relation found = find(schema, last);
      if (found != null || (schema.equals(engine.builtInSchema()) && engine.mayBeShipped(last))) {
        return found;
      }
    }
    return null;
  }

  /** Whether the policy lets a query name this relation. A view must also pass on its body. */
  public boolean isOpen(Relation relation) {
    return !closed.contains(relation.name());
  }

  /** Whether a query may name this type, whose labels and fields it can then learn. */
  public boolean isOpen(Extensions.UserType type) {
    return isOpenSchema(type.name().schema())
        || catalog.searchPath().contains(type.name().schema())
        || catalog.relations().stream()
            .filter(this::isOpen)
            .flatMap(relation -> relation.columns().stream())
            .anyMatch(column -> UserTypes.element(column.type()).equals(type.printedName()));
  }

  boolean isOpenSchema(String schema) {
    return openSchemas.test(schema);
  }

  /** A table with its partitions, children and parents. */
  public Set<QualifiedName> sharingRows(QualifiedName table) {
    return inheritance.withAncestors(inheritance.withDescendants(List.of(table)));
  }

  /** The masked columns of a table. */
  public Set<String> maskedColumns(QualifiedName table) {
    return maskedColumns.getOrDefault(table, Set.of());
  }

  /** The mask of a table's column. */
  public @Nullable Mask mask(ColumnName column) {
    return masks.get(column);
  }

  /**
   * The mask of a view's column whose data is clear.
   *
   * @param inputs the columns that it is made from
   */
  public @Nullable Mask viewMask(Relation view, Column column, Set<ColumnName> inputs) {
    // The classifier has already judged that name, or the owner has overruled it.
    boolean judged =
        inputs.stream()
            .anyMatch(
                input ->
                    input.name().equalsIgnoreCase(column.name())
                        || Rules.first(rules.unmask(), input) != null);
    return MaskSpread.ownMask(rules, engine, view, column, !judged);
  }

  /** Whether {@code unmask} names exactly this column. */
  public boolean unmasks(ColumnName column) {
    return Rules.names(rules.unmask(), column) && !masksByRule(column);
  }

  public boolean masksByRule(ColumnName column) {
    return Rules.first(rules.mask(), column) != null;
  }

  /** The entries of {@code mask} and {@code lookup} that match a column. */
  public Set<String> rulesFor(ColumnName column) {
    return rules.masking(column);
  }

  /** Whether {@code lookup} names exactly this column. */
  public boolean looksUp(ColumnName column) {
    return Rules.names(rules.lookup(), column);
  }
}
