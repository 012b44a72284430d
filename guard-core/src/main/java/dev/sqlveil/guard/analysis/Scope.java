package dev.sqlveil.guard.analysis;

import dev.sqlveil.guard.engine.Identifier;
import dev.sqlveil.guard.syntax.Expr;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The names that an expression sees, and what its value is used for.
 *
 * @param porous whether the engine may pass over a column found here and bind to an outer one
 * @param clause what decides rows with this value, such as "WHERE"; null if it only feeds the
 *     output
 * @param escaped collects the names that a CTE's body takes from outside
 */
record Scope(
    @Nullable Scope outer,
    Tables tables,
    @Nullable Block block,
    Aliases aliases,
    boolean porous,
    @Nullable String clause,
    Function<Identifier, @Nullable Cte> ctes,
    @Nullable Set<Expr.Name> escaped) {

  static final Scope EMPTY =
      new Scope(null, Tables.NONE, null, Aliases.UNSEEN, false, null, name -> null, null);

  /** Whether the block's select aliases are names here. */
  enum Aliases {
    UNSEEN,
    /** Only where no column has the name. */
    FALLBACK,
    /** The engine may prefer either. */
    ALONGSIDE
  }

  boolean seesMasks() {
    return tables.shape().masked() || (outer != null && outer.seesMasks());
  }

  /** A scope within this one. */
  Scope inner(Tables visible, @Nullable Block owner) {
    return new Scope(this, visible, owner, Aliases.UNSEEN, false, null, ctes, null);
  }

  Scope withCtes(Function<Identifier, @Nullable Cte> visible, @Nullable Set<Expr.Name> collector) {
    return new Scope(this, Tables.NONE, null, Aliases.UNSEEN, false, null, visible, collector);
  }

  Scope deciding(@Nullable String user) {
    return new Scope(outer, tables, block, aliases, porous, user, ctes, escaped);
  }

  Scope seeing(Aliases rule) {
    return new Scope(outer, tables, block, rule, porous, clause, ctes, escaped);
  }

  Scope porous(boolean passable) {
    return new Scope(outer, tables, block, aliases, porous || passable, clause, ctes, escaped);
  }
}
