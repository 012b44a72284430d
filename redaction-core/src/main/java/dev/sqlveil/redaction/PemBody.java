package dev.sqlveil.redaction;

import static dev.sqlveil.redaction.Chars.at;
import static dev.sqlveil.redaction.Chars.isAlphanumeric;
import static dev.sqlveil.redaction.Chars.isOneOf;
import static dev.sqlveil.redaction.Chars.skipBlanks;

import java.util.List;

/** What stands between a PEM block's BEGIN and END lines, or as much of it as is there. */
final class PemBody extends Extent {
  /** More than the longest key in use takes. */
  static final int MOST_LINES = 128;

  private static final List<String> HEADERS =
      List.of("Proc-Type:", "DEK-Info:", "Version:", "Comment:");

  private boolean inHeader;

  /** The position after the BEGIN line at {@code i}. */
  static int startAfter(String text, int i) {
    if (!text.startsWith("-----BEGIN ", i)) {
      return TextScanner.NO_MATCH;
    }
    int end = i + 11;
    while (end - i < 64 && (isAlphanumeric(at(text, end)) || at(text, end) == ' ')) {
      end++;
    }
    return text.startsWith("-----", end) ? end + 5 : TextScanner.NO_MATCH;
  }

  /** For a block whose lines each got a log prefix: hides the Base64 that ends a line. */
  static void hideEndOfLine(String text, int newline, Spans spans) {
    int end = at(text, newline - 1) == '\r' ? newline - 1 : newline;
    int start = end;
    while (end - start < 128 && isBase64(at(text, start - 1))) {
      start--;
    }
    if (end - start >= 20 || (end - start >= 4 && text.charAt(end - 1) == '=')) {
      spans.add(start, end);
    }
  }

  private static boolean isBase64(char c) {
    return isAlphanumeric(c) || c == '+' || c == '/' || c == '=';
  }

  @Override
  int step(String text, int i) {
    char c = text.charAt(i);
    if (text.startsWith("-----", i) || (at(text, i - 1) == '\n' && !isBodyLine(text, i))) {
      return END;
    }
    if (c == '\\') {
      return isOneOf(at(text, i + 1), "nrtu/\\") ? 2 : END;
    }
    return isBase64(c) || c <= ' ' || isOneOf(c, ":,-") || (inHeader && c != '"') ? 1 : END;
  }

  private boolean isBodyLine(String text, int lineStart) {
    int first = skipBlanks(text, lineStart);
    inHeader = HEADERS.stream().anyMatch(header -> text.startsWith(header, first));
    int end = first;
    while (end - first < 128 && isBase64(at(text, end))) {
      end++;
    }
    return inHeader
        || end - first >= 40
        || isOneOf(at(text, skipBlanks(text, end)), "\r\n\"'")
        || text.startsWith("-----", end);
  }
}
