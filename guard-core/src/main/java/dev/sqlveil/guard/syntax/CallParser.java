package dev.sqlveil.guard.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses function calls and their windows. */
final class CallParser {
  private static final Set<String> FRAME_UNITS = Set.of("ROWS", "RANGE", "GROUPS");
  private static final List<Phrase> FRAME_BOUNDS =
      Phrase.all("UNBOUNDED {PRECEDING|FOLLOWING}", "CURRENT ROW");
  private static final List<Phrase> FRAME_EXCLUSIONS =
      Phrase.all("EXCLUDE {CURRENT ROW|GROUP|TIES|NO OTHERS}");

  private final Parser parser;
  private final Cursor in;

  CallParser(Parser parser, Cursor in) {
    this.parser = parser;
    this.in = in;
  }

  boolean atCall() {
    if (parser.grammar.lists(Grammar.Words.KEYWORD_FUNCTIONS, in.peek())) {
      return true;
    }
    int ahead = 1;
    while (in.peek(ahead).is(".") && in.peek(ahead + 1).isName()) {
      ahead += 2;
    }
    return in.peek(ahead).is("(")
        && (in.atName() || parser.grammar.lists(Grammar.Words.CALLABLE, in.peek()));
  }

  Expr.Call call() {
    int start = in.index();
    return call(start, in.dottedName().parts(), null);
  }

  /** Where {@code a.f(b)} can mean {@code f(a, b)}, it always does. */
  Expr.Call callOrMethod() {
    int start = in.index();
    List<Token> parts = in.dottedName().parts();
    if (parts.size() == 1 || !parser.has(Grammar.Feature.NESTED_VALUES)) {
      return call(start, parts, null);
    }
    Expr.Name receiver =
        new Expr.Name(new Span(start, in.index() - 2), parts.subList(0, parts.size() - 1));
    // In parentheses, the engine cannot take it for a schema.
    parser.rewrite.surround(receiver.span(), "(", ")");
    return call(start, parts.subList(parts.size() - 1, parts.size()), receiver);
  }

  /** Reads {@code f(..)} after the dot that follows its first argument. */
  Expr.Call method(Expr receiver) {
    return call(receiver.span().from(), List.of(in.anyName()), receiver);
  }

  private Expr.Call call(int start, List<Token> name, @Nullable Expr receiver) {
    PhraseParser.Slots slots = new PhraseParser.Slots();
    if (receiver != null) {
      slots.expressions.add(receiver);
    }
    List<Expr> modifiers = new ArrayList<>(0);
    boolean distinct = false;
    Expr.Window window = null;
    if (in.accept("(")) {
      distinct = in.accept("DISTINCT");
      if (!distinct) {
        in.accept("ALL");
      }
      // Keyword syntax belongs to the bare word: `"trim"(both)` passes a column.
      arguments(name.size() == 1 && receiver == null ? name.get(0).key() : "", slots, modifiers);
      in.expect(")");
      window = clausesAfterArguments(modifiers);
    }
    return new Expr.Call(
        in.since(start),
        name,
        distinct,
        slots.expressions,
        modifiers,
        window,
        slots.types,
        slots.columns);
  }

  private void arguments(String function, PhraseParser.Slots slots, List<Expr> modifiers) {
    List<Phrase> afterArgument = parser.grammar.phrases(Grammar.Place.AFTER_ARGUMENT, function);
    if (!in.accept("*")
        && !in.at(")")
        && !in.at("ORDER")
        && !parser.phrases.accept(
            parser.grammar.phrases(Grammar.Place.FIRST_ARGUMENT, function), slots)) {
      slots.expressions.add(argument());
    }
    parser.phrases.acceptAll(afterArgument, slots);
    while (in.accept(",")) {
      slots.expressions.add(argument());
      parser.phrases.acceptAll(afterArgument, slots);
    }
    modifiers.addAll(parser.queries.orderBy());
    parser.phrases.acceptAll(afterArgument, slots);
  }

  private Expr argument() {
    int start = in.index();
    if (parser.has(Grammar.Feature.ARRAYS_AND_RECORDS)) {
      if (in.at("SELECT") || in.at("WITH")) {
        Query query = parser.queries.query();
        return new Expr.Subquery(in.since(start), Expr.Subquery.Form.ARRAY, query);
      }
      in.accept("VARIADIC");
      if (in.peek().isName() && (in.peek(1).is("=>") || in.peek(1).is(":="))) {
        in.next();
        in.next();
      }
    }
    return parser.expressions.expression();
  }

  private Expr.@Nullable Window clausesAfterArguments(List<Expr> modifiers) {
    if (in.accept("WITHIN", "GROUP")) {
      in.expect("(");
      modifiers.addAll(parser.queries.orderBy());
      in.expect(")");
    }
    if (in.accept("FILTER", "(")) {
      in.accept("WHERE");
      modifiers.add(parser.expressions.expression());
      in.expect(")");
    }
    parser.phrases.acceptAll(
        parser.grammar.phrases(Grammar.Place.AFTER_CALL, ""), new PhraseParser.Slots());
    if (!in.accept("OVER")) {
      return null;
    }
    if (in.at("(")) {
      return window();
    }
    int start = in.index();
    Token name = in.name();
    return new Expr.Window(in.since(start), name, List.of(), /* ordered= */ false, List.of());
  }

  Expr.Window window() {
    int start = in.index();
    in.expect("(");
    Token base =
        in.atName() && !in.at("PARTITION") && !FRAME_UNITS.contains(in.peek().key())
            ? in.next()
            : null;
    List<Expr> partitionBy =
        in.accept("PARTITION", "BY")
            ? in.commaSeparated(parser.expressions::expression)
            : List.of();
    List<Expr> others = new ArrayList<>(parser.queries.orderBy());
    boolean ordered = !others.isEmpty();
    if (FRAME_UNITS.contains(in.peek().key())) {
      in.next();
      if (in.accept("BETWEEN")) {
        frameBound(others);
        in.expect("AND");
      }
      frameBound(others);
      parser.phrases.accept(FRAME_EXCLUSIONS, new PhraseParser.Slots());
    }
    in.expect(")");
    return new Expr.Window(in.since(start), base, partitionBy, ordered, others);
  }

  private void frameBound(List<Expr> offsets) {
    if (!parser.phrases.accept(FRAME_BOUNDS, new PhraseParser.Slots())) {
      offsets.add(parser.expressions.expression());
      if (!in.acceptEither("PRECEDING", "FOLLOWING")) {
        throw in.expected("PRECEDING or FOLLOWING");
      }
    }
  }
}
