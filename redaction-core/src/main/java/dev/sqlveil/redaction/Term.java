package dev.sqlveil.redaction;

import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A word or phrase of a name.
 *
 * @param sensitive the role that makes it sensitive by itself
 */
record Term(String text, Set<Role> roles, @Nullable Role sensitive, boolean plural) {
  static final Term NONE = unknown("");

  static Term unknown(String text) {
    return new Term(text, Set.of(), null, false);
  }

  Term with(Role role) {
    Set<Role> more = EnumSet.of(role);
    more.addAll(roles);
    return new Term(text, more, role.category == null ? sensitive : role, plural);
  }

  boolean is(Role role) {
    return roles.contains(role);
  }

  boolean is(String word) {
    return text.equals(word);
  }

  boolean isCardExpiry() {
    return is(Role.PAYMENT) && text.contains("exp");
  }

  boolean isUnknown() {
    return roles.isEmpty() && !text.isEmpty();
  }

  boolean isAbbreviation() {
    return isUnknown() && text.length() <= 3;
  }
}
