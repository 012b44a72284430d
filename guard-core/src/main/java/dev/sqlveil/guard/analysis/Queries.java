package dev.sqlveil.guard.analysis;

import dev.sqlveil.guard.engine.Engine;
import dev.sqlveil.guard.syntax.Code;
import dev.sqlveil.guard.syntax.Expr;
import dev.sqlveil.guard.syntax.Limits;
import dev.sqlveil.guard.syntax.Query;
import dev.sqlveil.guard.syntax.Refusal;
import dev.sqlveil.guard.syntax.Span;
import dev.sqlveil.guard.syntax.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Whole queries, VALUES and set operations. */
final class Queries {
  private final Pass pass;

  Queries(Pass pass) {
    this.pass = pass;
  }

  Result query(Query query, Scope outer) {
    pass.descend(query.span());
    Scope scope = query.with().isEmpty() ? outer : pass.ctes.declare(query, outer);
    Result result = body(query.body(), scope, query.span());
    pass.keys.orderBy(query, result, scope);
    if (!query.limits().isEmpty()) {
      Scope limit = scope.inner(Tables.NONE, null).deciding("LIMIT");
      query.limits().forEach(expr -> pass.expressions.operand(expr, limit));
    }
    if (result.block() != null) {
      pass.selects.checkBareColumns(result.block());
    }
    pass.ascend();
    return result;
  }

  private Result body(Query.Body body, Scope scope, Span at) {
    if (body instanceof Query.Select select) {
      return pass.selects.select(select, scope, at);
    } else if (body instanceof Query.Nested nested) {
      return query(nested.query(), scope);
    } else if (body instanceof Query.Values values) {
      return values(values, scope.inner(Tables.NONE, null), at);
    }
    return setOperation((Query.SetOperation) body, scope, at);
  }

  /** The engine converts the cells of a column to one type, so no secret passes through. */
  private Result values(Query.Values values, Scope scope, Span at) {
    List<Expr> first = values.rows().get(0);
    List<Blend> columns = first.stream().map(cell -> new Blend().varying()).toList();
    boolean spreads = false;
    for (List<Expr> row : values.rows()) {
      spreads |= row.stream().anyMatch(Stars::isStar);
      if (row.size() != first.size() && !spreads) {
        throw pass.refusal(
            Code.SYNTAX_ERROR,
            row.get(0).span(),
            "The rows of VALUES differ in length.",
            "Give each row the same number of values.");
      }
      for (int i = 0; i < row.size(); i++) {
        Value value = pass.expressions.operand(row.get(i), scope);
        if (value.blinded && !(row.get(i).bare() instanceof Expr.Name)) {
          pass.masking.blind(row.get(i).span());
        }
        columns.get(Math.min(i, first.size() - 1)).add(value);
      }
    }

    List<Output> outputs = new ArrayList<>();
    for (Blend column : columns) {
      Expr cell = first.get(outputs.size());
      outputs.add(
          new Output(
              pass.engine.identifier(pass.engine.valuesColumn(outputs.size(), cell, pass.tokens)),
              pass.engine.namesValuesAfter(cell) ? Output.Naming.GUESS : Output.Naming.STAR,
              cell.span(),
              new Arms(List.of()),
              column::value));
    }
    return checkWidth(new Result(outputs, spreads ? Value.UNKNOWN : null, null), at);
  }

  private Result setOperation(Query.SetOperation operation, Scope scope, Span at) {
    List<Result> arms = new ArrayList<>();
    for (Query.Body arm : operation.arms()) {
      Result result = body(arm, scope, at);
      if (result.block() != null) {
        pass.selects.checkBareColumns(result.block());
      }
      if (arms.isEmpty()) {
        pass.ctes.noteFirstArm(operation, result);
      }
      arms.add(result);
    }
    Result first = arms.get(0);
    if (operation.byName() != null && !pass.inView() && arms.stream().anyMatch(Result::masked)) {
      throw pass.refusal(
          Code.UNSUPPORTED_SYNTAX,
          operation.byName(),
          "BY NAME cannot combine masked columns.",
          "List the same columns on each side, and remove BY NAME.");
    }
    if (operation.byName() != null || arms.stream().anyMatch(arm -> arm.rest() != null)) {
      return ofUnknownWidth(arms, at);
    }
    if (arms.stream().anyMatch(arm -> arm.outputs().size() != first.outputs().size())) {
      throw pass.refusal(
          Code.SYNTAX_ERROR,
          at,
          "The sides of a set operation differ in their number of columns.",
          "Select the same number of columns on each side.");
    }
    List<Output> outputs = new ArrayList<>();
    for (Output head : first.outputs()) {
      List<Output> column = arms.stream().map(arm -> arm.outputs().get(outputs.size())).toList();
      compare(
          column.subList(0, operation.comparedArms()),
          operation.comparedArms() == arms.size() && at.equals(pass.statement));
      Value value = combine(column);
      Output output = new Output(head.name, head.naming, head.span, new Arms(column), () -> value);
      output.column = head.column;
      output.laterAliases =
          column.stream()
              .skip(1)
              .filter(arm -> arm.naming == Output.Naming.ALIAS)
              .map(arm -> arm.name)
              .toList();
      outputs.add(output);
    }
    return new Result(outputs, null, null);
  }

  /** Columns pair up by position, and a position is not known past a {@code *} of unknown width. */
  private Result ofUnknownWidth(List<Result> arms, Span at) {
    Value all =
        Blend.of(arms.stream().map(arm -> arm.blend().value()).toList()).maybeRecord().value();
    List<Output> outputs =
        arms.get(0).outputs().stream()
            .map(head -> new Output(head.name, head.naming, head.span, head.site, () -> all))
            .toList();
    if (all.masked() && !pass.inView()) {
      throw unknownWidth(at);
    }
    return new Result(outputs, all, null);
  }

  /** Masks are applied by position, so a result that holds one must have a known width. */
  Result checkWidth(Result result, Span at) {
    if (result.outputs().size() > Limits.COLUMNS) {
      throw Limits.exceeded(pass.tokens.offset(at), "columns", Limits.COLUMNS);
    }
    if (result.rest() != null && !pass.inView() && result.masked()) {
      throw unknownWidth(at);
    }
    return result;
  }

  private Refusal unknownWidth(Span at) {
    return pass.refusal(
        Code.UNSUPPORTED_SYNTAX,
        at,
        "A `*` of unknown width stands beside masked columns.",
        "List the columns in place of `*`.");
  }

  /** Judges the arms whose rows are compared; {@code last} if nothing else is done to them. */
  private void compare(List<Output> arms, boolean last) {
    List<Value> values = arms.stream().map(Output::value).toList();
    if (values.stream().noneMatch(Value::masked)) {
      return;
    }
    Optional<Value> alike = Value.alike(values);
    for (Output arm : arms) {
      if (alike.isPresent() && alike.get().lookup) {
        arm.pinned = pass.masking.compare(arm.value());
      } else if (arm.value().masked()) {
        pass.masking.refuse(
            arm.value(),
            arm.span,
            "a set operation",
            "Use UNION ALL, or combine the ids and join the masked columns afterwards.",
            alike.isPresent() && last);
      }
    }
  }

  /** The engine converts differing types, and an error in doing so would quote the value. */
  private Value combine(List<Output> arms) {
    Optional<Value> alike = Value.alike(arms.stream().map(Output::value).toList());
    if (alike.isPresent()) {
      return alike.get();
    }
    arms.forEach(pass.masking::blind);
    return Blend.of(arms.stream().map(Output::value).toList()).varying().value();
  }

  /** A column that is made of the same column of each arm. */
  private final class Arms implements Output.Site {
    private final List<Output> arms;

    Arms(List<Output> arms) {
      this.arms = arms;
    }

    @Override
    public void blind() {
      arms.forEach(pass.masking::blind);
    }

    @Override
    public void label(Supplier<String> alias) {
      arms.stream().limit(1).forEach(first -> first.site.label(alias));
    }
  }

  /** The columns of a subquery in FROM or WITH, as the outer query sees them. */
  Shape shape(Result result) {
    List<String> labels = new ArrayList<>();
    for (Output output : result.outputs()) {
      String label = output.name.text();
      if (output.naming == Output.Naming.LABEL) {
        label =
            output.column != null
                ? output.column.text()
                : pass.engine.nestedLabel(label, labels.size());
        // The label is the guard's reading. Where a mask depends on it, the engine is told so.
        String alias = pass.quote(label);
        output.site.label(() -> pass.footprint.readsMasked ? alias : "");
        output.name = pass.engine.identifier(label);
      }
      labels.add(label);
    }
    if (pass.has(Engine.Trait.EQUAL_NAMES_SHIFT) && result.masked()) {
      for (Output output : result.outputs()) {
        if (output.naming == Output.Naming.GUESS) {
          throw unnamed(output.span);
        }
      }
    }
    List<Field> fields = new ArrayList<>();
    for (String name : pass.engine.nestedNames(labels)) {
      Output output = result.outputs().get(fields.size());
      // A view's body is not rewritten, so a label in it stays a guess.
      boolean guess =
          output.naming == Output.Naming.GUESS
              || !pass.engine.keepsAlias(name)
              || (output.naming == Output.Naming.LABEL && pass.inView());
      fields.add(new Field(pass.engine.identifier(name), output.value(), false, !guess));
    }
    return new Shape(fields, result.rest());
  }

  private Refusal unnamed(Span at) {
    return pass.refusal(
        Code.UNSUPPORTED_SYNTAX,
        at,
        "Beside masked columns, every column of a subquery must have a known name.",
        "List the columns, and give each an alias.");
  }

  /** A shape under a list of column aliases. */
  Shape renamed(Shape shape, List<Token> names, Span at) {
    if (names.isEmpty()) {
      return shape;
    }
    List<Field> visible = shape.visible();
    if (pass.has(Engine.Trait.EQUAL_NAMES_SHIFT)
        && names.size() < visible.size()
        && shape.masked()) {
      throw unnamed(at);
    }
    List<Field> fields = new ArrayList<>();
    for (String name : pass.engine.nestedNames(names.stream().map(Token::text).toList())) {
      if (shape.rest() == null && fields.size() == visible.size()) {
        throw pass.refusal(
            Code.UNKNOWN_COLUMN,
            at,
            "There are more column aliases than columns.",
            "Give at most " + visible.size() + ".");
      }
      // Past a stretch of unknown width, an alias could stand for any column.
      fields.add(
          Field.of(
              pass.engine.identifier(name),
              shape.rest() == null
                  ? visible.get(fields.size()).value()
                  : new Blend().add(shape.wholeRow()).value()));
    }
    if (shape.rest() == null) {
      visible.stream().skip(names.size()).forEach(fields::add);
      shape.fields().stream().filter(Field::hidden).forEach(fields::add);
      return new Shape(fields, null);
    }
    if (shape.masked() && !pass.inView()) {
      throw unknownWidth(at);
    }
    return new Shape(fields, shape.wholeRow());
  }
}
