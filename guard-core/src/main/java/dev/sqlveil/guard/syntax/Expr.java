package dev.sqlveil.guard.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An expression. The tree keeps only what the rules need: which names are used, and the few uses
 * that masking treats apart. Everything else is an {@link Operation}.
 */
public sealed interface Expr {
  Span span();

  /** This expression without the parentheses around it. */
  default Expr bare() {
    Expr inner = this;
    while (inner instanceof Parens parens) {
      inner = parens.inner();
    }
    return inner;
  }

  /** A constant. */
  record Literal(Span span, Kind kind) implements Expr {
    /** What the constant is. */
    public enum Kind {
      NULL,
      STRING,
      NUMBER,
      OTHER
    }
  }

  /** A bound value; {@code index} counts the caller's parameters from 0. */
  record Parameter(Span span, int index) implements Expr {}

  /** A column, an alias or a whole row. */
  record Name(Span span, List<Token> parts) implements Expr {
    public Token last() {
      return parts.get(parts.size() - 1);
    }
  }

  /** {@code *} or {@code t.*}. In GROUP BY and ORDER BY, it stands for {@code ALL}. */
  record Star(Span span, List<Token> qualifier, List<Name> excluded) implements Expr {
    Star(Span span, List<Token> qualifier) {
      this(span, qualifier, List.of());
    }
  }

  /** {@code lambda x: x + 1}, or the part of a list comprehension that sees its variables. */
  record Lambda(Span span, List<Token> parameters, List<Expr> body) implements Expr {}

  /** {@code (x)}. */
  record Parens(Span span, Expr inner) implements Expr {}

  /** {@code (a, b)}. */
  record Tuple(Span span, List<Expr> items) implements Expr {}

  /** {@code x IS [NOT] NULL}. */
  record NullTest(Span span, Expr operand) implements Expr {}

  /** {@code x = y}, {@code x <> y} or {@code x [NOT] IN (y, z)}. */
  record Equality(Span span, Expr left, List<Expr> others, List<String> operators)
      implements Expr {}

  /** {@code x IN (query)} or {@code x op ANY (query)}. */
  record InQuery(Span span, Expr left, Query query, boolean equality, List<String> operators)
      implements Expr {}

  /** Anything that computes a value from its operands. A chain of operators is one node. */
  record Operation(Span span, Shape shape, List<Expr> operands, List<String> operators)
      implements Expr {
    /** Matters for the name of the result, and where the operands must stay bare columns. */
    public enum Shape {
      PLAIN,
      CASE,
      /** The ELSE value is the last operand. */
      CASE_WITH_ELSE,
      ARRAY,
      ROW,
      COLLATE,
      SUBSCRIPT,
      PATH,
      FULL_TEXT,
      /** ROLLUP, CUBE or GROUPING SETS. */
      GROUPING_SET
    }
  }

  /**
   * A function call.
   *
   * @param modifiers the expressions of FILTER and ORDER BY
   * @param types those named among the arguments
   * @param columns those that a table function declares
   */
  record Call(
      Span span,
      List<Token> name,
      boolean distinct,
      List<Expr> arguments,
      List<Expr> modifiers,
      @Nullable Window window,
      List<TypeName> types,
      List<Token> columns)
      implements Expr {}

  /** A cast, or a literal with its type before it. */
  record Cast(Span span, Expr operand, TypeName type) implements Expr {}

  /** {@code (x).field}, or {@code (x).*} when the field is null. */
  record FieldOf(Span span, Expr operand, @Nullable Token field) implements Expr {}

  /** A query used as a value. */
  record Subquery(Span span, Form form, Query query) implements Expr {
    /** How the rows become a value. */
    public enum Form {
      SCALAR,
      EXISTS,
      ARRAY
    }
  }

  /**
   * A type. Of a name in several words, such as {@code double precision}, only the first is kept.
   */
  record TypeName(Span span, List<Token> name) {
    public Token last() {
      return name.get(name.size() - 1);
    }
  }

  /** The content of OVER; {@code others} holds the expressions of ORDER BY and of the frame. */
  record Window(
      Span span,
      @Nullable Token base,
      List<Expr> partitionBy,
      boolean ordered,
      List<Expr> others) {}
}
