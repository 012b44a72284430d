package dev.sqlveil.guard.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A whole query, with what may stand around its body.
 *
 * @param limits the expressions of LIMIT, OFFSET and FETCH
 */
public record Query(
    Span span,
    boolean recursive,
    List<Cte> with,
    Body body,
    List<Expr> orderBy,
    List<Expr> limits) {

  /** What yields the rows. */
  public sealed interface Body {}

  /**
   * One SELECT.
   *
   * @param rollup whether GROUP BY ends in WITH ROLLUP
   * @param shorthand whether it was written {@code TABLE t} or {@code FROM t}; its one item then
   *     spans that keyword
   */
  public record Select(
      boolean distinct,
      List<Expr> distinctOn,
      List<Item> items,
      List<From> from,
      @Nullable Expr where,
      List<Expr> groupBy,
      boolean rollup,
      @Nullable Expr having,
      @Nullable Expr qualify,
      List<NamedWindow> windows,
      boolean shorthand)
      implements Body {
    public boolean groupsByAll() {
      return groupBy.size() == 1
          && groupBy.get(0) instanceof Expr.Star all
          && all.qualifier().isEmpty();
    }
  }

  /** {@code VALUES (..), (..)}. */
  public record Values(List<List<Expr>> rows) implements Body {}

  /**
   * A chain of UNION, INTERSECT and EXCEPT.
   *
   * @param comparedArms how many arms, from the first, have their rows compared with others; the
   *     rest are only appended by UNION ALL
   * @param byName the first BY NAME, with which columns pair up by name instead of position
   */
  public record SetOperation(List<Body> arms, int comparedArms, @Nullable Span byName)
      implements Body {}

  /** A query in parentheses. */
  public record Nested(Query query) implements Body {}

  /** One entry of a select list. */
  public record Item(Expr expr, @Nullable Token alias) {}

  /** One entry of a WINDOW clause. */
  public record NamedWindow(Token name, Expr.Window window) {}

  /**
   * One entry of a WITH clause.
   *
   * @param tracked the columns that SEARCH and CYCLE compare
   * @param added the columns that they add
   */
  public record Cte(
      Expr.Name name,
      List<Token> columns,
      Query query,
      List<Expr.Name> tracked,
      List<Token> added) {}
}
