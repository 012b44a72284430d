package dev.sqlveil.guard.analysis;

import dev.sqlveil.guard.engine.Engine;
import dev.sqlveil.guard.engine.FunctionList;
import dev.sqlveil.guard.syntax.Code;
import dev.sqlveil.guard.syntax.Expr;
import dev.sqlveil.guard.syntax.Refusal;
import dev.sqlveil.guard.syntax.Span;
import dev.sqlveil.guard.syntax.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Works out the value of an expression, and passes each use of masked data to {@link Masking}. */
final class Expressions {
  private static final Value NUMBER = Value.CONSTANT.withType("numeric");
  private static final Pattern ANONYMOUS_FIELD = Pattern.compile("f\\d+");

  private final Pass pass;

  Expressions(Pass pass) {
    this.pass = pass;
  }

  /** The value of something that the engine computes on, or decides rows with. */
  Value operand(Expr expr, Scope scope) {
    return pass.masking.consume(value(expr, scope), expr.bare().span(), scope);
  }

  Blend operands(List<Expr> exprs, Scope scope) {
    Blend blend = new Blend();
    for (Expr expr : exprs) {
      blend.add(operand(expr, scope));
    }
    return blend;
  }

  /** The value of an expression. It may be secret, and the caller must then decide its fate. */
  Value value(Expr expr, Scope scope) {
    pass.descend(expr.span());
    Value value = dispatch(expr.bare(), scope);
    pass.ascend();
    return value;
  }

  /** As {@link #value}, for an expression that is only shown or cast. */
  Value shown(Expr expr, Scope scope) {
    pass.calls.onlyShown = expr.bare();
    return value(expr, scope);
  }

  private Value dispatch(Expr expr, Scope scope) {
    if (expr instanceof Expr.Name name) {
      return pass.names.column(name, scope);
    } else if (expr instanceof Expr.Literal literal) {
      return literal.kind() == Expr.Literal.Kind.NUMBER ? NUMBER : Value.CONSTANT;
    } else if (expr instanceof Expr.Parameter) {
      return Value.CONSTANT;
    } else if (expr instanceof Expr.Equality equality) {
      return pass.comparisons.equality(equality, scope);
    } else if (expr instanceof Expr.Operation operation) {
      return operation(operation, scope);
    } else if (expr instanceof Expr.Call call) {
      return pass.calls.value(call, scope);
    } else if (expr instanceof Expr.NullTest test) {
      return nullness(test.operand(), test.span(), scope);
    } else if (expr instanceof Expr.Cast cast) {
      Value operand =
          pass.masking.consume(shown(cast.operand(), scope), cast.operand().bare().span(), scope);
      return pass.conversions.to(cast.type(), new Blend().add(operand)).value();
    } else if (expr instanceof Expr.Subquery subquery) {
      return subquery(subquery, scope);
    } else if (expr instanceof Expr.InQuery membership) {
      return pass.comparisons.membership(membership, scope);
    } else if (expr instanceof Expr.Tuple tuple) {
      return operands(tuple.items(), scope).maybeRecord().value();
    } else if (expr instanceof Expr.FieldOf selection) {
      return field(selection, scope);
    } else if (expr instanceof Expr.Star star) {
      return wholeRow(star, scope);
    } else if (expr instanceof Expr.Lambda lambda) {
      return pass.paths.lambda(lambda, scope);
    }
    throw new IllegalStateException("No rule for " + expr.getClass().getSimpleName());
  }

  private Value wholeRow(Expr.Star star, Scope scope) {
    if (pass.has(Engine.Trait.STRUCT_FIELDS)) {
      // The engine would repeat the expression for each column.
      throw pass.refusal(
          Code.UNSUPPORTED_SYNTAX,
          star.span(),
          "A `*` within an expression is not supported.",
          "Name the columns, or write the table's name for its whole row.");
    }
    return pass.names.wholeRow(pass.names.source(star, scope), star.span());
  }

  /** Whether a masked value is NULL is not a secret. */
  Value nullness(Expr operand, Span test, Scope scope) {
    Value value = value(operand, scope);
    if (value.secret) {
      pass.masking.touch(value);
      pass.masking.fence(test);
    }
    return value.nullness();
  }

  private Value operation(Expr.Operation operation, Scope scope) {
    List<Expr> operands = operation.operands();
    return switch (operation.shape()) {
      // The engine wants a bare column on the left of `->`, so the whole is blinded.
      case PATH ->
          new Blend()
              .add(pass.masking.consume(value(operands.get(0), scope), operation.span(), scope))
              .value();
      case FULL_TEXT -> operands(operands, scope.deciding("MATCH")).varying().value();
      case ROW -> operands(operands, scope).maybeRecord().value();
      default -> {
        List<Value> values = new ArrayList<>(operands.size());
        for (Expr operand : operands) {
          values.add(operand(operand, scope));
        }
        boolean binary = operation.shape() == Expr.Operation.Shape.PLAIN;
        yield pass.conversions
            .apply(
                operation.operators(),
                binary ? values : List.of(),
                Blend.of(values),
                operation.span())
            .value();
      }
    };
  }

  private Value subquery(Expr.Subquery subquery, Scope scope) {
    Result result = pass.queries.query(subquery.query(), scope);
    if (subquery.form() == Expr.Subquery.Form.EXISTS) {
      return new Blend().varying().value();
    }
    if (subquery.form() == Expr.Subquery.Form.SCALAR
        && result.outputs().size() == 1
        && result.rest() == null) {
      return result.outputs().get(0).value().onRow(null);
    }
    Blend blend = new Blend().varying();
    result.outputs().forEach(output -> blend.add(pass.masking.consume(output, scope, false)));
    return (result.rest() == null ? blend : blend.add(result.rest())).value();
  }

  private Value field(Expr.FieldOf selection, Scope scope) {
    Value record = value(selection.operand(), scope);
    Token name = selection.field();
    boolean mayBeCall = pass.has(Engine.Trait.WHOLE_ROWS);
    if (name != null && mayBeCall && pass.analyzer.callables.isForbidden(name)) {
      // `(x).f` calls f(x) when x has no such field.
      return pass.calls.forbidden(List.of(name), selection.span());
    }
    if (name != null && record.fields != null) {
      List<Value> found =
          record.fields.stream()
              .filter(field -> field.name().surely(pass.identifier(name)))
              .map(Field::value)
              .toList();
      if (!found.isEmpty()) {
        return fieldOf(record, Value.anyOf(found));
      }
    }
    FunctionList.Entry function =
        name == null || !mayBeCall ? null : pass.analyzer.callables.find(List.of(name));
    if (name != null && mayBeCall && function == null && !isKnownField(name.text())) {
      throw pass.refusal(
          Code.UNKNOWN_COLUMN,
          selection.span(),
          "There is no field " + Refusal.quote(name.text()) + " here.",
          "Check the name of the field.");
    }
    if (name != null && mayBeCall) {
      pass.footprint.functions.add(name.text());
    }
    // Should it be a call after all, it may return a set or aggregate.
    Scope use =
        function != null && function.kind() == FunctionList.Kind.SET
            ? scope.deciding(Calls.SET_RETURNING)
            : scope;
    Blend result =
        new Blend()
            .add(pass.masking.consume(record, selection.operand().bare().span(), use))
            .varying()
            .maybeRecord();
    return (name != null && mayBeCall
            ? pass.conversions.byFieldName(name, selection.span(), result)
            : result)
        .value();
  }

  /** A record that came through a CTE or view may belong to any mention of its table. */
  static Value fieldOf(Value record, Value field) {
    return field.row == record.row ? field : field.onRow(null);
  }

  private boolean isKnownField(String name) {
    Relations relations = pass.analyzer.relations;
    return relations == null
        || pass.inView()
        || ANONYMOUS_FIELD.matcher(name).matches()
        || pass.engine.functions().hasResultColumn(name)
        || pass.analyzer.types.hasAttribute(name)
        || relations.access.catalog().relations().stream()
            .filter(relations.access::isOpen)
            .anyMatch(
                relation ->
                    relation.columns().stream().anyMatch(column -> column.name().equals(name)));
  }
}
