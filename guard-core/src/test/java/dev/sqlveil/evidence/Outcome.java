package dev.sqlveil.evidence;

/** What became of one text before the {@link Oracles}. A fault has evidence. */
record Outcome(String kind, String evidence) {
  static Outcome fine(String kind) {
    return new Outcome(kind, "");
  }

  boolean isFault() {
    return !evidence.isEmpty();
  }
}
