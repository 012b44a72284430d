package dev.sqlveil.guard.analysis;

import dev.sqlveil.guard.engine.Identifier;
import org.jspecify.annotations.Nullable;

/**
 * One named thing in FROM.
 *
 * @param schema that of a table or view
 * @param function whether it is a table function, whose row may be a single value
 */
record Source(@Nullable Identifier name, @Nullable String schema, Shape shape, boolean function) {}
