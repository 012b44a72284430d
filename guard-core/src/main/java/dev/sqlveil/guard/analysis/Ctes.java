package dev.sqlveil.guard.analysis;

import dev.sqlveil.guard.engine.Engine;
import dev.sqlveil.guard.engine.Identifier;
import dev.sqlveil.guard.syntax.Code;
import dev.sqlveil.guard.syntax.Expr;
import dev.sqlveil.guard.syntax.Query;
import dev.sqlveil.guard.syntax.Span;
import dev.sqlveil.guard.syntax.Token;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** WITH clauses: which name sees which entry, and the lineage of recursive ones. */
final class Ctes {
  private static final int LONGEST_KEPT_NAME = 40;

  private final Pass pass;

  private final IdentityHashMap<Query.SetOperation, Cte> awaitingFirstArm =
      new IdentityHashMap<>(0);

  private final List<Cte> finished = new ArrayList<>();
  private int declaredCount;

  Ctes(Pass pass) {
    this.pass = pass;
  }

  /** Analyses a WITH clause and returns the scope of the query that it belongs to. */
  Scope declare(Query query, Scope outer) {
    boolean mutual = query.recursive() || pass.has(Engine.Trait.ALWAYS_RECURSIVE);
    Map<String, Cte> declared = new LinkedHashMap<>();
    for (Query.Cte syntax : query.with()) {
      Identifier name = pass.identifier(syntax.name().last());
      Cte cte = new Cte(syntax, declared.size(), rename(syntax.name()));
      if (declared.putIfAbsent(key(name), cte) != null) {
        throw pass.refusal(
            Code.SYNTAX_ERROR,
            syntax.name().span(),
            "WITH declares " + pass.quoted(syntax.name().span()) + " twice.",
            "Rename one.");
      }
      int before =
          !mutual
              ? cte.position
              : pass.has(Engine.Trait.CTES_SEE_NO_LATER_ONES)
                  ? cte.position + 1
                  : Integer.MAX_VALUE;
      cte.analysis = () -> analyze(cte, outer, visible(declared, before, outer));
    }
    declared.values().forEach(this::start);
    return outer.withCtes(visible(declared, Integer.MAX_VALUE, outer), null);
  }

  private String key(Identifier name) {
    return pass.has(Engine.Trait.CTES_NAMED_LIKE_TABLES) ? pass.tableKey(name.text()) : name.key();
  }

  private Function<Identifier, @Nullable Cte> visible(
      Map<String, Cte> declared, int before, Scope outer) {
    return name -> {
      Cte cte = declared.get(key(name));
      return cte != null && cte.position < before ? cte : outer.ctes().apply(name);
    };
  }

  /**
   * Every CTE gets a name that nothing else has. Should the engine scope names differently than the
   * guard, it then fails to find it rather than reading a table. Renaming only those that share a
   * table's name would tell which denied tables exist.
   */
  private String rename(Expr.Name written) {
    Token name = written.last();
    boolean plain = !name.key().isEmpty() && name.text().length() <= LONGEST_KEPT_NAME;
    String renamed = pass.quote((plain ? name.text() : "cte") + "#" + ++declaredCount);
    pass.rewrite.replace(written.span(), () -> renamed);
    return renamed;
  }

  private void start(Cte cte) {
    if (!cte.started) {
      cte.started = true;
      cte.analysis.run();
      cte.finished = true;
      finished.add(cte);
    }
  }

  /** A recursive body is analysed again until a round teaches nothing new about its columns. */
  private void analyze(Cte cte, Scope outer, Function<Identifier, @Nullable Cte> visible) {
    Query.Cte syntax = cte.syntax;
    Query.Body body = syntax.query().body();
    while (body instanceof Query.Nested nested) {
      body = nested.query().body();
    }
    if (body instanceof Query.SetOperation operation) {
      awaitingFirstArm.put(operation, cte);
    }
    Set<Expr.Name> escaped = new LinkedHashSet<>();
    int edits = pass.rewrite.mark();
    int refusals = pass.masking.refused.size();
    int others = finished.size();

    while (true) {
      Result result = pass.queries.query(syntax.query(), outer.withCtes(visible, escaped));
      Shape assumed = cte.shape;
      if (cte.recursive) {
        result.outputs().forEach(pass.masking::blind);
      }
      Shape found = columns(cte, pass.queries.shape(result));
      cte.shape = cte.recursive && assumed != null ? widened(found, assumed) : found;
      if (!cte.recursive || assumed == null || weight(cte.shape) == weight(assumed)) {
        break;
      }
      pass.spend(
          400L * (syntax.query().span().to() - syntax.query().span().from()), syntax.name().span());
      // A later sibling may have been analysed on the way, and its edits go too.
      List<Cte> undone = finished.subList(others, finished.size());
      undone.forEach(Cte::reset);
      undone.clear();
      pass.rewrite.rollBack(edits);
      pass.masking.refused.subList(refusals, pass.masking.refused.size()).clear();
    }
    for (Expr.Name name : escaped) {
      cte.correlated.put(
          name, Objects.requireNonNullElse(pass.names.find(name, outer), Value.CONSTANT));
    }
    Scope tracking =
        Scope.EMPTY.inner(Tables.of(Source.unnamed(cte.shape)), null).deciding("SEARCH or CYCLE");
    syntax.tracked().forEach(name -> pass.expressions.operand(name, tracking));
  }

  /** The first arm of a recursive CTE gives the later arms its columns. */
  void noteFirstArm(Query.SetOperation operation, Result arm) {
    Cte cte = awaitingFirstArm.remove(operation);
    if (cte != null) {
      Shape anchor = columns(cte, pass.queries.shape(arm));
      cte.shape = widened(anchor, anchor);
    }
  }

  private Shape columns(Cte cte, Shape body) {
    Shape named = pass.queries.renamed(body, cte.syntax.columns(), cte.syntax.name().span());
    // The recursive arm's `*` leaves out what SEARCH and CYCLE add.
    List<Field> added =
        cte.syntax.added().stream()
            .map(name -> new Field(pass.identifier(name), Value.UNKNOWN, true, true))
            .toList();
    return new Shape(Tables.concat(named.fields(), added), named.rest());
  }

  /**
   * Rows go round a recursion through conversions and comparisons, so nothing secret stays in it.
   */
  private static Shape widened(Shape found, Shape assumed) {
    List<Field> fields = new ArrayList<>();
    for (Field field : found.fields()) {
      Blend blend = new Blend().add(field.value()).varying();
      if (fields.size() < assumed.fields().size()) {
        blend.add(assumed.fields().get(fields.size()).value());
      }
      fields.add(field.with((blend.secret ? blend.blind() : blend).value()));
    }
    return new Shape(fields, found.rest());
  }

  private static long weight(Shape shape) {
    return shape.fields().stream()
        .map(Field::value)
        .mapToLong(
            value ->
                (value.masked() ? 1 : 0)
                    + (value.maybeRecord ? 1 : 0)
                    + value.masks.size()
                    + value.sources.size())
        .sum();
  }

  /** The columns of a CTE, for one mention of it. */
  Shape mention(Cte cte, Span at, Scope scope) {
    start(cte);
    Shape shape = cte.shape;
    if (shape == null) {
      throw pass.refusal(
          Code.UNSUPPORTED_SYNTAX,
          at,
          pass.quoted(at) + " is used in its own definition, before any UNION.",
          "Start a recursive CTE with a part that does not use it. If you mean a table of that name, rename the CTE.");
    }
    if (!cte.finished) {
      cte.recursive = true;
      return shape.mentionedAgain();
    }
    // SQLite binds a CTE's outer names where the CTE is used, not where it is declared.
    cte.correlated.forEach(
        (name, declared) -> {
          Value here = pass.names.find(name, scope);
          if (here != null && here != declared && (here.masked() || declared.masked())) {
            throw pass.refusal(
                Code.AMBIGUOUS_COLUMN,
                name.span(),
                "Column "
                    + pass.quoted(name.span())
                    + " means different things where the CTE is declared and where it is used.",
                "Give the tables different aliases, and qualify the column.");
          }
        });
    List<Field> fields =
        shape.fields().stream()
            .map(field -> new Field(field.name(), field.value(), false, field.certain()))
            .toList();
    return new Shape(fields, shape.rest()).mentionedAgain();
  }
}
