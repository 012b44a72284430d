package dev.sqlveil.guard.syntax;

import java.util.ArrayList;
import java.util.List;

/** Parses lists, structs and maps, their types, and the lambdas that work on them. */
final class NestedValueParser {
  private final Parser parser;
  private final Cursor in;

  NestedValueParser(Parser parser, Cursor in) {
    this.parser = parser;
    this.in = in;
  }

  boolean atValue() {
    return in.at("[") || in.at("{") || in.at("MAP", "{") || in.at("LAMBDA");
  }

  Expr value() {
    int start = in.index();
    if (in.accept("LAMBDA")) {
      List<Token> parameters = in.commaSeparated(in::name);
      in.expect(":");
      Expr body = parser.expressions.expression();
      return new Expr.Lambda(in.since(start), parameters, List.of(body));
    }
    List<Expr> parts = in.at("[") ? list() : entries(in.accept("MAP"));
    return new Expr.Operation(in.since(start), Expr.Operation.Shape.ARRAY, parts, List.of());
  }

  private List<Expr> list() {
    in.expect("[");
    int start = in.index();
    List<Expr> elements =
        in.at("]") ? List.of() : in.commaSeparated(parser.expressions::expression);
    if (elements.size() == 1 && in.accept("FOR")) {
      List<Token> variables = in.commaSeparated(in::name);
      in.expect("IN");
      Expr source = parser.expressions.expression();
      if (in.accept("IF")) {
        elements.add(parser.expressions.expression());
      }
      elements = List.of(source, new Expr.Lambda(in.since(start), variables, elements));
    }
    in.expect("]");
    return elements;
  }

  /** A map's keys are values; a struct's are only names. */
  private List<Expr> entries(boolean map) {
    in.expect("{");
    List<Expr> parts = new ArrayList<>();
    while (!in.at("}")) {
      if (map) {
        parts.add(parser.expressions.expression());
      } else if (in.peek().kind() == Token.Kind.STRING) {
        in.next();
      } else {
        in.anyName();
      }
      in.expect(":");
      parts.add(parser.expressions.expression());
      if (!in.accept(",")) {
        break;
      }
    }
    in.expect("}");
    return parts;
  }

  /** Reads the members that follow the first word of a nested type, if it is one. */
  boolean typeMembers(Token type) {
    boolean named = type.is("STRUCT") || type.is("UNION") || type.is("ROW");
    if (!in.at("(") || !(named || type.is("MAP") || type.is("TUPLE"))) {
      return false;
    }
    in.inParentheses(
        () -> {
          if (named) {
            in.anyName();
          }
          return parser.phrases.type();
        });
    return true;
  }
}
