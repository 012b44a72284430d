/**
 * A policy applied to a catalog: what is open, what is masked, what may be called. Not public API.
 */
@NullMarked
package dev.sqlveil.guard.access;

import org.jspecify.annotations.NullMarked;
