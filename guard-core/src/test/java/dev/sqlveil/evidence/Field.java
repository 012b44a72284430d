package dev.sqlveil.evidence;

/**
 * A column as the generator thinks of it. It may be wrong: that only changes which queries are
 * written, as the engines judge them.
 *
 * @param name empty for an expression that has no alias
 * @param secret whether it probably comes from a masked column
 */
record Field(String name, Type type, boolean secret) {
  Field named(String other) {
    return new Field(other, type, secret);
  }
}
