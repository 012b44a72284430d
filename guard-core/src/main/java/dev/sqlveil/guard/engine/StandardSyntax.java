package dev.sqlveil.guard.engine;

import dev.sqlveil.guard.syntax.Grammar;
import dev.sqlveil.guard.syntax.Grammar.Place;

/** Call syntax from the SQL standard that several engines share. */
final class StandardSyntax {
  private StandardSyntax() {}

  static void addCalls(Grammar grammar) {
    grammar
        .with(Place.FIRST_ARGUMENT, "EXTRACT", "<name> FROM <expr>")
        .with(Place.FIRST_ARGUMENT, "POSITION", "<operand> IN <expr>")
        .with(Place.FIRST_ARGUMENT, "TRIM", "{BOTH|LEADING|TRAILING} {FROM|} <expr>", "FROM <expr>")
        .with(Place.AFTER_ARGUMENT, "TRIM", "FROM <expr>");
  }
}
