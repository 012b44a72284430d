package dev.sqlveil.guard.syntax;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads one query by recursive descent, with no backtracking. It knows only what can be read
 * safely: every token must be claimed by a rule, and anything else is refused.
 */
public final class Parser {
  private static final Map<String, String> TOOLS =
      Map.of(
          "EXPLAIN", "Use the explain_query tool, and give it the query without EXPLAIN.",
          "SHOW", "Use the search_schema or describe_object tool.",
          "DESCRIBE", "Use the describe_object tool.",
          "DESC", "Use the describe_object tool.",
          "PRAGMA", "Use the describe_object tool.");

  final Grammar grammar;
  final Cursor in;
  final Rewrite rewrite;
  final QueryParser queries;
  final FromParser from;
  final ExpressionParser expressions;
  final OperandParser operands;
  final CallParser calls;
  final PhraseParser phrases;
  final NestedValueParser nested;

  /** Whether the statement is a write, in which DEFAULT is a value. */
  boolean writing;

  private final Tokens tokens;

  private Parser(Tokens tokens, Grammar grammar) {
    this.tokens = tokens;
    this.grammar = grammar;
    this.in = new Cursor(tokens, grammar);
    this.rewrite = new Rewrite(tokens);
    this.queries = new QueryParser(this, in);
    this.from = new FromParser(this, in);
    this.expressions = new ExpressionParser(this, in);
    this.operands = new OperandParser(this, in);
    this.calls = new CallParser(this, in);
    this.phrases = new PhraseParser(this, in);
    this.nested = new NestedValueParser(this, in);
  }

  /** Parses a statement that must be a query. */
  public static Statement query(Tokens tokens, Grammar grammar) {
    return over(tokens, grammar).rest();
  }

  /** Parses a statement that must be an INSERT, UPDATE or DELETE. */
  public static Write write(Tokens tokens, Grammar grammar) {
    Parser parser = over(tokens, grammar);
    parser.writing = true;
    return new WriteParser(parser, parser.in).write();
  }

  /** Parses a view's body, which some engines print with {@code CREATE VIEW .. AS} before it. */
  public static Statement view(Tokens tokens, Grammar grammar) {
    Parser parser = over(tokens, grammar);
    if (parser.in.at("CREATE")) {
      while (!parser.in.accept("AS")) {
        parser.in.next();
      }
    }
    return parser.rest();
  }

  private static Parser over(Tokens tokens, Grammar grammar) {
    Refusal fault = tokens.fault();
    if (fault != null) {
      throw fault;
    }
    return new Parser(tokens, grammar);
  }

  private Statement rest() {
    if (!in.at("(") && !in.atQuery(0)) {
      if (grammar.lists(Grammar.Words.RESERVED, in.peek())) {
        in.refuseUnsupported();
      }
      throw in.refuse(
          Code.NOT_A_QUERY,
          "Only queries run here, and this statement starts with "
              + Refusal.quote(tokens.text(new Span(in.index(), in.index() + 1)))
              + ".",
          TOOLS.getOrDefault(
              in.peek().key(),
              "Write one SELECT, WITH, VALUES or TABLE statement. Nothing can be changed."));
    }
    return ended(queries.query());
  }

  Statement ended(Query query) {
    if (in.peek().kind() != Token.Kind.END) {
      throw in.expected("the end of the statement");
    }
    return new Statement(tokens, query, rewrite);
  }

  boolean has(Grammar.Feature feature) {
    return grammar.has(feature);
  }

  /**
   * Reads an alias, if one stands here. The engine always gets it after AS, so that it cannot take
   * the words for something else: MariaDB reads {@code SELECT sql_cache email} as an option and a
   * column.
   */
  @Nullable Token alias() {
    boolean announced = in.accept("AS");
    Token token = in.peek();
    boolean string = token.kind() == Token.Kind.STRING && has(Grammar.Feature.STRING_ALIASES);
    if (!announced
        && !string
        && (!in.atName() || grammar.lists(Grammar.Words.NOT_ALIASES, token))) {
      return null;
    }
    int start = in.index();
    Token alias = string ? in.next() : in.anyName();
    if (string) {
      rewrite.replace(in.since(start), () -> "`" + token.text().replace("`", "``") + "`");
    }
    if (!announced) {
      rewrite.surround(in.since(start), "AS ", "");
    }
    return alias;
  }
}
