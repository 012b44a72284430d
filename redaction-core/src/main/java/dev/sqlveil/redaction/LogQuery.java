package dev.sqlveil.redaction;

/**
 * Which entries of a log to read.
 *
 * @param limit the most entries, from 1
 * @param contains text that the redacted entry must hold, ignoring case; empty for any entry
 * @param maxEntryChars where an entry is cut, from 1
 * @param maxChars the most characters in all entries together, from 1
 */
public record LogQuery(
    int limit, boolean errorsOnly, String contains, int maxEntryChars, int maxChars) {
  public LogQuery {
    if (limit < 1 || maxEntryChars < 1 || maxChars < 1) {
      throw new IllegalArgumentException("The limits of a log query must be at least 1.");
    }
  }

  /** The latest entries, each cut at 2,000 characters and all at 16,000. */
  public static LogQuery latest(int limit) {
    return new LogQuery(limit, false, "", 2000, 16_000);
  }

  public LogQuery onlyErrors() {
    return new LogQuery(limit, true, contains, maxEntryChars, maxChars);
  }

  public LogQuery containing(String text) {
    return new LogQuery(limit, errorsOnly, text, maxEntryChars, maxChars);
  }
}
