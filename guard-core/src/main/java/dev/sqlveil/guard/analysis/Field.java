package dev.sqlveil.guard.analysis;

import dev.sqlveil.guard.engine.Identifier;

/**
 * A column of something in FROM.
 *
 * @param hidden whether {@code *} leaves it out
 * @param certain false where the engine may not know it by this name, and so may look further out
 */
record Field(Identifier name, Value value, boolean hidden, boolean certain) {
  static Field of(Identifier name, Value value) {
    return new Field(name, value, false, true);
  }

  Field with(Value other) {
    return new Field(name, other, hidden, certain);
  }
}
