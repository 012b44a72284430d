package dev.sqlveil.database;

/**
 * An engine's error, taken apart. Its texts are not yet fit for a caller.
 *
 * @param codes such as {@code SQLSTATE 22012}; they hold no values
 * @param offset in code points of the query's text, from 0; -1 when unknown
 */
record Fault(Kind kind, String codes, String message, String hint, int offset) {
  enum Kind {
    /** The query is at fault. */
    QUERY,
    /** Raised by the owner's views, policies or functions, so it may name what they read. */
    OWNERS_CODE,
    /** A row or value passes what the driver may hold. */
    TOO_LARGE,
    CONNECTION
  }

  static Fault of(Kind kind) {
    return new Fault(kind, "", "", "", -1);
  }
}
