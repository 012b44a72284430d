/**
 * One pass over a query that binds every name and applies the masking rules. Security-critical:
 * where the engine could bind a name in two ways, both are assumed. Not public API.
 */
@NullMarked
package dev.sqlveil.guard.analysis;

import org.jspecify.annotations.NullMarked;
