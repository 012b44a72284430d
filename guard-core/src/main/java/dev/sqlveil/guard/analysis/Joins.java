package dev.sqlveil.guard.analysis;

import dev.sqlveil.guard.access.TypeFamily;
import dev.sqlveil.guard.engine.Engine;
import dev.sqlveil.guard.engine.Identifier;
import dev.sqlveil.guard.syntax.Code;
import dev.sqlveil.guard.syntax.Expr;
import dev.sqlveil.guard.syntax.From;
import dev.sqlveil.guard.syntax.Refusal;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Join conditions, and the columns that USING and NATURAL merge. */
final class Joins {
  private final Pass pass;

  /** A column of each side, and the one that they become. */
  private record Merge(Field left, Field right, Field merged) {}

  Joins(Pass pass) {
    this.pass = pass;
  }

  Tables chain(From.Joins joins, Scope outer, Tables preceding, List<Consumer<Scope>> filters) {
    Tables left = pass.sources.entry(joins.first(), outer, preceding, filters);
    boolean lateral = hasLateral(joins.first());
    boolean grouped = joins.first() instanceof From.Group && left.shape().masked();
    boolean swapped = hasSwap(joins.first());
    for (From.Join join : joins.steps()) {
      Tables right = pass.sources.entry(join.right(), outer, preceding.and(left), filters);
      lateral |= hasLateral(join.right());
      grouped |= join.right() instanceof From.Group && right.shape().masked();
      if (lateral
          && join.preserved() == From.Side.RIGHT
          && pass.has(Engine.Trait.RIGHT_JOIN_SWAPS)) {
        throw pass.refusal(
            Code.UNSUPPORTED_SYNTAX,
            join.span(),
            "A RIGHT JOIN cannot stand beside LATERAL or JSON_TABLE.",
            "Swap the sides, and write LEFT JOIN.");
      }
      if (grouped && merges(join) && pass.has(Engine.Trait.ALIASES_IN_FILTERS)) {
        // SQLite renames equal names within the parentheses.
        throw pass.refusal(
            Code.UNSUPPORTED_SYNTAX,
            join.span(),
            "USING and NATURAL cannot join parentheses that hold masked columns.",
            "Write the join with ON.");
      }
      swapped |= hasSwap(join.right());
      Tables both = merges(join) ? merge(join, left, right) : left.and(right);
      if (swapped && merges(join)) {
        both = both.inUnknownOrder();
      }
      swapped |= swaps(join);
      left = join.filtersOnly() ? left : both;
      Expr condition = join.on();
      if (condition != null) {
        Consumer<Scope> check =
            scope ->
                pass.expressions.operand(
                    condition,
                    scope
                        .porous(pass.has(Engine.Trait.POROUS_CLAUSES))
                        .deciding("a join condition"));
        if (pass.has(Engine.Trait.ALIASES_IN_FILTERS)) {
          filters.add(check);
        } else {

          check.accept(
              (pass.has(Engine.Trait.ALWAYS_LATERAL) ? outer.inner(preceding, null) : outer)
                  .inner(both, null));
        }
      }
    }
    return left;
  }

  private static boolean merges(From.Join join) {
    return join.natural() || !join.using().isEmpty();
  }

  private boolean swaps(From.Join join) {
    return join.preserved() == From.Side.RIGHT
        && !merges(join)
        && pass.has(Engine.Trait.MERGING_SHOWS_SWAPS);
  }

  private boolean hasSwap(From entry) {
    return holds(
        entry,
        part -> part instanceof From.Joins joins && joins.steps().stream().anyMatch(this::swaps));
  }

  private boolean hasLateral(From entry) {
    return holds(
        entry,
        part ->
            part instanceof From.Functions
                || (part instanceof From.Derived derived && derived.lateral()));
  }

  /** Looks through parentheses and joins, but not into subqueries. */
  private boolean holds(From entry, Predicate<From> wanted) {
    pass.spend(1, pass.statement);
    if (wanted.test(entry)) {
      return true;
    }
    if (entry instanceof From.Group group) {
      return group.items().stream().anyMatch(item -> holds(item, wanted));
    }
    return entry instanceof From.Joins joins
        && (holds(joins.first(), wanted)
            || joins.steps().stream().anyMatch(join -> holds(join.right(), wanted)));
  }

  private Tables merge(From.Join join, Tables left, Tables right) {
    List<Field> lefts = left.shape().fields();
    List<Field> rights = right.shape().fields();
    pass.spend(
        (long) (lefts.size() + join.using().size()) * (rights.size() + join.using().size()),
        join.span());
    List<Merge> merges = new ArrayList<>();
    Tables.Merging merging = Tables.Merging.KNOWN_ORDER;
    for (Identifier name :
        join.natural()
            ? commonNames(join, left.shape(), right.shape())
            : join.using().stream().map(pass::identifier).toList()) {
      Field one = column(name, left.shape(), join);
      Field other = column(name, right.shape(), join);
      if (pass.has(Engine.Trait.USING_PREFERS_MERGED)
          && (hasSeveral(lefts, name) || hasSeveral(rights, name))) {
        merging = Tables.Merging.UNKNOWN_ORDER;
      }
      merges.add(
          new Merge(
              one, other, Field.of(one.name(), mergedValue(join, one.value(), other.value()))));
    }
    pass.conversions.apply(List.of("="), List.of(), new Blend(), join.span());
    Tables joined = left.joined(right, order(join, lefts, rights, merges), merging);
    return join.usingAlias() == null
        ? joined
        : joined.alsoNamed(
            new Source(
                pass.identifier(join.usingAlias()),
                null,
                new Shape(merges.stream().map(Merge::merged).toList(), null),
                Source.Origin.QUERY));
  }

  private static boolean hasSeveral(List<Field> fields, Identifier name) {
    return fields.stream().filter(field -> field.name().maybe(name)).count() > 1;
  }

  private List<Identifier> commonNames(From.Join join, Shape left, Shape right) {
    refuseUnseenMatches(join, left, right);
    refuseUnseenMatches(join, right, left);
    return left.visible().stream()
        .map(Field::name)
        .filter(name -> right.visible().stream().anyMatch(field -> field.name().surely(name)))
        .collect(
            Collectors.toMap(
                Identifier::key, name -> name, (first, second) -> first, LinkedHashMap::new))
        .values()
        .stream()
        .toList();
  }

  /** NATURAL may also compare a masked column with one whose name the guard is not sure of. */
  private void refuseUnseenMatches(From.Join join, Shape own, Shape other) {
    for (Field field : own.fields()) {
      boolean unseen =
          field.value().masked()
              && field.certain()
              && (other.rest() != null
                  || other.fields().stream()
                      .anyMatch(
                          partner ->
                              partner.name().maybe(field.name())
                                  ? field.hidden()
                                      || partner.hidden()
                                      || !partner.name().surely(field.name())
                                  : !partner.certain() && !partner.hidden()));
      if (unseen || (field.value().masked() && !field.certain() && !field.hidden())) {
        pass.masking.refuse(
            field.value(), join.span(), "a NATURAL join", "Write the join with ON.", false);
      }
    }
  }

  /** The column of one side that a join compares. Of several, SQLite takes the first. */
  private Field column(Identifier name, Shape side, From.Join join) {
    List<Field> matches = side.fields().stream().filter(field -> field.name().maybe(name)).toList();
    if (matches.size() > 1) {
      matches.stream()
          .filter(field -> field.value().masked())
          .forEach(
              field -> pass.masking.refuse(field.value(), join.span(), "a join condition", false));
    }
    if (!matches.isEmpty()) {
      return matches.get(0);
    }
    if (side.rest() == null) {
      throw pass.refusal(
          Code.UNKNOWN_COLUMN,
          join.span(),
          "USING names " + Refusal.quote(name.text()) + ", which one side of the join lacks.",
          "Write the join with ON.");
    }
    return Field.of(name, side.rest());
  }

  private Value mergedValue(From.Join join, Value left, Value right) {
    List<Value> both = List.of(left, right);
    if (left.masked() || right.masked()) {
      Optional<Value> alike = Value.alike(both);
      boolean comparable =
          Comparisons.areComparable(left, right)
              && (alike.isPresent() || join.preserved() != From.Side.BOTH);
      if (comparable && left.lookup && right.lookup) {
        both.forEach(pass.masking::compare);
      } else {
        pass.masking.refuse(Blend.of(both).value(), join.span(), "a join condition", comparable);
      }
      // It equals both, so it is as secret as either.
      return alike.orElse(
          comparable
              ? (join.preserved() == From.Side.RIGHT ? right : left)
              : Blend.of(both).varying().value());
    }
    return switch (join.preserved()) {
      // Equal numbers are one value, so it may stand for the side whose row it identifies.
      case NEITHER ->
          isNumber(left) && isNumber(right) && right.identifiesRow() && !left.identifiesRow()
              ? right
              : left;
      case LEFT -> left;
      case RIGHT -> right;
      case BOTH -> Blend.of(both).varying().value();
    };
  }

  private static boolean isNumber(Value column) {
    return column.type != null && TypeFamily.of(column.type) == TypeFamily.NUMBER;
  }

  private List<Field> order(
      From.Join join, List<Field> lefts, List<Field> rights, List<Merge> merges) {
    IdentityHashMap<Field, Field> mergedOf = new IdentityHashMap<>();
    merges.forEach(
        merge -> {
          mergedOf.put(merge.left(), merge.merged());
          mergedOf.put(merge.right(), merge.merged());
        });
    UnaryOperator<List<Field>> unmerged =
        fields -> fields.stream().filter(field -> !mergedOf.containsKey(field)).toList();
    boolean swapped =
        pass.engine.mergedColumns() == Engine.MergedColumns.FIRST_AS_DECLARED
            && join.preserved() == From.Side.RIGHT;
    List<Field> first = swapped ? rights : lefts;
    List<Field> second = swapped ? lefts : rights;
    List<Field> fields = new ArrayList<>();
    switch (pass.engine.mergedColumns()) {
      case FIRST_AS_LISTED -> merges.forEach(merge -> fields.add(merge.merged()));
      case FIRST_AS_DECLARED ->
          first.stream().filter(mergedOf::containsKey).map(mergedOf::get).forEach(fields::add);
      case IN_PLACE -> first.forEach(field -> fields.add(mergedOf.getOrDefault(field, field)));
    }
    if (pass.engine.mergedColumns() != Engine.MergedColumns.IN_PLACE) {
      fields.addAll(unmerged.apply(first));
    }
    fields.addAll(unmerged.apply(second));
    return fields;
  }
}
