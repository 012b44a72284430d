package dev.sqlveil.guard.analysis;

import dev.sqlveil.guard.access.ColumnName;
import dev.sqlveil.guard.engine.Engine;
import dev.sqlveil.guard.engine.Identifier;
import dev.sqlveil.guard.syntax.Code;
import dev.sqlveil.guard.syntax.Limits;
import dev.sqlveil.guard.syntax.Query;
import dev.sqlveil.guard.syntax.Refusal;
import dev.sqlveil.guard.syntax.Rewrite;
import dev.sqlveil.guard.syntax.Span;
import dev.sqlveil.guard.syntax.Statement;
import dev.sqlveil.guard.syntax.Token;
import dev.sqlveil.guard.syntax.Tokens;
import dev.sqlveil.schema.NearMatches;
import dev.sqlveil.schema.Relation;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One analysis of one statement: its parts, and the state that they share. */
final class Pass {
  final Analyzer analyzer;
  final Engine engine;
  final Tokens tokens;
  final Rewrite rewrite;

  /** The view whose body this is. A body is its owner's word: it is traced, never rewritten. */
  final @Nullable Relation view;

  final Footprint footprint = new Footprint();
  final Set<ColumnName> maskedColumns = new LinkedHashSet<>();

  final Masking masking = new Masking(this);
  final Names names = new Names(this);
  final Shadows shadows = new Shadows(this);
  final StructPaths paths = new StructPaths(this);
  final Expressions expressions = new Expressions(this);
  final Comparisons comparisons = new Comparisons(this);
  final Calls calls = new Calls(this);
  final Windows windows = new Windows(this);
  final Conversions conversions = new Conversions(this);
  final Queries queries = new Queries(this);
  final Ctes ctes = new Ctes(this);
  final Selects selects = new Selects(this);
  final Keys keys = new Keys(this);
  final Sources sources = new Sources(this);
  final Joins joins = new Joins(this);

  /** The whole statement, for a refusal that has no narrower place. */
  final Span statement;

  private final Query query;
  private int depth;
  private long steps;

  Pass(Analyzer analyzer, Statement statement, @Nullable Relation view) {
    this.analyzer = analyzer;
    this.engine = analyzer.engine;
    this.tokens = statement.tokens();
    this.rewrite = statement.rewrite();
    this.query = statement.query();
    this.statement = query.span();
    this.view = view;
  }

  Result run() {
    Result result = queries.query(query, Scope.EMPTY);
    conversions.checkCasts(query.span());
    return result;
  }

  boolean inView() {
    return view != null;
  }

  boolean has(Engine.Trait trait) {
    return engine.has(trait);
  }

  Identifier identifier(Token name) {
    return engine.identifier(name.text());
  }

  String quote(String name) {
    return engine.dialect().quote(name);
  }

  /** A name as a hint shows it: in quotes only where it needs them. */
  String spelling(String name) {
    return name.matches("[a-z_][a-z0-9_]*") && !engine.grammar().reserves(name)
        ? name
        : quote(name);
  }

  String quote(List<Token> parts) {
    return parts.stream().map(part -> quote(part.text())).collect(Collectors.joining("."));
  }

  /** The form in which names of schemas, tables and table aliases compare. */
  String tableKey(String name) {
    return analyzer.relations != null
        ? analyzer.relations.access.tableKey(name)
        : engine.identifier(name).key();
  }

  /** Aliases and CTEs can nest the analysis deeper than the text. */
  void descend(Span at) {
    if (++depth > 2 * Limits.NESTING) {
      throw Limits.tooDeep(tokens.offset(at));
    }
    spend(10, at);
  }

  void ascend() {
    depth--;
  }

  void spend(long work, Span at) {
    steps += work;
    if (steps > Limits.STEPS) {
      throw Limits.exceeded(tokens.offset(at), "steps of analysis", Limits.STEPS);
    }
  }

  Refusal refusal(Code code, Span at, String reason, String hint) {
    return new Refusal(code, tokens.offset(at), reason, hint);
  }

  /** The caller's own words, for a message. */
  String quoted(Span span) {
    return Refusal.quote(tokens.text(span));
  }

  static String didYouMean(String name, Collection<String> candidates, String otherwise) {
    List<String> near = NearMatches.of(name, candidates, 3);
    return near.isEmpty()
        ? otherwise
        : "Did you mean "
            + near.stream().map(Refusal::quote).collect(Collectors.joining(" or "))
            + "?";
  }
}
