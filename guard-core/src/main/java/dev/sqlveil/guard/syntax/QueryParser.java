package dev.sqlveil.guard.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Parses WITH, set operations, SELECT, VALUES and the clauses that end a query. */
final class QueryParser {
  private static final Set<String> WRITES =
      Set.of("INSERT", "UPDATE", "DELETE", "MERGE", "REPLACE");
  private static final Set<String> AFTER_SELECT_LIST =
      Set.of(
          "FROM",
          "WHERE",
          "GROUP",
          "HAVING",
          "WINDOW",
          "ORDER",
          "LIMIT",
          "OFFSET",
          "FETCH",
          "UNION",
          "INTERSECT",
          "EXCEPT",
          "INTO",
          "FOR",
          ")");

  private final Parser parser;
  private final Cursor in;

  QueryParser(Parser parser, Cursor in) {
    this.parser = parser;
    this.in = in;
  }

  Query query() {
    in.descend();
    int start = in.index();
    boolean with = in.accept("WITH");
    boolean recursive = with && in.accept("RECURSIVE");
    List<Query.Cte> ctes = with ? in.commaSeparated(this::cte) : List.of();
    Query.Body body = setOperation();
    List<Expr> orderBy =
        in.accept("ORDER", "BY")
            ? in.commaSeparated(() -> directed(atAll() ? all() : parser.expressions.expression()))
            : List.of();
    List<Expr> limits = limits();
    refuseSideEffects();
    in.ascend(1);
    return new Query(in.since(start), recursive, ctes, body, orderBy, limits);
  }

  Query inParentheses() {
    in.expect("(");
    Query query = query();
    in.expect(")");
    return query;
  }

  private void refuseSideEffects() {
    if (in.at("INTO")) {
      throw in.refuse(
          Code.NOT_READ_ONLY, "INTO writes the result somewhere.", "Remove the INTO clause.");
    }
    if (in.at("LOCK")
        || (in.at("FOR") && Set.of("UPDATE", "SHARE", "NO", "KEY").contains(in.peek(1).key()))) {
      throw in.refuse(Code.NOT_READ_ONLY, "This clause locks rows.", "Remove the locking clause.");
    }
  }

  private Query.Cte cte() {
    Expr.Name name = simpleName();
    List<Token> columns = in.at("(") ? in.inParentheses(in::name) : List.of();
    in.expect("AS");
    if (!in.accept("NOT", "MATERIALIZED")) {
      in.accept("MATERIALIZED");
    }
    Query query = inParentheses();
    List<Expr.Name> tracked = new ArrayList<>();
    List<Token> added = new ArrayList<>();
    if (in.accept("SEARCH")) {
      if (!in.accept("DEPTH", "FIRST") && !in.accept("BREADTH", "FIRST")) {
        throw in.expected("DEPTH FIRST or BREADTH FIRST");
      }
      in.expect("BY");
      tracked.addAll(in.commaSeparated(this::simpleName));
      in.expect("SET");
      added.add(in.name());
    }
    if (in.accept("CYCLE")) {
      tracked.addAll(in.commaSeparated(this::simpleName));
      if (!in.accept("RESTRICT")) {
        cycleMarks(added);
      }
    }
    return new Query.Cte(name, columns, query, tracked, added);
  }

  private void cycleMarks(List<Token> added) {
    in.expect("SET");
    added.add(in.name());
    if (in.accept("TO")) {
      parser.operands.constant();
      in.expect("DEFAULT");
      parser.operands.constant();
    }
    in.expect("USING");
    added.add(in.name());
  }

  private Expr.Name simpleName() {
    int start = in.index();
    Token name = in.name();
    return new Expr.Name(in.since(start), List.of(name));
  }

  private Query.Body setOperation() {
    List<Query.Body> arms = new ArrayList<>(1);
    arms.add(arm());
    int compared = 0;
    Span byName = null;
    while (in.at("UNION") || in.at("INTERSECT") || in.at("EXCEPT")) {
      if (!in.accept("UNION", "ALL")) {
        in.next();
        in.acceptEither("ALL", "DISTINCT");
        compared = arms.size() + 1;
      }
      int words = in.index();
      if (parser.has(Grammar.Feature.UNION_BY_NAME) && in.accept("BY", "NAME") && byName == null) {
        byName = in.since(words);
      }
      arms.add(arm());
    }
    return arms.size() == 1 ? arms.get(0) : new Query.SetOperation(arms, compared, byName);
  }

  private Query.Body arm() {
    if (in.at("(")) {
      return new Query.Nested(inParentheses());
    }
    if (in.accept("VALUES")) {
      return new Query.Values(in.commaSeparated(this::row));
    }
    int start = in.index();
    if (in.accept("TABLE")) {
      return wholeTable(in.since(start), parser.from.bareTable(), true);
    }
    if (parser.has(Grammar.Feature.FROM_FIRST) && in.accept("FROM")) {
      Span keyword = in.since(start);
      List<From> from = parser.from.clause();
      return in.accept("SELECT")
          ? select(from)
          : clauses(false, List.of(), everything(keyword), from, true);
    }
    if (WRITES.contains(in.peek().key())) {
      throw in.refuse(
          Code.NOT_READ_ONLY,
          in.peek().key() + " changes data.",
          "Use only SELECT, inside WITH and after it.");
    }
    in.expect("SELECT");
    return select(List.of());
  }

  /** {@code SELECT * FROM source}, for the forms that mean it without saying it. */
  static Query.Select wholeTable(Span star, From source, boolean shorthand) {
    return new Query.Select(
        false,
        List.of(),
        everything(star),
        List.of(source),
        null,
        List.of(),
        false,
        null,
        null,
        List.of(),
        shorthand);
  }

  private static List<Query.Item> everything(Span star) {
    return List.of(new Query.Item(new Expr.Star(star, List.of()), null));
  }

  private List<Expr> row() {
    int start = in.index();
    boolean rows = parser.has(Grammar.Feature.ROW_IN_VALUES);
    boolean announced = rows && in.accept("ROW");
    List<Expr> cells = in.inParentheses(parser.expressions::expression);
    if (rows && !announced && !parser.writing) {
      parser.rewrite.surround(in.since(start), "ROW", "");
    }
    return cells;
  }

  private Query.Select select(List<From> fromBefore) {
    boolean distinct = false;
    List<Expr> distinctOn = List.of();
    while (true) {
      if (parser.has(Grammar.Feature.DISTINCT_ON) && in.accept("DISTINCT", "ON")) {
        distinctOn = in.inParentheses(parser.expressions::expression);
      } else if (in.at("DISTINCT")
          || in.at("ALL")
          || parser.grammar.lists(Grammar.Words.SELECT_OPTIONS, in.peek())) {
        distinct |= in.next().key().startsWith("DISTINCT");
      } else {
        break;
      }
    }
    boolean empty =
        parser.has(Grammar.Feature.EMPTY_SELECT_LIST)
            && (AFTER_SELECT_LIST.contains(in.peek().key()) || in.peek().kind() == Token.Kind.END);
    List<Query.Item> items = empty ? List.of() : in.commaSeparated(this::item);
    refuseSideEffects();
    List<From> from = fromBefore.isEmpty() && in.accept("FROM") ? parser.from.clause() : fromBefore;
    return clauses(distinct, distinctOn, items, from, false);
  }

  private Query.Select clauses(
      boolean distinct,
      List<Expr> distinctOn,
      List<Query.Item> items,
      List<From> from,
      boolean shorthand) {
    Expr where = in.accept("WHERE") ? parser.expressions.expression() : null;
    List<Expr> groupBy = List.of();
    if (in.accept("GROUP", "BY")) {
      groupBy = atAll() ? List.of(all()) : groupKeys();
    }
    boolean rollup = in.accept("WITH", "ROLLUP");
    Expr having = in.accept("HAVING") ? parser.expressions.expression() : null;
    List<Query.NamedWindow> windows =
        in.accept("WINDOW") ? in.commaSeparated(this::namedWindow) : List.of();
    Expr qualify =
        parser.has(Grammar.Feature.QUALIFY) && in.accept("QUALIFY")
            ? parser.expressions.expression()
            : null;
    parser.phrases.acceptAll(
        parser.grammar.phrases(Grammar.Place.AFTER_SELECT, ""), new PhraseParser.Slots());
    return new Query.Select(
        distinct,
        distinctOn,
        items,
        from,
        where,
        groupBy,
        rollup,
        having,
        qualify,
        windows,
        shorthand);
  }

  private boolean atAll() {
    return parser.has(Grammar.Feature.ALL_AS_KEY) && in.at("ALL");
  }

  private Expr all() {
    int start = in.index();
    in.expect("ALL");
    return new Expr.Star(in.since(start), List.of());
  }

  private List<Expr> groupKeys() {
    in.acceptEither("ALL", "DISTINCT");
    return in.commaSeparated(this::groupKey);
  }

  private Query.Item item() {
    int start = in.index();
    boolean all = in.accept("*");
    Expr expr = all ? new Expr.Star(in.since(start), List.of()) : parser.expressions.expression();
    if (expr instanceof Expr.Star star && parser.has(Grammar.Feature.STAR_EXCLUDE)) {
      return new Query.Item(withExclusions(star), null);
    }
    return new Query.Item(expr, all ? null : parser.alias());
  }

  private Expr withExclusions(Expr.Star star) {
    if (!in.accept("EXCLUDE")) {
      return star;
    }
    List<Expr.Name> excluded =
        in.at("(") ? in.inParentheses(in::dottedName) : List.of(in.dottedName());
    return new Expr.Star(in.since(star.span().from()), star.qualifier(), excluded);
  }

  private Expr groupKey() {
    int start = in.index();
    List<Expr> keys;
    if (parser.has(Grammar.Feature.GROUPING_SETS) && in.accept("(", ")")) {
      keys = List.of();
    } else if (parser.has(Grammar.Feature.GROUPING_SETS)
        && (in.at("ROLLUP", "(") || in.at("CUBE", "(") || in.at("GROUPING", "SETS"))) {
      in.next();
      in.accept("SETS");
      keys = in.inParentheses(this::groupKey);
    } else {
      Expr key = parser.expressions.expression();
      if (!in.acceptEither("ASC", "DESC")) {
        return key;
      }
      // It also sorts the groups, so like a grouping set it cannot run blinded.
      keys = List.of(key);
    }
    return new Expr.Operation(in.since(start), Expr.Operation.Shape.GROUPING_SET, keys, List.of());
  }

  private Query.NamedWindow namedWindow() {
    Token name = in.name();
    in.expect("AS");
    return new Query.NamedWindow(name, parser.calls.window());
  }

  /** The ORDER BY of a call or a window, if one stands here. */
  List<Expr> orderBy() {
    return in.accept("ORDER", "BY")
        ? in.commaSeparated(() -> directed(parser.expressions.expression()))
        : List.of();
  }

  private Expr directed(Expr key) {
    if (parser.has(Grammar.Feature.OPEN_OPERATORS) && in.accept("USING")) {
      // The engine takes only the operators of an index's sort order, as it does for ASC and DESC.
      parser.expressions.operatorName();
    } else {
      in.acceptEither("ASC", "DESC");
    }
    if (!in.accept("NULLS", "FIRST")) {
      in.accept("NULLS", "LAST");
    }
    return key;
  }

  private List<Expr> limits() {
    List<Expr> limits = new ArrayList<>(0);
    while (true) {
      if (in.accept("LIMIT")) {
        if (!in.accept("ALL")) {
          limits.addAll(in.commaSeparated(parser.expressions::expression));
        }
      } else if (in.accept("OFFSET")) {
        limits.add(parser.expressions.expression());
        in.acceptEither("ROW", "ROWS");
      } else if (in.accept("FETCH", "FIRST") || in.accept("FETCH", "NEXT")) {
        if (!in.at("ROW") && !in.at("ROWS")) {
          limits.add(parser.expressions.expression());
        }
        if (!in.acceptEither("ROW", "ROWS") || !(in.accept("ONLY") || in.accept("WITH", "TIES"))) {
          throw in.expected("ROWS ONLY or ROWS WITH TIES");
        }
      } else {
        return limits;
      }
    }
  }
}
