package dev.sqlveil.guard.analysis;

import dev.sqlveil.guard.engine.Engine;
import dev.sqlveil.guard.engine.Identifier;
import dev.sqlveil.guard.syntax.Expr;
import dev.sqlveil.guard.syntax.Limits;
import dev.sqlveil.guard.syntax.Query;
import dev.sqlveil.guard.syntax.Span;
import dev.sqlveil.guard.syntax.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One SELECT: its clauses in the order in which they depend on each other, and its items. */
final class Selects {
  private final Pass pass;

  Selects(Pass pass) {
    this.pass = pass;
  }

  Result select(Query.Select select, Scope outer, Span at) {
    Block block = new Block(select);
    List<Consumer<Scope>> filters = new ArrayList<>(0);
    Scope scope =
        outer.inner(pass.sources.clause(select.from(), outer, Tables.NONE, filters), block);
    block.scope =
        pass.has(Engine.Trait.ALIASES_IN_SELECT_LIST)
            ? scope.seeing(Scope.Aliases.FALLBACK)
            : scope;

    block.afterGrouping = true;
    List<Value> rests = new ArrayList<>(0);
    for (Query.Item item : select.items()) {
      if (Stars.isStar(item.expr())) {
        Stream.ofNullable(new Stars(pass, block, item).expand()).forEach(rests::add);
      } else if (spreads(item.expr()) && item.alias() == null && !scope.tables().shape().masked()) {
        rests.add(pass.expressions.value(item.expr(), scope));
      } else {
        block.outputs.add(item(item, block));
      }
      if (block.outputs.size() > Limits.COLUMNS) {
        break;
      }
    }
    Result result =
        pass.queries.checkWidth(
            new Result(block.outputs, rests.isEmpty() ? null : Value.anyOf(rests), block), at);
    block.outputs.forEach(Output::value);
    select.windows().forEach(window -> pass.windows.named(window.name(), block, at));

    block.afterGrouping = false;
    Scope filter =
        pass.has(Engine.Trait.ALIASES_IN_WHERE) ? scope.seeing(Scope.Aliases.FALLBACK) : scope;
    filters.forEach(deferred -> deferred.accept(filter));
    if (select.where() != null) {
      pass.expressions.operand(select.where(), filter.deciding("WHERE"));
    }
    pass.keys.groupBy(block, result);

    block.afterGrouping = true;
    pass.keys.distinct(block, result);
    filterGroups(select.having(), block, "HAVING");
    filterGroups(select.qualify(), block, "QUALIFY");
    return result;
  }

  private void filterGroups(@Nullable Expr condition, Block block, String clause) {
    if (condition != null) {
      pass.expressions.operand(
          condition,
          pass.keys.scope(block).porous(pass.has(Engine.Trait.POROUS_CLAUSES)).deciding(clause));
    }
  }

  private boolean spreads(Expr item) {
    return item.bare() instanceof Expr.Call call && pass.engine.spreadsStructs(Calls.name(call));
  }

  private Output item(Query.Item item, Block block) {
    Expr expr = item.expr();
    Output.Naming naming =
        item.alias() != null
            ? Output.Naming.ALIAS
            : expr.bare() instanceof Expr.Name ? Output.Naming.COLUMN : Output.Naming.LABEL;
    String name =
        item.alias() != null
            ? item.alias().text()
            : expr.bare() instanceof Expr.Name bare
                ? columnLabel(bare, block)
                : pass.engine.label(expr, pass.tokens);
    Item site = new Item(expr, block, naming, pass.engine.identifier(name));
    if (naming == Output.Naming.LABEL && pass.has(Engine.Trait.LABELS_FROM_TEXT)) {
      pass.rewrite.labelIfChanged(expr.span(), site::alias);
    }
    Token column = pass.engine.columnIn(expr);
    site.output.column = column == null ? null : pass.identifier(column);
    return site.output;
  }

  private String columnLabel(Expr.Name column, Block block) {
    Identifier typed = pass.identifier(column.last());
    if (pass.has(Engine.Trait.LABELS_AS_TYPED) || !pass.has(Engine.Trait.LABELS_FROM_TEXT)) {
      return typed.text();
    }
    pass.spend(block.scope.tables().shape().fields().size() / 4, column.span());
    return block.scope.tables().shape().fields().stream()
        .map(Field::name)
        .filter(typed::surely)
        .findFirst()
        .orElse(typed)
        .text();
  }

  /** One expression in the select list. */
  private final class Item implements Output.Site {
    final Output output;
    private final Expr expr;
    private final Block block;

    Item(Expr expr, Block block, Output.Naming naming, Identifier name) {
      this.expr = expr;
      this.block = block;
      this.output = new Output(name, naming, expr.span(), this, this::evaluate);
    }

    private Value evaluate() {
      Output enclosing = block.currentItem;
      Span enclosingCall = block.setReturningCall;
      block.currentItem = output;
      block.setReturningCall = null;
      int edits = pass.rewrite.mark();
      Value value = pass.expressions.shown(expr, block.scope);
      boolean untouchedName = expr.bare() instanceof Expr.Name && pass.rewrite.mark() == edits;
      if (spreads(expr)) {
        // Within another call it stays one column, or the engine refuses it.
        pass.rewrite.surround(expr.span(), "coalesce(", ")");
        label(this::alias);
      }
      Span setReturningCall = block.setReturningCall;
      block.currentItem = enclosing;
      block.setReturningCall = enclosingCall;

      if (value.blinded && setReturningCall != null) {
        // The engine folds `NULL || generate_series(..)` to one NULL, and rows would be lost.
        pass.masking.refuse(
            value, setReturningCall, Calls.SET_RETURNING, "Move the function to FROM.", false);
      } else if (value.blinded && !untouchedName) {
        // The NULL must raise no error of its own, as it would in json_object_agg.
        blind();
        return value.blind();
      } else if (value.secret && output.naming == Output.Naming.LABEL) {
        label(this::alias);
      }
      return value;
    }

    String alias() {
      return output.name.text().isEmpty() ? "" : pass.quote(output.name.text());
    }

    @Override
    public void blind() {
      pass.masking.blind(expr.span());
      if (output.naming != Output.Naming.ALIAS) {
        pass.rewrite.label(expr.span(), this::alias);
      }
    }

    @Override
    public void label(Supplier<String> alias) {
      if (output.naming == Output.Naming.LABEL) {
        pass.rewrite.label(expr.span(), alias);
      }
    }
  }

  /**
   * In SQLite's {@code SELECT name, max(email)}, the name comes from the row with the greatest
   * email.
   */
  void checkBareColumns(Block block) {
    Span extreme = block.blindedExtreme;
    block.blindedExtreme = null;
    if (extreme == null || !pass.has(Engine.Trait.BARE_COLUMNS_FOLLOW_EXTREMES)) {
      return;
    }
    pass.spend((long) block.bareUses.size() * block.groupKeys.size(), extreme);
    for (Block.BareUse use : block.bareUses) {
      Value value = use.value();
      boolean constant =
          (use.item() != null
                  && (block.groupedItems.contains(use.item()) || use.item().value().blinded))
              || block.groupKeys.contains(value)
              || (value.row != null && value.row.isIdentifiedBy(block.groupKeys));
      if (!constant) {
        pass.masking.refuse(
            block.blindedExtremeValue,
            extreme,
            "min or max beside a bare column",
            "Put the other columns in GROUP BY or in an aggregate.",
            false);
        return;
      }
    }
  }
}
