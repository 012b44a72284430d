package dev.sqlveil.guard.engine;

import dev.sqlveil.guard.syntax.Grammar;
import dev.sqlveil.guard.syntax.Grammar.Place;

/** Syntax from the SQL standard that several engines share. */
final class StandardSyntax {
  private StandardSyntax() {}

  static void addTypes(Grammar grammar) {
    grammar
        .with(Place.IN_TYPE, "DOUBLE", "PRECISION")
        .with(Place.IN_TYPE, "CHARACTER CHAR NCHAR BIT", "VARYING")
        .with(Place.IN_TYPE, "NATIONAL", "{CHARACTER|CHAR} {VARYING|}")
        .with(Place.IN_TYPE, "TIME TIMESTAMP", "{WITH|WITHOUT} TIME ZONE");
  }

  static void addCalls(Grammar grammar) {
    grammar
        .with(Place.FIRST_ARGUMENT, "EXTRACT", "<name> FROM <expr>")
        .with(Place.FIRST_ARGUMENT, "POSITION", "<operand> IN <expr>")
        .with(Place.FIRST_ARGUMENT, "TRIM", "{BOTH|LEADING|TRAILING} {FROM|} <expr>", "FROM <expr>")
        .with(Place.AFTER_ARGUMENT, "TRIM", "FROM <expr>");
  }
}
