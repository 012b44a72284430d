package dev.sqlveil.guard.syntax;

import dev.sqlveil.guard.syntax.Expr.Operation.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Parses what stands between operators: literals, names, parentheses and keyword constructs. */
final class OperandParser {
  private static final List<Phrase> MATCH_MODES =
      Phrase.all("IN {NATURAL LANGUAGE|BOOLEAN} MODE", "WITH QUERY EXPANSION");
  private static final Set<String> INTERVAL_UNITS =
      Set.copyOf(
          Phrase.words(
              """
          MICROSECOND SECOND MINUTE HOUR DAY WEEK MONTH QUARTER YEAR SECOND_MICROSECOND
          MINUTE_MICROSECOND MINUTE_SECOND HOUR_MICROSECOND HOUR_SECOND HOUR_MINUTE DAY_MICROSECOND
          DAY_SECOND DAY_MINUTE DAY_HOUR YEAR_MONTH
          """));

  private final Parser parser;
  private final Cursor in;

  OperandParser(Parser parser, Cursor in) {
    this.parser = parser;
    this.in = in;
  }

  Expr operand() {
    int start = in.index();
    Expr operand = primary();
    int levels = 0;
    while (parser.has(Grammar.Feature.ARRAYS_AND_RECORDS)
        && (in.at("::") || in.at("[") || in.at("."))) {
      in.descend();
      levels++;
      if (in.accept("::")) {
        Expr.TypeName type = parser.phrases.type();
        operand = new Expr.Cast(in.since(start), operand, type);
      } else if (parser.has(Grammar.Feature.NESTED_VALUES) && in.at(".") && in.peek(2).is("(")) {
        in.next();
        operand = parser.calls.method(operand);
      } else if (in.accept(".")) {
        Token field = in.accept("*") ? null : in.anyName();
        operand = new Expr.FieldOf(in.since(start), operand, field);
      } else {
        operand = subscript(operand, start);
      }
    }
    in.ascend(levels);
    return operand;
  }

  /** Reads a constant in a place where the engine takes nothing else. */
  void constant() {
    if (!(primary() instanceof Expr.Literal)) {
      throw in.refuse(
          Code.UNSUPPORTED_SYNTAX,
          "Only a plain constant is supported before this point.",
          "Write a plain string, number or truth value.");
    }
  }

  private Expr subscript(Expr array, int start) {
    List<Expr> operands = new ArrayList<>(List.of(array));
    in.expect("[");
    if (!in.at(":")) {
      operands.add(parser.expressions.expression());
    }
    while (in.accept(":") && !in.at("]")) {
      operands.add(parser.expressions.expression());
    }
    in.expect("]");
    return operation(start, Shape.SUBSCRIPT, operands);
  }

  private Expr primary() {
    int start = in.index();
    if (parser.has(Grammar.Feature.NESTED_VALUES) && parser.nested.atValue()) {
      return parser.nested.value();
    }
    return switch (in.peek().kind()) {
      case NUMBER -> literal(Expr.Literal.Kind.NUMBER);
      case STRING -> literal(Expr.Literal.Kind.STRING);
      case PREFIXED_STRING, BYTES -> literal(Expr.Literal.Kind.OTHER);
      case PARAMETER -> parameter(start, in.next().text());
      case WORD, QUOTED_NAME -> word();
      case SYMBOL, END -> {
        if (in.at("(")) {
          yield parenthesized();
        }
        if (in.accept("?")) {
          yield parameter(start, "?");
        }
        if (in.at(":")
            && in.peek(1).kind() == Token.Kind.WORD
            && in.peek(1).start() == in.peek().end()) {
          yield parameter(start, in.next().text() + in.next().text());
        }
        throw in.expected("an expression");
      }
    };
  }

  private Expr literal(Expr.Literal.Kind kind) {
    int start = in.index();
    parser.rewrite.constant(start);
    Token first = in.next();
    while (first.isText()
        && parser.has(Grammar.Feature.ADJACENT_STRINGS)
        && in.peek().kind() == Token.Kind.STRING) {
      in.next();
    }
    return new Expr.Literal(in.since(start), kind);
  }

  private Expr parameter(int start, String text) {
    return new Expr.Parameter(in.since(start), parser.rewrite.parameter(in.since(start), text));
  }

  private Expr parenthesized() {
    int start = in.index();
    if (in.atQuery(1)) {
      return subquery(start, Expr.Subquery.Form.SCALAR);
    }
    List<Expr> items = in.inParentheses(parser.expressions::expression);
    return items.size() == 1
        ? new Expr.Parens(in.since(start), items.get(0))
        : new Expr.Tuple(in.since(start), items);
  }

  private Expr subquery(int start, Expr.Subquery.Form form) {
    Query query = parser.queries.inParentheses();
    return new Expr.Subquery(in.since(start), form, query);
  }

  private Expr word() {
    int start = in.index();
    Expr construct = keywordConstruct(start);
    if (construct != null) {
      return construct;
    }
    if (atTypedLiteral()) {
      Expr.TypeName type = parser.phrases.type();
      if (in.peek().kind() != Token.Kind.STRING) {
        throw in.expected("a string");
      }
      Expr text = literal(Expr.Literal.Kind.STRING);
      if (type.last().is("INTERVAL")) {
        parser.phrases.typeSuffixes(type.last());
      }
      return new Expr.Cast(in.since(start), text, type);
    }
    if (parser.calls.atCall()) {
      if (parser.grammar.lists(Grammar.Words.CALLABLE, in.peek())) {
        in.refuseUnsupported();
      }
      return parser.calls.callOrMethod();
    }
    if (!in.atName()) {
      throw in.expected("an expression");
    }
    Expr.Name name = in.dottedName();
    return in.accept(".", "*") ? new Expr.Star(in.since(start), name.parts()) : name;
  }

  private @Nullable Expr keywordConstruct(int start) {
    boolean parenthesis = in.peek(1).is("(");
    boolean arrays = parser.has(Grammar.Feature.ARRAYS_AND_RECORDS);
    return switch (in.peek().key()) {
      case "NULL" -> literal(Expr.Literal.Kind.NULL);
      case "TRUE", "FALSE" ->
          parser.has(Grammar.Feature.TRUTH_IS_A_NAME) ? null : literal(Expr.Literal.Kind.OTHER);
      case "DEFAULT" -> parser.writing && !parenthesis ? literal(Expr.Literal.Kind.OTHER) : null;
      case "CASE" -> conditional(start);
      case "CAST" -> parenthesis ? cast(start) : null;
      case "TRY_CAST" ->
          parenthesis && parser.has(Grammar.Feature.NESTED_VALUES) ? cast(start) : null;
      case "EXISTS" ->
          parenthesis && in.accept("EXISTS") ? subquery(start, Expr.Subquery.Form.EXISTS) : null;
      case "ROW" -> parenthesis ? row(start) : null;
      case "ARRAY" ->
          arrays && in.accept("ARRAY")
              ? (parenthesis ? subquery(start, Expr.Subquery.Form.ARRAY) : array(start))
              : null;
      case "COLLATION" ->
          arrays && in.accept("COLLATION", "FOR")
              ? operation(start, Shape.PLAIN, List.of(parenthesized()))
              : null;
      case "INTERVAL" ->
          parser.has(Grammar.Feature.INTERVAL_EXPRESSIONS)
              ? interval(start)
              : countedInterval(start);
      case "MATCH" -> parser.has(Grammar.Feature.FULL_TEXT_MATCH) ? fullTextMatch(start) : null;
      default -> null;
    };
  }

  private boolean atTypedLiteral() {
    Token next = in.peek(1);
    if (!parser.has(Grammar.Feature.TYPED_LITERALS)) {
      return next.kind() == Token.Kind.STRING
          && parser.grammar.lists(Grammar.Words.LITERAL_TYPES, in.peek());
    }
    if (!in.atName()) {
      return false;
    }
    Token following = next.is("(") ? in.afterParentheses(1) : next.is(".") ? in.peek(3) : next;
    for (Phrase suffix : parser.grammar.phrases(Grammar.Place.IN_TYPE, in.peek().key())) {
      if (following.is(suffix.parts().get(0)) && !in.at("INTERVAL")) {
        return true;
      }
    }
    return following.kind() == Token.Kind.STRING;
  }

  private Expr conditional(int start) {
    in.expect("CASE");
    List<Expr> operands = new ArrayList<>();
    boolean compares = !in.at("WHEN");
    if (compares) {
      operands.add(parser.expressions.expression());
    }
    do {
      in.expect("WHEN");
      operands.add(parser.expressions.expression());
      in.expect("THEN");
      operands.add(parser.expressions.expression());
    } while (in.at("WHEN"));
    boolean otherwise = in.accept("ELSE");
    if (otherwise) {
      operands.add(parser.expressions.expression());
    }
    in.expect("END");
    return new Expr.Operation(
        in.since(start),
        otherwise ? Shape.CASE_WITH_ELSE : Shape.CASE,
        operands,
        compares ? List.of("=") : List.of());
  }

  private Expr cast(int start) {
    in.next();
    in.expect("(");
    Expr operand = parser.expressions.expression();
    in.expect("AS");
    Expr.TypeName type = parser.phrases.type();
    in.expect(")");
    return new Expr.Cast(in.since(start), operand, type);
  }

  private Expr row(int start) {
    in.expect("ROW");
    return operation(
        start,
        Shape.ROW,
        in.accept("(", ")") ? List.of() : in.inParentheses(parser.expressions::expression));
  }

  private Expr array(int start) {
    in.descend();
    in.expect("[");
    List<Expr> elements =
        in.at("]")
            ? List.of()
            : in.commaSeparated(
                () -> in.at("[") ? array(in.index()) : parser.expressions.expression());
    in.expect("]");
    in.ascend(1);
    return operation(start, Shape.ARRAY, elements);
  }

  private Expr interval(int start) {
    in.expect("INTERVAL");
    Expr amount = parser.expressions.above(Operator.PREDICATE);
    if (INTERVAL_UNITS.contains(in.peek().key())) {
      in.next();
    } else if (!(amount instanceof Expr.Tuple)) {
      // A tuple is the arguments of the function INTERVAL(n, a, b).
      throw in.expected("a unit such as DAY");
    }
    return operation(start, Shape.PLAIN, List.of(amount));
  }

  private @Nullable Expr countedInterval(int start) {
    if (!parser.has(Grammar.Feature.INTERVAL_COUNTS)
        || !(in.peek(1).is("(") || in.peek(1).kind() == Token.Kind.NUMBER)) {
      return null;
    }
    Token interval = in.next();
    Expr amount = primary();
    parser.phrases.typeSuffixes(interval);
    return operation(start, Shape.PLAIN, List.of(amount));
  }

  private Expr fullTextMatch(int start) {
    in.expect("MATCH");
    Supplier<Expr> column = in::dottedName;
    List<Expr> operands = in.at("(") ? in.inParentheses(column) : in.commaSeparated(column);
    in.expect("AGAINST");
    in.expect("(");
    operands.add(parser.expressions.above(Operator.PREDICATE));
    parser.phrases.acceptAll(MATCH_MODES, new PhraseParser.Slots());
    in.expect(")");
    return operation(start, Shape.FULL_TEXT, operands);
  }

  private Expr operation(int start, Shape shape, List<Expr> operands) {
    return new Expr.Operation(in.since(start), shape, operands, List.of());
  }
}
