/**
 * Text to tokens, tokens to a tree, and tokens back to the text that the engine gets. What differs
 * by engine arrives as a {@link dev.sqlveil.guard.syntax.Lexer} and a {@link
 * dev.sqlveil.guard.syntax.Grammar}. Not public API.
 */
@NullMarked
package dev.sqlveil.guard.syntax;

import org.jspecify.annotations.NullMarked;
