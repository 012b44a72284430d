package dev.sqlveil.database;

import static java.nio.charset.StandardCharsets.UTF_8;

/** What a call answers with. */
public interface Reply {
  /** One compact JSON object. Its content is untrusted: fence it before a model reads it. */
  String json();

  /** A new copy of {@link #json} in UTF-8. */
  default byte[] jsonBytes() {
    return json().getBytes(UTF_8);
  }

  /** How many rows of data the reply holds. */
  default int rowCount() {
    return 0;
  }
}
