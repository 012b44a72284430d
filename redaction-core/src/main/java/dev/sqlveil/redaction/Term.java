package dev.sqlveil.redaction;

import org.jspecify.annotations.Nullable;

/**
 * A word or phrase of a name.
 *
 * @param sensitive the role that makes it sensitive by itself
 */
record Term(String text, long roles, @Nullable Role sensitive, boolean plural) {
  static final Term NONE = unknown("");

  static Term unknown(String text) {
    return new Term(text, 0, null, false);
  }

  Term with(Role role) {
    return new Term(text, roles | role.bit(), role.category == null ? sensitive : role, plural);
  }

  boolean is(Role role) {
    return (roles & role.bit()) != 0;
  }

  boolean is(String word) {
    return text.equals(word);
  }
}
