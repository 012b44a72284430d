package dev.sqlveil.guard.access;

import dev.sqlveil.guard.engine.Engine;
import dev.sqlveil.redaction.Category;
import dev.sqlveil.redaction.Classification;
import dev.sqlveil.redaction.ColumnClassifier;
import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.Column;
import dev.sqlveil.schema.ForeignKey;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Works out the masked columns of tables: those that a rule or the classifier names, and their
 * copies.
 */
final class MaskSpread {

  /**
   * A way for values to reach another column.
   *
   * @param sameValues whether they arrive unchanged
   * @param rulesOnly whether a guess by the classifier is too weak to follow it
   */
  private record Flow(ColumnName to, String reason, boolean sameValues, boolean rulesOnly) {}

  private final Rules rules;
  private final Map<QualifiedName, Relation> tables = new LinkedHashMap<>();
  private final Map<ColumnName, List<Flow>> flows = new HashMap<>();
  private final Map<ColumnName, Mask> masks = new HashMap<>();
  private final Inheritance inheritance;

  private MaskSpread(Catalog catalog, Rules rules, Inheritance inheritance) {
    this.rules = rules;
    this.inheritance = inheritance;
    catalog.relations().stream()
        .filter(relation -> !relation.isView())
        .forEach(table -> tables.put(table.name(), table));
  }

  static Map<ColumnName, Mask> of(
      Catalog catalog, Rules rules, Engine engine, Inheritance inheritance, List<Mask> carried) {
    MaskSpread spread = new MaskSpread(catalog, rules, inheritance);
    List<Mask> seeds = new ArrayList<>();
    for (Relation table : spread.tables.values()) {
      spread.addFlows(table, engine);
      for (Column column : table.columns()) {
        // A partition's columns get their masks from its parent.
        Mask own = ownMask(rules, engine, table, column, !table.partition());
        if (own != null) {
          seeds.add(own);
        }
      }
    }
    seeds.addAll(carried);
    spread.follow(seeds.stream().filter(Mask::byRule).toList());
    spread.follow(seeds);
    spread.followLookups(seeds);
    return spread.masks;
  }

  /** The mask that a column has by its own name, or by that of a field within it. */
  static @Nullable Mask ownMask(
      Rules rules, Engine engine, Relation relation, Column column, boolean classify) {
    ColumnName name = new ColumnName(relation.name(), column.name());
    Rules.Rule lookup = Rules.first(rules.lookup(), name);
    Rules.Rule rule = lookup != null ? lookup : Rules.first(rules.mask(), name);
    if (rule != null) {
      return new Mask(
          name,
          "the policy lists " + rule.text() + " under " + (lookup != null ? "lookup" : "mask"),
          rules.masking(name),
          lookup != null);
    }
    List<Engine.NestedField> fields = engine.nestedFields(column.name(), column.type());
    for (Engine.NestedField field : fields) {
      Rules.Rule nested = Rules.first(rules.mask(), new ColumnName(relation.name(), field.name()));
      if (nested != null) {
        return new Mask(
            name,
            "the policy lists " + nested.text() + " under mask",
            Set.of(nested.text()),
            false);
      }
    }
    if (!classify
        || !rules.autoMask()
        || relation.system()
        || Rules.first(rules.unmask(), name) != null) {
      return null;
    }
    return ColumnClassifier.defaults()
        .classify(
            relation.name().name(),
            column.name(),
            column.type(),
            () -> relation.columns().stream().map(Column::name).iterator())
        .filter(found -> !isKeyOfPerson(found.category(), relation, column))
        .map(Classification::reason)
        .or(() -> fields.stream().flatMap(field -> reasonFor(relation, field).stream()).findFirst())
        .map(reason -> new Mask(name, reason, Set.of(), false))
        .orElse(null);
  }

  private static Optional<String> reasonFor(Relation relation, Engine.NestedField field) {
    ColumnClassifier classifier = ColumnClassifier.defaults();
    String table = relation.name().name();
    return classifier
        .classify(field.parent(), field.name(), field.type())
        .or(() -> classifier.classify(table, field.name(), field.type()))
        .or(() -> classifier.classify(table, field.parent() + "_" + field.name(), field.type()))
        .map(found -> "it has the field " + field.name() + ": " + found.reason());
  }

  /** {@code created_by} holds no name if it refers to {@code users.id}, which joins need clear. */
  private static boolean isKeyOfPerson(Category guess, Relation relation, Column column) {
    return (guess == Category.PERSON_NAME || guess == Category.USERNAME)
        && relation.foreignKeys().stream()
            .filter(key -> key.columns().equals(List.of(column.name())))
            .flatMap(key -> key.targetColumns().stream())
            .anyMatch(target -> target.equalsIgnoreCase("id") || target.equalsIgnoreCase("uuid"));
  }

  private void addFlows(Relation table, Engine engine) {
    for (QualifiedName parentName : table.parents()) {
      Relation parent = tables.get(parentName);
      for (Column column : parent == null ? List.<Column>of() : parent.columns()) {
        link(
            new ColumnName(parentName, column.name()),
            new ColumnName(table.name(), column.name()),
            "it shares rows with a masked column",
            false);
      }
    }
    for (ForeignKey key : table.foreignKeys()) {
      for (int i = 0; i < Math.min(key.columns().size(), key.targetColumns().size()); i++) {
        String name = key.columns().get(i);
        // A guess about `orders.patient_id` must not mask `patients.id`, and with it every join.
        boolean number =
            table.columns().stream()
                .anyMatch(
                    column ->
                        column.name().equals(name)
                            && TypeFamily.of(column.type()) == TypeFamily.NUMBER);
        link(
            new ColumnName(key.target(), key.targetColumns().get(i)),
            new ColumnName(table.name(), name),
            "a foreign key ties it to a masked column",
            number);
      }
    }
    for (Column generated : table.columns()) {
      if (generated.generatedBy() != null) {
        Predicate<String> mentioned = Mentions.in(generated.generatedBy(), engine);
        Flow flow =
            new Flow(
                new ColumnName(table.name(), generated.name()),
                "it is generated from a masked column",
                false,
                false);
        table.columns().stream()
            .map(Column::name)
            .filter(mentioned)
            .forEach(input -> add(new ColumnName(table.name(), input), flow));
      }
    }
  }

  private void link(
      ColumnName parent, ColumnName child, String reason, boolean upwardsByRulesOnly) {
    add(parent, new Flow(child, reason, true, false));
    add(child, new Flow(parent, reason, true, upwardsByRulesOnly));
  }

  private void add(ColumnName from, Flow flow) {
    flows.computeIfAbsent(from, unused -> new ArrayList<>()).add(flow);
  }

  private void follow(List<Mask> seeds) {
    Deque<Mask> pending = new ArrayDeque<>(seeds);
    while (!pending.isEmpty()) {
      Mask mask = pending.remove();
      Mask known = masks.get(mask.column());
      if (known != null
          ? known.rules().containsAll(mask.rules())
          : !mask.byRule() && isUnmasked(mask.column())) {
        continue;
      }
      masks.put(mask.column(), known == null ? mask : known.alsoBy(mask.rules()));
      for (Flow flow : flows.getOrDefault(mask.column(), List.of())) {
        if (mask.byRule() || !flow.rulesOnly()) {
          pending.add(new Mask(flow.to(), flow.reason(), mask.rules(), false));
        }
      }
    }
  }

  private boolean isUnmasked(ColumnName column) {
    return !rules.unmask().isEmpty()
        && inheritance.withAncestors(List.of(column.relation())).stream()
            .anyMatch(
                table -> Rules.first(rules.unmask(), new ColumnName(table, column.name())) != null);
  }

  // Equal values can be confirmed through either column, so the owner's trade covers both.
  private void followLookups(List<Mask> seeds) {
    Deque<ColumnName> pending =
        new ArrayDeque<>(seeds.stream().filter(Mask::lookup).map(Mask::column).toList());
    Set<ColumnName> seen = new HashSet<>(pending);
    while (!pending.isEmpty()) {
      ColumnName column = pending.remove();
      masks.computeIfPresent(
          column, (name, mask) -> new Mask(name, mask.reason(), mask.rules(), true));
      flows.getOrDefault(column, List.of()).stream()
          .filter(Flow::sameValues)
          .map(Flow::to)
          .filter(seen::add)
          .forEach(pending::add);
    }
  }
}
