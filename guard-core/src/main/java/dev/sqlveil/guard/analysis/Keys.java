package dev.sqlveil.guard.analysis;

import dev.sqlveil.guard.engine.Engine;
import dev.sqlveil.guard.engine.Identifier;
import dev.sqlveil.guard.syntax.Code;
import dev.sqlveil.guard.syntax.Expr;
import dev.sqlveil.guard.syntax.Query;
import dev.sqlveil.guard.syntax.Refusal;
import dev.sqlveil.guard.syntax.Span;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** GROUP BY, DISTINCT and ORDER BY, whose keys may be positions and aliases. */
final class Keys {
  private static final Set<String> TRANSPARENT_FUNCTIONS =
      Set.of("likely", "unlikely", "likelihood");

  private final Pass pass;

  /**
   * One key.
   *
   * @param output the select item that it stands for, if it is a position or an alias
   * @param plain whether every group is told apart by it
   */
  private record Key(Span span, Value value, @Nullable Output output, boolean plain) {}

  Keys(Pass pass) {
    this.pass = pass;
  }

  /** The scope of the expressions in these clauses. */
  Scope scope(Block block) {
    return block.scope.seeing(
        pass.has(Engine.Trait.ALIASES_IN_EXPRESSIONS)
            ? Scope.Aliases.ALONGSIDE
            : Scope.Aliases.UNSEEN);
  }

  void groupBy(Block block, Result result) {
    if (block.select.groupBy().isEmpty()) {
      return;
    }
    List<Key> keys = new ArrayList<>();
    if (block.select.groupsByAll()) {
      addUnaggregated(block, keys);
    } else {
      block
          .select
          .groupBy()
          .forEach(expr -> addGroupKeys(expr, !block.select.rollup(), block, result, keys));
    }
    keys.stream().filter(Key::plain).forEach(key -> block.groupKeys.add(key.value()));
    for (Key key : keys) {
      if (key.plain() && pass.has(Engine.Trait.BARE_COLUMNS_FOLLOW_EXTREMES)) {
        pass.spend(block.outputs.size(), key.span());
        block.outputs.stream()
            .filter(output -> output == key.output() || pass.tokens.same(output.span, key.span()))
            .forEach(block.groupedItems::add);
      }
      if (!tellApart(key, block.groupKeys, block, "GROUP BY")) {
        continue;
      }
      // The table's key already decides the groups. A column that was grouped must be selected in
      // the same words.
      if (key.output() == null && key.value().secret) {
        pass.masking.blind(key.span());
        keepNullTests(key.span(), block);
      }
      block.outputs.stream()
          .filter(output -> output.value() == key.value())
          .forEach(pass.masking::blind);
    }
    if (keys.stream().anyMatch(key -> !key.plain())) {
      // A subtotal's row keeps some columns of a table and loses others.
      block.outputs.forEach(output -> output.set(output.value().onRow(null)));
    }
  }

  /** A later {@code IS NULL} on a grouped column must find the same words among the keys. */
  private void keepNullTests(Span key, Block block) {
    for (Expr expr : block.select.groupBy()) {
      if (expr instanceof Expr.Name name && name.span().equals(key) && isInputName(name, block)) {
        String column = pass.quote(name.parts());
        pass.rewrite.surround(key, "", ", (" + column + " IS NULL), (" + column + " IS NOT NULL)");
      }
    }
  }

  private boolean isInputName(Expr.Name name, Block block) {
    return name.parts().size() > 1 || isInputColumn(name, block);
  }

  /** GROUP BY ALL takes each item that uses a column outside an aggregate. */
  private static void addUnaggregated(Block block, List<Key> keys) {
    Set<@Nullable Output> unaggregated = new HashSet<>();
    block.bareUses.forEach(use -> unaggregated.add(use.item()));
    for (Output output : block.outputs) {
      if (unaggregated.contains(output)
          || output.naming == Output.Naming.STAR
          || output.naming == Output.Naming.GUESS) {
        keys.add(new Key(output.span, output.value(), output, true));
      }
    }
  }

  private void addGroupKeys(Expr expr, boolean plain, Block block, Result result, List<Key> keys) {
    Expr bare = expr.bare();
    if (bare instanceof Expr.Tuple tuple) {
      tuple.items().forEach(item -> addGroupKeys(item, plain, block, result, keys));
    } else if (bare instanceof Expr.Operation sets
        && sets.shape() == Expr.Operation.Shape.GROUPING_SET) {
      sets.operands().forEach(item -> addGroupKeys(item, false, block, result, keys));
    } else {
      List<Output> outputs = isInputColumn(bare, block) ? List.of() : outputs(bare, result, false);
      boolean exact = outputs.size() == 1 && result.rest() == null && !mayBePosition(bare);
      outputs.forEach(
          output -> keys.add(new Key(bare.span(), output.value(), output, plain && exact)));
      if (outputs.isEmpty() || mayBePosition(bare)) {
        keys.add(new Key(bare.span(), pass.expressions.value(bare, scope(block)), null, plain));
      }
    }
  }

  /** In GROUP BY, a column in FROM comes before a select alias. */
  private boolean isInputColumn(Expr expr, Block block) {
    if (!(expr instanceof Expr.Name name) || name.parts().size() > 1) {
      return false;
    }
    Identifier wanted = pass.identifier(name.last());
    Shape columns = block.scope.tables().shape();
    pass.spend(columns.fields().size(), expr.span());
    long matches = columns.fields().stream().filter(field -> field.name().maybe(wanted)).count();
    // Of several, MySQL takes the one in the select list.
    return matches > 1 ? !pass.has(Engine.Trait.ALIASES_IN_SELECT_LIST) : matches == 1;
  }

  void distinct(Block block, Result result) {
    Scope deciding = scope(block).deciding("DISTINCT ON");
    for (Expr expr : block.select.distinctOn()) {
      sortBy(expr, result, deciding, false);
    }
    if (block.select.distinct() && result.masked()) {
      List<Value> values = result.values();
      for (Output output : result.outputs()) {
        if (tellApart(
            new Key(output.span, output.value(), output, true), values, block, "DISTINCT")) {
          pass.masking.blind(output);
        }
      }
    }
  }

  /** Judges a key by which rows are told apart. Returns true if it must run blinded. */
  private boolean tellApart(Key key, List<Value> plainKeys, Block block, String clause) {
    Value value = key.value();
    if (pass.masking.compare(value)) {
      if (key.output() != null) {
        key.output().pinned = true;
      }
      return false;
    }
    pass.spend(plainKeys.size(), key.span());
    if (!pass.inView() && key.plain() && value.row != null && value.row.isIdentifiedBy(plainKeys)) {
      pass.masking.touch(value);
      return true;
    }
    if (key.output() != null) {
      // As it would be under `lookup`, so that the hint offers that only where it is enough.
      key.output().pinned = true;
    }
    pass.masking.refuse(
        value,
        key.span(),
        clause,
        rewrite(value, key.plain(), block, clause),
        value.isBareSecret());
    return false;
  }

  private String rewrite(Value value, boolean plain, Block block, String clause) {
    String place = clause.equals("DISTINCT") ? "the select list" : clause;
    for (List<String> key : plain && value.row != null ? value.row.keys : List.<List<String>>of()) {
      List<String> names =
          key.stream()
              .flatMap(column -> nameOf(Objects.requireNonNull(value.row), column, block).stream())
              .toList();
      if (names.size() == key.size()) {
        return "Add "
            + Refusal.quote(String.join(", ", names))
            + " to "
            + place
            + ", to get a row for each record.";
      }
    }
    return !plain || value.row == null || value.row.keys.isEmpty()
        ? "Take the masked column out of "
            + place
            + ", and use one that is not masked, such as an id."
        : "Put the primary key of its table in "
            + place
            + " beside it, or leave the masked column out.";
  }

  private Optional<String> nameOf(Row row, String column, Block block) {
    return block.scope.tables().sources().stream()
        .flatMap(
            source ->
                source.shape().fields().stream()
                    .filter(field -> field.value().isColumnOf(row, column))
                    .map(
                        field ->
                            (source.name() == null ? "" : pass.spelling(source.name().text()) + ".")
                                + pass.spelling(field.name().text())))
        .findFirst();
  }

  void orderBy(Query query, Result result, Scope outer) {
    if (query.orderBy().isEmpty()) {
      return;
    }
    Block block = result.block();
    // After a set operation, SQLite matches a key against the items of every arm.
    Value anyOutput = block != null ? Value.CONSTANT : result.blend().value();
    Scope scope =
        block != null
            ? scope(block).porous(query.body() instanceof Query.Nested)
            : outer.inner(Tables.of(Source.unnamed(new Shape(List.of(), anyOutput))), null);
    for (Expr key : query.orderBy()) {
      boolean settled = sortBy(key, result, scope.deciding("ORDER BY"), block == null);
      if (!settled && anyOutput.masked()) {
        pass.masking.refuse(
            anyOutput,
            key.span(),
            "ORDER BY",
            "Order by the position or the name of a column that is not masked.",
            false);
      }
    }
  }

  /** Judges a key by which rows are sorted. Returns true if it surely stands for an output. */
  private boolean sortBy(Expr key, Result result, Scope scope, boolean combined) {
    Expr bare = key.bare();
    if (bare instanceof Expr.Star all && all.qualifier().isEmpty()) {
      result.outputs().forEach(output -> pass.masking.consume(output.value(), all.span(), scope));
      return true;
    }
    if (combined
        && bare instanceof Expr.Operation collate
        && collate.shape() == Expr.Operation.Shape.COLLATE) {
      bare = collate.operands().get(0).bare();
    }
    List<Output> outputs = outputs(bare, result, combined);
    for (Output output : outputs) {
      pass.masking.consume(output.value(), bare.span(), scope);
    }
    if (combined && outputs.isEmpty() && bare instanceof Expr.Name) {
      return false;
    }
    if (outputs.isEmpty() || mayBePosition(bare)) {
      pass.expressions.operand(bare, scope);
    }
    return outputs.size() == 1 || !combined;
  }

  /** The select items that a key may stand for; none if it is an expression of its own. */
  private List<Output> outputs(Expr key, Result result, boolean combined) {
    List<Output> outputs = result.outputs();
    pass.spend(outputs.size(), key.span());
    int position = position(key);
    if (position >= 0 && result.rest() == null) {
      if (position == 0 || position > outputs.size()) {
        throw pass.refusal(
            Code.UNKNOWN_COLUMN,
            key.span(),
            "The select list has no item " + position + ".",
            "Use a position from 1 to " + outputs.size() + ".");
      }
      return List.of(outputs.get(position - 1));
    }
    if (position >= 0 || mayBePosition(key)) {
      return outputs;
    }
    if (!(key instanceof Expr.Name name) || (name.parts().size() > 1 && !combined)) {
      return List.of();
    }
    Identifier wanted = pass.identifier(name.last());
    boolean columnsCount = combined || !pass.has(Engine.Trait.ALIASES_IN_FILTERS);
    List<Output> named =
        outputs.stream()
            .filter(
                output ->
                    (columnsCount || output.naming != Output.Naming.COLUMN)
                        && output.name.maybe(wanted))
            .toList();
    if (named.stream()
        .noneMatch(
            output ->
                output.name.surely(wanted) && (combined || output.naming != Output.Naming.GUESS))) {
      return List.of();
    }
    if (name.parts().size() > 1) {
      return result.masked() ? List.of() : outputs;
    }
    Block block = result.block();
    if (block == null
        || named.stream().anyMatch(output -> output.naming == Output.Naming.LABEL)
        || (named.stream().noneMatch(output -> output.value().masked())
            && block.scope.tables().shape().fields().stream()
                .anyMatch(field -> field.name().maybe(wanted) && field.value().masked()))) {
      return settle(name, named, result);
    }
    return named;
  }

  /**
   * Where the engine might match a name with another item than the guard did, it is given the
   * position.
   */
  private List<Output> settle(Expr.Name name, List<Output> named, Result result) {
    if (!pass.footprint.readsMasked) {
      return named;
    }
    // SQLite goes on to the later arms if the name does not settle it in the first.
    boolean later =
        pass.has(Engine.Trait.ALIASES_IN_FILTERS)
            && named.get(0).naming != Output.Naming.ALIAS
            && result.outputs().stream()
                .filter(output -> !named.contains(output))
                .flatMap(output -> output.laterAliases.stream())
                .anyMatch(pass.identifier(name.last())::maybe);
    if (named.size() > 1 || later || result.rest() != null) {
      throw pass.refusal(
          Code.AMBIGUOUS_COLUMN,
          name.span(),
          "Column " + pass.quoted(name.span()) + " is ambiguous.",
          "Use its position in the select list.");
    }
    String position = String.valueOf(result.outputs().indexOf(named.get(0)) + 1);
    pass.rewrite.replace(name.span(), () -> position);
    return named;
  }

  /** The number that a key is, or -1. */
  private int position(Expr key) {
    if (!(key instanceof Expr.Literal literal) || literal.kind() != Expr.Literal.Kind.NUMBER) {
      return -1;
    }
    String digits = pass.tokens.text(key.span());
    return digits.length() < 6 && digits.chars().allMatch(Character::isDigit)
        ? Integer.parseInt(digits)
        : -1;
  }

  /**
   * Engines fold {@code +2}, {@code 2 COLLATE x} and {@code likely(2)} to a position, and MariaDB's
   * driver writes a parameter's value into the text.
   */
  private boolean mayBePosition(Expr key) {
    boolean neverPosition =
        key instanceof Expr.Literal literal
            && (literal.kind() == Expr.Literal.Kind.NULL
                || literal.kind() == Expr.Literal.Kind.STRING);
    return !neverPosition && position(key) < 0 && isConstant(key);
  }

  private static boolean isConstant(Expr expr) {
    Expr bare = expr.bare();
    if (bare instanceof Expr.Operation operation) {
      return operation.operands().stream().allMatch(Keys::isConstant);
    } else if (bare instanceof Expr.Equality equality) {
      return isConstant(equality.left()) && equality.others().stream().allMatch(Keys::isConstant);
    } else if (bare instanceof Expr.NullTest test) {
      return isConstant(test.operand());
    } else if (bare instanceof Expr.Call call) {
      return TRANSPARENT_FUNCTIONS.contains(Calls.name(call))
          && call.arguments().stream().allMatch(Keys::isConstant);
    }
    return bare instanceof Expr.Literal || bare instanceof Expr.Parameter;
  }
}
