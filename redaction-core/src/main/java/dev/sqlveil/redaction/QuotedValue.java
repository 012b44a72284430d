package dev.sqlveil.redaction;

import static dev.sqlveil.redaction.Chars.at;
import static dev.sqlveil.redaction.Chars.isAlphanumeric;
import static dev.sqlveil.redaction.Chars.isLineBreak;
import static dev.sqlveil.redaction.Chars.isOneOf;

/** The inside of a string, to its closing quote or the end of the line. */
final class QuotedValue extends Extent {
  private final char quote;
  private final int escapes;
  private final boolean inString;

  /**
   * Starts after the opening quote.
   *
   * @param escapes the backslashes before that quote: 1 in JSON inside JSON, 3 one level deeper
   * @param inString whether an enclosing string may end first
   */
  QuotedValue(char quote, int escapes, boolean inString) {
    this.quote = quote;
    this.escapes = escapes;
    this.inString = inString;
  }

  /** Hides the string that opens at {@code i}, if one does. */
  static int open(TextScanner scanner, String text, int i) {
    int escapes = escapesAt(text, i);
    if (escapes < 0) {
      return TextScanner.NO_MATCH;
    }
    boolean inString = scanner.inString();
    char quote = text.charAt(i + escapes);
    int start = i + escapes + 1;
    if ((inString && closesString(text, i))
        || text.startsWith("-----BEGIN", start)
        || text.startsWith(Redactor.MARKER + text.substring(i, start), start)) {
      return i;
    }
    if (quote == '"' && escapes == 0) {
      scanner.passQuote();
    }
    // Python's and TOML's triple quotes, and the doubled ones of CSV.
    for (int extra = 0; escapes == 0 && extra < 2 && at(text, start) == quote; extra++) {
      if (isAlphanumeric(at(text, start + 1)) || (at(text, start + 1) == quote && extra == 0)) {
        start++;
      }
    }
    return scanner.open(new QuotedValue(quote, escapes, inString), start);
  }

  /** The number of backslashes before a quote that opens at {@code i}, or -1 if none does. */
  static int escapesAt(String text, int i) {
    int count = 0;
    while (count < 8 && at(text, i + count) == '\\') {
      count++;
    }
    return isOneOf(at(text, i + count), "\"'`") && (count & (count + 1)) == 0 ? count : -1;
  }

  @Override
  int step(String text, int i) {
    char c = text.charAt(i);
    if (isLineBreak(c) || (inString && closesString(text, i))) {
      return END;
    }
    if (c == quote && escapes == 0) {
      char next = at(text, i + 1);
      return next == quote && at(text, i + 2) != quote ? 2 : isAlphanumeric(next) ? 1 : END;
    }
    if (c != '\\') {
      return 1;
    }
    int escapedBackslash = 2 * (escapes + 1);
    int run = 1;
    while (run < escapedBackslash && at(text, i + run) == '\\') {
      run++;
    }
    char next = at(text, i + run);
    if (run == escapedBackslash || isLineBreak(next)) {
      return run;
    }
    if (next == quote && run == escapes) {
      return END;
    }
    return run % 2 == 0 ? run : run + 1;
  }
}
