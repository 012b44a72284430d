package dev.sqlveil.guard.analysis;

import dev.sqlveil.guard.syntax.Expr;
import dev.sqlveil.guard.syntax.Query;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One entry of a WITH clause, and how far its analysis has come. */
final class Cte {
  final Query.Cte syntax;
  final int position;

  /** The name that the engine knows it by, quoted. */
  final String renamed;

  /** The names in its body that belong to an outer query, and their values there. */
  final Map<Expr.Name, Value> correlated = new LinkedHashMap<>(0);

  Runnable analysis = () -> {};
  boolean started;
  boolean finished;
  boolean recursive;

  /** Its columns; while its body is analysed, what is known of them so far. */
  @Nullable Shape shape;

  Cte(Query.Cte syntax, int position, String renamed) {
    this.syntax = syntax;
    this.position = position;
    this.renamed = renamed;
  }

  void reset() {
    started = false;
    finished = false;
    recursive = false;
    shape = null;
  }
}
