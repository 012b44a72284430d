package dev.sqlveil.guard.analysis;

import dev.sqlveil.guard.engine.Engine;
import dev.sqlveil.guard.engine.FunctionList;
import dev.sqlveil.guard.syntax.Expr;
import dev.sqlveil.guard.syntax.From;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Functions in FROM. Their arguments decide the rows, so outside a view they are never masked. */
final class TableFunctions {
  private final Pass pass;
  private final Scope lateral;
  private final List<Consumer<Scope>> filters;
  private final List<Field> fields = new ArrayList<>();
  private @Nullable Value rest;

  TableFunctions(Pass pass, Scope lateral, List<Consumer<Scope>> filters) {
    this.pass = pass;
    this.lateral = lateral;
    this.filters = filters;
  }

  Source source(From.Functions entry) {
    From.Alias alias = entry.alias();
    Expr.Call first = entry.calls().get(0);
    Blend all = new Blend().varying();
    for (Expr.Call call : entry.calls()) {
      Value value = value(call);
      all.add(value);
      boolean namedByAlias =
          entry.calls().size() == 1
              && alias.name() != null
              && !(entry.ordinality() && pass.has(Engine.Trait.SEPARATE_TABLE_FUNCTIONS));
      addColumns(
          call,
          value,
          namedByAlias
              ? Objects.requireNonNull(alias.name()).text()
              : pass.has(Engine.Trait.WHOLE_ROWS)
                  ? pass.engine.label(call, pass.tokens)
                  : Calls.name(call));
    }
    if (!alias.types().isEmpty()) {
      alias.types().forEach(type -> pass.conversions.to(type, all));
      fields.clear();
      rest = null;
      alias.columns().forEach(name -> add(name.text(), all.value()));
    }
    if (entry.ordinality()) {
      add("ordinality", new Blend().varying().value());
    }
    pass.engine
        .tableFunctionColumns()
        .forEach(
            name -> fields.add(new Field(pass.engine.identifier(name), all.value(), true, false)));
    return pass.sources.aliased(
        alias,
        first.name().get(first.name().size() - 1),
        null,
        new Shape(fields, rest).mentionedAgain(),
        Source.Origin.FUNCTION,
        first.span());
  }

  private Value value(Expr.Call call) {
    if (pass.has(Engine.Trait.SEPARATE_TABLE_FUNCTIONS)) {
      // In DuckDB's FROM, `histogram(t, c)` is not the aggregate: it reads the table t.
      FunctionList.Entry function = pass.calls.function(call);
      if (function == null || function.kind() != FunctionList.Kind.SET) {
        rest = pass.calls.forbidden(Calls.name(call), call.span(), "Name a table in FROM.");
        return rest;
      }
    }

    // In a view the result may carry masked data, so it is needed at once.
    if (!pass.has(Engine.Trait.ALIASES_IN_FILTERS) || pass.inView()) {
      return value(call, lateral).onRow(null);
    }
    // SQLite's arguments see the tables to their right, and the select aliases.
    filters.add(scope -> value(call, scope));
    return new Blend().varying().value();
  }

  private Value value(Expr.Call call, Scope scope) {
    return pass.calls.value(
        call, scope.porous(pass.has(Engine.Trait.POROUS_CLAUSES)).deciding("a table function"));
  }

  private void addColumns(Expr.Call call, Value value, String defaultName) {
    FunctionList.Entry function = pass.calls.function(call);
    boolean unnest = Calls.name(call).equals("unnest");
    if (pass.has(Engine.Trait.SEPARATE_TABLE_FUNCTIONS)
        && function != null
        && function.columns().size() == 1) {
      // Its versions differ on whether the one column takes the alias as its name.
      fields.add(new Field(pass.engine.identifier(defaultName), value, false, false));
      fields.add(new Field(pass.engine.identifier(function.columns().get(0)), value, true, false));
    } else if (!call.columns().isEmpty()) {
      call.columns().forEach(name -> add(name.text(), value));
    } else if (function != null && !function.columns().isEmpty()) {
      function.columns().forEach(name -> add(name, value));
    } else if (function == null || (value.maybeRecord && (unnest || function.anyColumns()))) {
      rest = rest == null ? value : Value.anyOf(List.of(rest, value));
    } else if (unnest && call.arguments().size() > 1) {
      call.arguments().forEach(argument -> add("unnest", value));
    } else {
      add(defaultName, value);
    }
  }

  private void add(String name, Value value) {
    fields.add(Field.of(pass.engine.identifier(name), value));
  }
}
