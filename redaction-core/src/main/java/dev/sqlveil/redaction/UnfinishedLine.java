package dev.sqlveil.redaction;

import static dev.sqlveil.redaction.Chars.at;
import static dev.sqlveil.redaction.Chars.isDigit;
import static dev.sqlveil.redaction.Chars.isOneOf;

/**
 * A log's last line, which may be half written. Half a card number fails its checksum and half a
 * URL lacks the {@code @} that marks its password, so what could grow into a secret is hidden.
 */
final class UnfinishedLine {
  private static final int FEWEST_DIGITS = 8;

  private UnfinishedLine() {}

  static void hideFragment(String text, Spans spans) {
    spans.add(startOfFragment(text), text.length());
  }

  private static int startOfFragment(String text) {
    int word = text.length();
    while (at(text, word - 1) > ' ' && !isOneOf(at(text, word - 1), "\"'")) {
      word--;
    }
    int scheme = text.indexOf("://", word);
    int sign = text.indexOf('@', word);
    if (scheme >= 0) {
      int colon = text.indexOf(':', scheme + 3);
      int slash = text.indexOf('/', scheme + 3);
      if (sign < 0
          && colon >= 0
          && (slash < 0 || (slash > colon && !isDigit(at(text, colon + 1))))) {
        return colon + 1;
      }
    } else if (sign > word) {
      return word;
    }
    return startOfDigits(text);
  }

  private static int startOfDigits(String text) {
    int start = text.length();
    int digits = 0;
    for (int i = start - 1; isDigit(at(text, i)) || isOneOf(at(text, i), " -"); i--) {
      if (isDigit(text.charAt(i))) {
        digits++;
        start = i;
      }
    }
    return digits >= FEWEST_DIGITS && !isOneOf(at(text, start - 1), ".:") ? start : text.length();
  }
}
