package dev.sqlveil.guard.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses a FROM clause. */
final class FromParser {
  private static final Set<String> JOIN_STARTS =
      Set.of("JOIN", "INNER", "CROSS", "LEFT", "RIGHT", "FULL", "NATURAL", "STRAIGHT_JOIN");

  private static final Set<String> MORE_JOIN_STARTS = Set.of("SEMI", "ANTI", "ASOF", "POSITIONAL");

  private final Parser parser;
  private final Cursor in;

  FromParser(Parser parser, Cursor in) {
    this.parser = parser;
    this.in = in;
  }

  List<From> clause() {
    return parser.has(Grammar.Feature.DUAL) && in.accept("DUAL")
        ? List.of()
        : in.commaSeparated(() -> joins(primary()));
  }

  /** The table that a write changes. */
  From.Table target(boolean aliasable) {
    Expr.Name name = tableName();
    Token alias = aliasable && !in.at("SET") ? parser.alias() : null;
    return new From.Table(
        name, new From.Alias(alias, List.of(), List.of()), null, List.of(), aliasable);
  }

  /** A table where no alias or hint may follow. */
  From bareTable() {
    return new From.Table(tableName(), From.Alias.NONE, null, List.of(), false);
  }

  private From joins(From first) {
    List<From.Join> steps = new ArrayList<>(0);
    while (atJoin()) {
      steps.add(join());
    }
    return steps.isEmpty() ? first : new From.Joins(first, steps);
  }

  private boolean atJoin() {
    return JOIN_STARTS.contains(in.peek().key())
        || (MORE_JOIN_STARTS.contains(in.peek().key()) && parser.has(Grammar.Feature.MORE_JOINS))
        || (in.at(",") && parser.has(Grammar.Feature.COMMA_IS_JOIN));
  }

  private From.Join join() {
    int start = in.index();
    boolean natural = in.accept("NATURAL");
    boolean more = parser.has(Grammar.Feature.MORE_JOINS);
    boolean cross = in.accept("CROSS") || (more && in.accept("POSITIONAL"));
    boolean asOf = more && in.accept("ASOF");
    boolean filtersOnly = more && in.acceptEither("SEMI", "ANTI");
    From.Side preserved = side();
    if (!in.acceptEither(",", "STRAIGHT_JOIN")) {
      in.expect("JOIN");
    }
    Span keywords = in.since(start);
    From right = primary();
    if (asOf && (natural || in.at("USING"))) {
      // The last of the columns would be compared by order, which no lookup column may be.
      throw in.refuse(
          Code.UNSUPPORTED_SYNTAX,
          "ASOF JOIN is supported only with ON.",
          "Write the condition with ON.");
    }
    if (natural || (cross && !parser.has(Grammar.Feature.OPTIONAL_JOIN_CONDITION))) {
      return new From.Join(keywords, preserved, natural, filtersOnly, right, null, List.of(), null);
    }
    boolean needsCondition =
        !parser.has(Grammar.Feature.OPTIONAL_JOIN_CONDITION)
            || (preserved != From.Side.NEITHER && !parser.has(Grammar.Feature.COMMA_IS_JOIN));
    if (needsCondition && atJoin()) {
      // `a JOIN b JOIN c ON .. ON ..` joins b and c first.
      in.descend();
      right = joins(right);
      in.ascend(1);
    }
    if (in.accept("USING")) {
      List<Token> columns = in.inParentheses(in::name);
      return new From.Join(
          keywords,
          preserved,
          false,
          filtersOnly,
          right,
          null,
          columns,
          in.accept("AS") ? in.name() : null);
    }
    if (needsCondition && !in.at("ON")) {
      throw in.expected("ON or USING");
    }
    Expr on = in.accept("ON") ? parser.expressions.expression() : null;
    return new From.Join(keywords, preserved, false, filtersOnly, right, on, List.of(), null);
  }

  private From.Side side() {
    if (in.at("FULL") && !parser.has(Grammar.Feature.FULL_JOIN)) {
      throw in.refuse(
          Code.UNSUPPORTED_SYNTAX,
          "This engine has no FULL JOIN.",
          "Combine a LEFT JOIN and a RIGHT JOIN with UNION.");
    }
    From.Side side =
        switch (in.peek().key()) {
          case "LEFT" -> From.Side.LEFT;
          case "RIGHT" -> From.Side.RIGHT;
          case "FULL" -> From.Side.BOTH;
          default -> From.Side.NEITHER;
        };
    if (side == From.Side.NEITHER) {
      in.accept("INNER");
    } else {
      in.next();
      in.accept("OUTER");
    }
    return side;
  }

  private From primary() {
    boolean lateral = parser.has(Grammar.Feature.LATERAL) && in.accept("LATERAL");
    if (in.at("(") && in.atQuery(1)) {
      return new From.Derived(parser.queries.inParentheses(), lateral, alias());
    }
    if (in.at("(")) {
      in.descend();
      List<From> items = in.inParentheses(() -> joins(primary()));
      in.ascend(1);
      return new From.Group(items, alias());
    }
    if (parser.has(Grammar.Feature.ARRAYS_AND_RECORDS) && in.accept("ROWS", "FROM")) {
      return functions(in.inParentheses(this::functionWithColumns));
    }
    if (parser.calls.atCall() && !in.at("ONLY")) {
      return functions(List.of(parser.calls.call()));
    }
    return table();
  }

  private From table() {
    Expr.Name name = tableName();
    PhraseParser.Slots hints = new PhraseParser.Slots();
    Span before = storageHints(hints);
    From.Alias alias = alias();
    Span after = storageHints(hints);
    return new From.Table(name, alias, before != null ? before : after, hints.expressions, true);
  }

  private Expr.Name tableName() {
    boolean only = parser.grammar.lists(Grammar.Words.RESERVED, in.peek()) && in.accept("ONLY");
    if (only && in.at("(")) {
      // Without its parentheses, which mean nothing, the name can take an alias when it is
      // rewritten.
      dropToken("(");
      Expr.Name name = in.dottedName();
      dropToken(")");
      return name;
    }
    if (in.peek().kind() == Token.Kind.STRING) {
      throw in.refuse(
          Code.UNSUPPORTED_SYNTAX,
          "A string or a path cannot stand for a table.",
          "Write the table's name. Use search_schema to find it.");
    }
    if (!in.atName()) {
      throw in.expected("a table");
    }
    Expr.Name name = in.dottedName();
    if (parser.has(Grammar.Feature.ARRAYS_AND_RECORDS) && in.at("*")) {
      dropToken("*");
    }
    return name;
  }

  private void dropToken(String key) {
    int start = in.index();
    in.expect(key);
    parser.rewrite.replace(in.since(start), () -> "");
  }

  private @Nullable Span storageHints(PhraseParser.Slots slots) {
    int start = in.index();
    parser.phrases.acceptAll(parser.grammar.phrases(Grammar.Place.AFTER_TABLE, ""), slots);
    return in.index() == start ? null : in.since(start);
  }

  private From functions(List<Expr.Call> calls) {
    boolean ordinality = in.accept("WITH", "ORDINALITY");
    return new From.Functions(calls, ordinality, in.accept("AS", "(") ? columns(null) : alias());
  }

  private Expr.Call functionWithColumns() {
    Expr.Call call = parser.calls.call();
    if (!in.accept("AS", "(")) {
      return call;
    }
    From.Alias declared = columns(null);
    List<Expr.TypeName> types =
        Stream.concat(call.types().stream(), declared.types().stream()).toList();
    return new Expr.Call(
        call.span(),
        call.name(),
        call.distinct(),
        call.arguments(),
        call.modifiers(),
        call.window(),
        types,
        declared.columns());
  }

  private From.Alias alias() {
    Token name = parser.alias();
    if (name == null) {
      return From.Alias.NONE;
    }
    return in.accept("(") ? columns(name) : new From.Alias(name, List.of(), List.of());
  }

  private From.Alias columns(@Nullable Token alias) {
    List<Token> columns = new ArrayList<>();
    List<Expr.TypeName> types = new ArrayList<>();
    do {
      columns.add(in.name());
      if (!in.at(",") && !in.at(")")) {
        types.add(parser.phrases.type());
        if (in.accept("COLLATE")) {
          in.dottedName();
        }
      }
    } while (in.accept(","));
    in.expect(")");
    return new From.Alias(alias, columns, types);
  }
}
