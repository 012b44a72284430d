package dev.sqlveil.guard.syntax;

import java.util.ArrayList;
import java.util.List;

/** Parses the {@link Phrase}s of a grammar, and type names, which are mostly made of them. */
final class PhraseParser {

  /** What stood in the slots. */
  static final class Slots {
    final List<Expr> expressions = new ArrayList<>();
    final List<Expr.TypeName> types = new ArrayList<>();
    final List<Token> columns = new ArrayList<>();
  }

  private final Parser parser;
  private final Cursor in;

  PhraseParser(Parser parser, Cursor in) {
    this.parser = parser;
    this.in = in;
  }

  /** Reads the first of the phrases that applies here, if any does. */
  boolean accept(List<Phrase> phrases, Slots slots) {
    for (Phrase phrase : phrases) {
      if (in.at(phrase)) {
        phrase.parts().forEach(part -> read(part, slots));
        return true;
      }
    }
    return false;
  }

  void acceptAll(List<Phrase> phrases, Slots slots) {
    boolean found = true;
    while (found) {
      found = accept(phrases, slots);
    }
  }

  private void read(String part, Slots slots) {
    switch (part) {
      case "<expr>" -> slots.expressions.add(parser.expressions.expression());
      case "<operand>" -> slots.expressions.add(parser.expressions.above(Operator.PREDICATE));
      case "<exprs>" -> slots.expressions.addAll(in.inParentheses(parser.expressions::expression));
      case "<name>" -> foreignName();
      case "<constant>" -> parser.operands.constant();
      case "<names>" -> {
        if (!in.accept("(", ")")) {
          in.inParentheses(in::anyName);
        }
      }
      case "<type>" -> slots.types.add(type());
      case "<columns>" -> declaredColumns(slots);
      default -> in.expect(part);
    }
  }

  /** Reads the name of something other than data: a collation, a unit, an index. */
  void foreignName() {
    if (in.peek().kind() == Token.Kind.STRING) {
      in.next();
    } else {
      in.dottedName();
    }
  }

  private void declaredColumns(Slots slots) {
    in.descend();
    boolean parenthesized = in.accept("(");
    do {
      if (in.accept("NESTED", "PATH")
          || (in.peek(1).kind() == Token.Kind.STRING && in.accept("NESTED"))) {
        parser.operands.constant();
        if (in.accept("AS")) {
          in.name();
        }
        in.expect("COLUMNS");
        declaredColumns(slots);
      } else {
        slots.columns.add(in.name());
        if (!in.accept("FOR", "ORDINALITY")) {
          slots.types.add(type());
          acceptAll(parser.grammar.phrases(Grammar.Place.AFTER_COLUMN, ""), slots);
        }
      }
    } while (in.accept(","));
    if (parenthesized) {
      in.expect(")");
    }
    in.ascend(1);
  }

  Expr.TypeName type() {
    int start = in.index();
    if (!in.peek().isName()) {
      throw in.expected("a type");
    }
    List<Token> name = in.dottedName().parts();
    while (parser.has(Grammar.Feature.FREE_TYPE_NAMES) && in.atName()) {
      in.next();
    }
    if (!parser.has(Grammar.Feature.NESTED_VALUES) || !parser.nested.typeMembers(name.get(0))) {
      typeSuffixes(name.get(0));
    }
    if (parser.has(Grammar.Feature.ARRAYS_AND_RECORDS)) {
      in.accept("ARRAY");
      while (in.accept("[")) {
        if (in.peek().kind() == Token.Kind.NUMBER) {
          in.next();
        }
        in.expect("]");
      }
    }
    return new Expr.TypeName(in.since(start), name);
  }

  /** Reads what may follow a type's first word: more words, and a size in parentheses. */
  void typeSuffixes(Token first) {
    List<Phrase> suffixes = parser.grammar.phrases(Grammar.Place.IN_TYPE, first.key());
    acceptAll(suffixes, new Slots());
    if (in.at("(")) {
      in.inParentheses(this::typeModifier);
      acceptAll(suffixes, new Slots());
    }
  }

  private Token typeModifier() {
    in.acceptEither("-", "+");
    if (in.peek().kind() == Token.Kind.SYMBOL || in.peek().kind() == Token.Kind.PARAMETER) {
      throw in.expected("a size");
    }
    return in.next();
  }
}
