package dev.sqlveil.guard.analysis;

import dev.sqlveil.guard.engine.Identifier;
import org.jspecify.annotations.Nullable;

/**
 * One named thing in FROM.
 *
 * @param schema that of a table or view
 */
record Source(@Nullable Identifier name, @Nullable String schema, Shape shape, Origin origin) {
  /** Where its columns come from. */
  enum Origin {
    /** A table or view, whose names the catalog gives. */
    CATALOG,
    /** A table function, whose row may be a single value. */
    FUNCTION,
    QUERY
  }

  /** Columns that no qualifier names. */
  static Source unnamed(Shape shape) {
    return new Source(null, null, shape, Origin.QUERY);
  }

  boolean stored() {
    return origin == Origin.CATALOG;
  }

  boolean function() {
    return origin == Origin.FUNCTION;
  }
}
