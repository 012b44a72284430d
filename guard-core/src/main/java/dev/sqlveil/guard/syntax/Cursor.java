package dev.sqlveil.guard.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** The parser's place among the tokens, with the small moves that every part of it makes. */
final class Cursor {
  private static final Set<String> QUERY_STARTS = Set.of("SELECT", "WITH", "VALUES", "TABLE");
  private static final Set<String> QUERY_TAILS =
      Set.of("UNION", "INTERSECT", "EXCEPT", "ORDER", "LIMIT", "OFFSET", "FETCH", "FOR", ")");

  private static final Set<String> AFTER_LIST =
      Set.of(
          ")", "]", "}", "FROM", "WHERE", "GROUP", "HAVING", "QUALIFY", "ORDER", "LIMIT", "UNION");

  private final Tokens tokens;
  private final Token[] all;
  private final Grammar grammar;
  private final int[] closers;
  private int index;
  private int depth;

  Cursor(Tokens tokens, Grammar grammar) {
    this.tokens = tokens;
    this.grammar = grammar;
    this.all = tokens.list().toArray(new Token[0]);
    this.closers = pairParentheses(all);
  }

  /** The lexer has already refused parentheses that nest past the limit. */
  private static int[] pairParentheses(Token[] tokens) {
    int[] closers = new int[tokens.length];
    int[] open = new int[Math.min(tokens.length, Limits.NESTING)];
    int depth = 0;
    for (int i = 0; i < closers.length; i++) {
      closers[i] = closers.length - 1;
      if (tokens[i].is("(")) {

        open[depth++] = i;
      } else if (tokens[i].is(")") && depth > 0) {
        closers[open[--depth]] = i;
      }
    }
    return closers;
  }

  int index() {
    return index;
  }

  /** Everything read since an index. */
  Span since(int start) {
    return new Span(start, index);
  }

  Token peek() {
    return all[index];
  }

  Token peek(int ahead) {
    return all[Math.min(index + ahead, all.length - 1)];
  }

  /** The token after the parenthesis that closes the one this far ahead. */
  Token afterParentheses(int ahead) {
    return tokens.get(closers[index + ahead] + 1);
  }

  Token next() {
    if (peek().kind() == Token.Kind.END) {
      throw expected("more");
    }
    return all[index++];
  }

  boolean at(String key) {
    return peek().is(key);
  }

  boolean at(String first, String second) {
    return at(first) && peek(1).is(second);
  }

  boolean at(Phrase phrase) {
    for (int i = 0, words = phrase.leadingWords(); i < words; i++) {
      if (!peek(i).is(phrase.parts().get(i))) {
        return false;
      }
    }
    return true;
  }

  boolean accept(String key) {
    boolean found = at(key);
    index += found ? 1 : 0;
    return found;
  }

  boolean accept(String first, String second) {
    boolean found = at(first, second);
    index += found ? 2 : 0;
    return found;
  }

  boolean acceptEither(String one, String other) {
    return accept(one) || accept(other);
  }

  void expect(String key) {
    if (!accept(key)) {
      throw expected("`" + key + "`");
    }
  }

  /**
   * Whether a query starts this far ahead: true for {@code (SELECT 1) UNION}, not {@code (SELECT 1)
   * + 2}.
   */
  boolean atQuery(int ahead) {
    int inner = ahead;
    while (peek(inner).is("(")) {
      if (!QUERY_TAILS.contains(afterParentheses(inner).key())) {
        return false;
      }
      inner++;
    }
    return QUERY_STARTS.contains(peek(inner).key())
        || (peek(inner).is("FROM") && grammar.has(Grammar.Feature.FROM_FIRST));
  }

  boolean atName() {
    return peek().isName() && !grammar.lists(Grammar.Words.RESERVED, peek());
  }

  Token name() {
    if (!atName()) {
      throw expected("a name");
    }
    return next();
  }

  /** A name in a place where reserved words are names too. */
  Token anyName() {
    if (!peek().isName()) {
      throw expected("a name");
    }
    return next();
  }

  /** {@code a.b.c}; stops before {@code .*}. */
  Expr.Name dottedName() {
    int start = index;
    List<Token> parts = new ArrayList<>(2);
    parts.add(anyName());
    while (at(".") && peek(1).isName()) {
      index++;
      parts.add(next());
    }
    return new Expr.Name(since(start), parts);
  }

  <T> List<T> commaSeparated(Supplier<T> element) {
    List<T> elements = new ArrayList<>();
    do {
      elements.add(element.get());
    } while (accept(",") && !atEndOfList());
    return elements;
  }

  private boolean atEndOfList() {
    return grammar.has(Grammar.Feature.TRAILING_COMMAS)
        && (AFTER_LIST.contains(peek().key()) || peek().kind() == Token.Kind.END);
  }

  <T> List<T> inParentheses(Supplier<T> element) {
    expect("(");
    List<T> elements = commaSeparated(element);
    expect(")");
    return elements;
  }

  /** Counts a level of the tree, so that no later walk can overflow the stack. */
  void descend() {
    if (++depth > Limits.NESTING) {
      throw Limits.tooDeep(peek().start());
    }
  }

  void ascend(int levels) {
    depth -= levels;
  }

  /** Refuses the construct that starts here, if the engine has it and the guard does not. */
  void refuseUnsupported() {
    String alternative = grammar.alternativeTo(peek());
    if (alternative != null) {
      throw refuse(
          Code.UNSUPPORTED_SYNTAX, "`" + peek().key() + "` is not supported here.", alternative);
    }
  }

  Refusal expected(String what) {
    refuseUnsupported();
    Token found = peek();
    boolean ended = found.kind() == Token.Kind.END;
    return refuse(
        Code.SYNTAX_ERROR,
        "Expected "
            + what
            + ", but "
            + (ended
                ? "the statement ends."
                : "found " + Refusal.quote(tokens.text(new Span(index, index + 1))) + "."),
        grammar.lists(Grammar.Words.RESERVED, found)
            ? "Check the syntax just before this word. If it is meant as a name, quote it."
            : "Check the syntax here against this engine's dialect.");
  }

  Refusal refuse(Code code, String reason, String hint) {
    return new Refusal(code, peek().start(), reason, hint);
  }
}
