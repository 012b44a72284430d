package dev.sqlveil.guard.syntax;

import dev.sqlveil.guard.syntax.Expr.Operation.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses operators by precedence climbing over the engine's own table. */
final class ExpressionParser {
  private static final String OPERATOR_CHARACTERS = "+-*/<>=~!@#%^&|`?";
  private static final Set<String> QUANTIFIERS = Set.of("ANY", "SOME", "ALL");

  private final Parser parser;
  private final Cursor in;

  ExpressionParser(Parser parser, Cursor in) {
    this.parser = parser;
    this.in = in;
  }

  Expr expression() {
    return above(0);
  }

  /** An expression whose operators all bind tighter than a precedence. */
  Expr above(int floor) {
    int start = in.index();
    int levels = 1;
    in.descend();
    Expr left = prefixed();
    Expr.@Nullable Operation chain = null;
    for (Operator operator = peekOperator();
        operator != null && operator.precedence() > floor;
        operator = peekOperator()) {
      Expr applied = apply(operator, left, start);
      if (applied instanceof Expr.Operation link && link.shape() == Shape.PLAIN) {
        if (chain != null) {
          // A long chain of ANDs or additions stays one node, and so costs no depth.
          chain.operands().addAll(link.operands().subList(1, link.operands().size()));
          link.operators().removeAll(chain.operators());
          chain.operators().addAll(link.operators());
        }
        Expr.Operation whole = chain != null ? chain : link;
        chain =
            new Expr.Operation(in.since(start), Shape.PLAIN, whole.operands(), whole.operators());
        left = chain;
      } else {
        chain = null;
        left = applied;
        if (peekOperator() != null) {
          in.descend();
          levels++;
        }
      }
    }
    in.ascend(levels);
    return left;
  }

  private Expr prefixed() {
    int start = in.index();
    Token first = in.peek();
    if ((first.is("-") || first.is("+"))
        && in.peek(1).kind() == Token.Kind.NUMBER
        && !in.peek(2).is("::")) {
      in.next();
      parser.rewrite.constant(in.index());
      in.next();
      return new Expr.Literal(in.since(start), Expr.Literal.Kind.NUMBER);
    }
    if (in.accept("NOT")) {
      return operation(start, Shape.PLAIN, List.of(), above(Operator.NOT));
    }
    if (parser.grammar.lists(Grammar.Words.PREFIXES, first)) {
      return operation(start, Shape.PLAIN, List.of(in.next().key()), above(Operator.SIGN));
    }
    if (atOpenOperator() && !first.is("?")) {
      return operation(start, Shape.PLAIN, List.of(operatorName()), above(Operator.OTHER));
    }
    return parser.operands.operand();
  }

  private boolean atOpenOperator() {
    Token token = in.peek();
    return parser.has(Grammar.Feature.OPEN_OPERATORS)
        && (in.at("OPERATOR", "(")
            || (isOperatorSymbol(token)
                && !token.is("=>")
                && parser.grammar.operators(token).isEmpty()));
  }

  private static boolean isOperatorSymbol(Token token) {
    return token.kind() == Token.Kind.SYMBOL
        && OPERATOR_CHARACTERS.indexOf(token.key().charAt(0)) >= 0;
  }

  /** Reads {@code @>} or {@code OPERATOR(schema.@>)}; a schema stays in front, with its dot. */
  String operatorName() {
    boolean spelt = in.accept("OPERATOR", "(");
    String schema = "";
    if (spelt && in.peek().isName()) {
      schema = in.next().text() + ".";
      in.expect(".");
    }
    if (!isOperatorSymbol(in.peek())) {
      throw in.expected("an operator");
    }
    String symbol = in.next().key();
    if (spelt) {
      in.expect(")");
    }
    return schema + (symbol.equals("!=") ? "<>" : symbol);
  }

  private @Nullable Operator peekOperator() {
    for (Operator operator : parser.grammar.operators(in.peek())) {
      if (in.at(operator.phrase())) {
        return operator;
      }
    }
    return atOpenOperator()
        ? new Operator(new Phrase(List.of()), Operator.OTHER, Operator.Form.INFIX, List.of())
        : null;
  }

  private Expr apply(Operator operator, Expr left, int start) {
    List<String> runs =
        operator.phrase().parts().isEmpty() ? List.of(operatorName()) : operator.runs();
    for (String word : operator.phrase().parts()) {
      in.expect(word);
    }
    int level = operator.precedence();
    if (parser.has(Grammar.Feature.QUANTIFIERS)
        && QUANTIFIERS.contains(in.peek().key())
        && in.peek(1).is("(")) {
      return quantified(left, start, operator.form() == Operator.Form.EQUALITY, runs);
    }
    return switch (operator.form()) {
      case INFIX -> operation(start, Shape.PLAIN, runs, left, above(level));
      case POSTFIX -> operation(start, Shape.PLAIN, runs, left);
      case NULL_TEST -> new Expr.NullTest(in.since(start), left);
      case EQUALITY -> {
        Expr right = above(level);
        yield new Expr.Equality(in.since(start), left, List.of(right), runs);
      }
      case IN -> membership(left, start, runs);
      case BETWEEN -> {
        Expr low = above(Operator.AND);
        in.expect("AND");
        yield operation(start, Shape.PLAIN, runs, left, low, above(level));
      }
      case LIKE -> {
        Expr pattern = above(level);
        yield in.accept("ESCAPE")
            ? operation(start, Shape.PLAIN, runs, left, pattern, above(level))
            : operation(start, Shape.PLAIN, runs, left, pattern);
      }
      case COLLATE -> {
        parser.phrases.foreignName();
        yield operation(start, Shape.COLLATE, runs, left);
      }
      case IS -> {
        Expr right = above(level);
        yield right instanceof Expr.Literal literal && literal.kind() == Expr.Literal.Kind.NULL
            ? new Expr.NullTest(in.since(start), left)
            : operation(start, Shape.PLAIN, runs, left, right);
      }
      case PATH -> {
        parser.operands.constant();
        yield operation(start, Shape.PATH, runs, left);
      }
    };
  }

  private Expr quantified(Expr left, int start, boolean equality, List<String> runs) {
    in.next();
    if (in.atQuery(1)) {
      Query query = parser.queries.inParentheses();
      return new Expr.InQuery(in.since(start), left, query, equality, runs);
    }
    int arrayStart = in.index();
    in.expect("(");
    Expr array = expression();
    in.expect(")");
    if (equality
        && array instanceof Expr.Operation list
        && list.shape() == Shape.ARRAY
        && list.operands().stream().allMatch(Expr.Literal.class::isInstance)) {
      // The same as IN, so a lookup column may stand on its left.
      return new Expr.Equality(in.since(start), left, list.operands(), runs);
    }
    return operation(
        start, Shape.PLAIN, runs, left, operation(arrayStart, Shape.SUBSCRIPT, List.of(), array));
  }

  private Expr membership(Expr left, int start, List<String> runs) {
    if (in.at("(", ")")) {
      throw in.refuse(
          Code.UNSUPPORTED_SYNTAX,
          "The list after IN is empty.",
          "Write `1 = 0` for a condition that never holds.");
    }
    if (!in.at("(") && parser.has(Grammar.Feature.NESTED_VALUES)) {
      return operation(start, Shape.PLAIN, runs, left, above(Operator.PREDICATE));
    }
    if (in.peek().kind() == Token.Kind.PARAMETER || in.at("?") || in.at(":")) {
      // As frameworks write it: `id IN :ids`.
      Expr parameter = parser.operands.operand();
      parser.rewrite.surround(parameter.span(), "(", ")");
      return new Expr.Equality(in.since(start), left, List.of(parameter), runs);
    }
    Query query;
    if (!in.at("(") && parser.has(Grammar.Feature.IN_TABLE)) {
      int tableStart = in.index();
      From table = parser.from.bareTable();
      Span span = in.since(tableStart);
      parser.rewrite.surround(span, "(SELECT * FROM ", ")");
      // No token stands for the star, so its span is empty and it cannot be rewritten.
      Query.Select select = QueryParser.wholeTable(new Span(tableStart, tableStart), table, false);
      query = new Query(span, false, List.of(), select, List.of(), List.of());
    } else if (in.at("(") && in.atQuery(1)) {
      query = parser.queries.inParentheses();
    } else {
      List<Expr> others = in.inParentheses(this::expression);
      return new Expr.Equality(in.since(start), left, others, runs);
    }
    return new Expr.InQuery(in.since(start), left, query, true, runs);
  }

  private Expr operation(int start, Shape shape, List<String> runs, Expr... operands) {
    return new Expr.Operation(
        in.since(start), shape, new ArrayList<>(Arrays.asList(operands)), new ArrayList<>(runs));
  }
}
