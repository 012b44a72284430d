package dev.sqlveil.guard.analysis;

import dev.sqlveil.guard.access.TypeFamily;
import dev.sqlveil.guard.syntax.Expr;
import dev.sqlveil.guard.syntax.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Equality, the one thing that the engine may compute on a {@code lookup} column. */
final class Comparisons {
  final List<Analysis.ComparedParameter> parameters = new ArrayList<>();
  private final Pass pass;

  /** One side of a comparison; the expression is null for a column of a subquery. */
  private record Side(@Nullable Expr expr, Value value) {}

  Comparisons(Pass pass) {
    this.pass = pass;
  }

  Value equality(Expr.Equality equality, Scope scope) {
    Side left = side(equality.left(), scope);
    List<Side> sides = new ArrayList<>(List.of(left));
    boolean comparable = true;
    for (Expr other : equality.others()) {
      Side right = side(other, scope);
      sides.add(right);
      comparable = comparable && isComparable(left, right);
    }
    boolean lookup = comparable && lookUp(sides, equality.span());
    List<Value> values = new ArrayList<>(sides.size());
    for (Side side : sides) {
      values.add(lookup ? side.value().nullness() : consume(side, scope, comparable));
    }
    if (lookup) {
      sides.subList(1, sides.size()).forEach(right -> noteParameter(left, right));
    }
    return pass.conversions
        .apply(equality.operators(), values, Blend.of(values), equality.span())
        .value();
  }

  Value membership(Expr.InQuery membership, Scope scope) {
    List<Expr> items =
        membership.left().bare() instanceof Expr.Tuple tuple
            ? tuple.items()
            : List.of(membership.left());
    List<Side> lefts = items.stream().map(item -> side(item, scope)).toList();
    Result result = pass.queries.query(membership.query(), scope);
    List<Side> rights = result.values().stream().map(value -> new Side(null, value)).toList();
    boolean comparable =
        membership.equality()
            && result.rest() == null
            && lefts.size() == rights.size()
            && IntStream.range(0, lefts.size())
                .allMatch(
                    i ->
                        isComparable(lefts.get(i), rights.get(i))
                            || (!lefts.get(i).value().masked() && !rights.get(i).value().masked()));
    Blend blend = new Blend().varying();
    if (comparable && lookUp(Tables.concat(lefts, rights), membership.span())) {
      for (int i = 0; i < lefts.size(); i++) {
        noteParameter(lefts.get(i), rights.get(i));
        blend.add(lefts.get(i).value().nullness()).add(rights.get(i).value().nullness());
      }
    } else {
      lefts.forEach(left -> blend.add(consume(left, scope, comparable)));
      result
          .outputs()
          .forEach(output -> blend.add(pass.masking.consume(output, scope, comparable)));
    }
    return pass.conversions
        .apply(
            membership.operators(),
            List.of(),
            result.rest() == null ? blend : blend.add(result.rest()),
            membership.span())
        .value();
  }

  /** Whether two masked columns could be compared, were both listed under {@code lookup}. */
  static boolean areComparable(Value one, Value other) {
    return one.isBareSecret()
        && other.isBareSecret()
        && family(one) == family(other)
        && (family(one) != TypeFamily.OTHER
            || (Objects.equals(one.type, other.type) && !one.maybeRecord));
  }

  private Side side(Expr expr, Scope scope) {
    return new Side(expr.bare(), pass.expressions.value(expr, scope));
  }

  private Value consume(Side side, Scope scope, boolean lookupWouldDo) {
    return pass.masking.consume(
        side.value(), Objects.requireNonNull(side.expr()).span(), scope, lookupWouldDo);
  }

  /** Allows the comparison if it has masked sides and all of them are lookup columns. */
  private boolean lookUp(List<Side> sides, Span span) {
    List<Value> masked = new ArrayList<>(0);
    for (Side side : sides) {
      if (side.value().masked()) {
        masked.add(side.value());
      }
    }
    if (masked.isEmpty() || !masked.stream().allMatch(value -> value.lookup)) {
      return false;
    }
    masked.forEach(pass.masking::compare);
    pass.masking.fence(span);
    return true;
  }

  private boolean isComparable(Side one, Side other) {
    return areComparable(one.value(), other.value())
        || fits(one.value(), other.expr())
        || fits(other.value(), one.expr());
  }

  /** MySQL compares text with a number by its leading digits, which would tell them. */
  private boolean fits(Value column, @Nullable Expr constant) {
    if (!column.isBareSecret() || column.maybeRecord) {
      return false;
    }
    if (constant instanceof Expr.Cast cast) {
      String type = pass.tokens.text(cast.type().span());
      boolean sameType =
          family(column) == TypeFamily.OTHER
              ? type.equalsIgnoreCase(column.type)
              : TypeFamily.of(type) == family(column);
      return sameType
          && (cast.operand() instanceof Expr.Literal || cast.operand() instanceof Expr.Parameter);
    }
    if (constant instanceof Expr.Literal literal) {
      Expr.Literal.Kind wanted =
          family(column) == TypeFamily.NUMBER ? Expr.Literal.Kind.NUMBER : Expr.Literal.Kind.STRING;
      return literal.kind() == wanted || literal.kind() == Expr.Literal.Kind.NULL;
    }
    return constant instanceof Expr.Parameter;
  }

  private void noteParameter(Side one, Side other) {
    for (Side[] pair : new Side[][] {{one, other}, {other, one}}) {
      if (pair[0].expr() instanceof Expr.Parameter parameter && pair[1].value().lookup) {
        parameters.add(
            new Analysis.ComparedParameter(
                parameter.index(), pass.tokens.offset(parameter.span()), family(pair[1].value())));
      }
    }
  }

  private static TypeFamily family(Value column) {
    return TypeFamily.of(Objects.requireNonNullElse(column.type, ""));
  }
}
