/** How each engine reads SQL: its lexer, grammar, scoping rules and functions. Not public API. */
@NullMarked
package dev.sqlveil.guard.engine;

import org.jspecify.annotations.NullMarked;
