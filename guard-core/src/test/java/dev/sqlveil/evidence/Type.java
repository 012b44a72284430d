package dev.sqlveil.evidence;

import java.util.List;

/** A name decides its type, so a query stays well typed whatever a name turns out to mean. */
enum Type {
  NUMBER("id", "pin", "owner_id", "total", "n", "a.b"),
  TEXT("name", "email", "ssn", "note", "card", "Mixed Case", "select");

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> names;

  Type(String... names) {
    this.names = List.of(names);
  }

  List<String> names() {
    return names;
  }

  static Type of(String name) {
    return NUMBER.names().contains(name) ? NUMBER : TEXT;
  }
}
