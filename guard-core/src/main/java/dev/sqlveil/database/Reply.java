package dev.sqlveil.database;

/** What a call answers with. */
public interface Reply {
  /** One compact JSON object. Its content is untrusted: fence it before a model reads it. */
  String json();

  /** How many rows of data the reply holds. */
  default int rowCount() {
    return 0;
  }
}
