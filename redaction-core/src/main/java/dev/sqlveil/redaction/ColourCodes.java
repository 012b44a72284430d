package dev.sqlveil.redaction;

import static dev.sqlveil.redaction.Chars.at;
import static dev.sqlveil.redaction.Chars.isDigit;
import static dev.sqlveil.redaction.Chars.skipDigits;

/**
 * A terminal's colour codes, such as {@code ESC[1;32m}, which loggers put around keys and values.
 */
final class ColourCodes {
  static final char ESCAPE = '\u001B';
  private static final int LONGEST = 64;

  private ColourCodes() {}

  /** The end of the codes that start at {@code start}, or {@code start}. */
  static int skip(String text, int start) {
    int end = start;
    while (at(text, end) == ESCAPE && at(text, end + 1) == '[') {
      int i = end + 2;
      while (i - start < LONGEST && isParameter(at(text, i))) {
        i++;
      }
      if (at(text, i) != 'm' || i - start >= LONGEST) {
        break;
      }
      end = i + 1;
    }
    return end;
  }

  /** The start of the codes that end at {@code end}, or {@code end}. */
  static int skipBack(String text, int end) {
    int start = end;
    while (at(text, start - 1) == 'm' && end - start < LONGEST) {
      int i = start - 2;
      while (end - i < LONGEST && isParameter(at(text, i))) {
        i--;
      }
      if (at(text, i) != '[' || at(text, i - 1) != ESCAPE) {
        break;
      }
      start = i - 1;
    }
    return start;
  }

  /** A word found by looking back may start with the {@code 32m} of a code; this skips that. */
  static int skipRest(String text, int word) {
    int end = skipDigits(text, word, 3) + 1;
    return skipBack(text, end) < end ? end : word;
  }

  private static boolean isParameter(char c) {
    return isDigit(c) || c == ';';
  }
}
