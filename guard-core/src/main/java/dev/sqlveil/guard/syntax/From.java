package dev.sqlveil.guard.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One entry of a FROM clause. */
public sealed interface From {

  /**
   * A table, view or CTE.
   *
   * @param storageHint the first index hint, sample or partition clause
   * @param aliasable false where the grammar takes no alias, as in {@code TABLE t}
   */
  record Table(
      Expr.Name name,
      Alias alias,
      @Nullable Span storageHint,
      List<Expr> hintArguments,
      boolean aliasable)
      implements From {}

  /** A subquery. */
  record Derived(Query query, boolean lateral, Alias alias) implements From {}

  /** One table function, or several side by side. */
  record Functions(List<Expr.Call> calls, boolean ordinality, Alias alias) implements From {}

  /** Entries in parentheses. */
  record Group(List<From> items, Alias alias) implements From {}

  /** A chain of joins, read from the left. */
  record Joins(From first, List<Join> steps) implements From {}

  /**
   * One link of such a chain.
   *
   * @param span its keywords
   * @param filtersOnly whether the right side only decides which rows stay, and adds no columns
   */
  record Join(
      Span span,
      Side preserved,
      boolean natural,
      boolean filtersOnly,
      From right,
      @Nullable Expr on,
      List<Token> using,
      @Nullable Token usingAlias) {}

  /** Whose rows a join keeps when they have no partner. */
  enum Side {
    NEITHER,
    LEFT,
    RIGHT,
    BOTH
  }

  /**
   * {@code AS name (columns)}.
   *
   * @param types not empty when the columns are declared with their types
   */
  record Alias(@Nullable Token name, List<Token> columns, List<Expr.TypeName> types) {
    static final Alias NONE = new Alias(null, List.of(), List.of());
  }
}
