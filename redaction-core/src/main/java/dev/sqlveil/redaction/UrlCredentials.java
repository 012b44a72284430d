package dev.sqlveil.redaction;

import static dev.sqlveil.redaction.Chars.at;
import static dev.sqlveil.redaction.Chars.isOneOf;
import static dev.sqlveil.redaction.Chars.isWord;
import static dev.sqlveil.redaction.Chars.skipDigits;
import static dev.sqlveil.redaction.TextScanner.NO_MATCH;

/** The password in {@code scheme://user:password@host}, and in the forms that have no scheme. */
final class UrlCredentials {
  private static final int LONGEST = 4096;
  private static final int SHORTEST_TOKEN = 16;

  private UrlCredentials() {}

  /** At the colon of {@code ://}. People do not escape passwords, so the last {@code @} ends it. */
  static int afterScheme(TextScanner scanner, String text, int schemeEnd) {
    if (at(text, schemeEnd + 2) != '/') {
      return NO_MATCH;
    }
    int start = schemeEnd + 3;
    int colon = -1;
    int lastAt = -1;
    for (int i = start; i - start < LONGEST; i++) {
      char c = at(text, i);
      if (c <= ' '
          || Extent.closesString(text, i)
          || text.startsWith("://", i)
          || (colon < 0 && isOneOf(c, "/?#[\"\\"))
          || (lastAt > colon && isQuery(text, i))) {
        break;
      }
      if (c == '@') {
        lastAt = i;
      } else if (c == ':' && colon < 0) {
        int port = skipDigits(text, i + 1, 5);
        if (port > i + 1 && isOneOf(at(text, port), "/?,;")) {
          break;
        }
        colon = i;
      } else if (c == '\\' && isOneOf(at(text, i + 1), "\"\\")) {
        i++;
      } else if (c == '\\' && at(text, i + 1) == 'n' && lastAt > colon) {
        break;
      }
    }
    if (lastAt < 0) {
      return NO_MATCH;
    }
    boolean hasPassword = colon >= 0 && colon < lastAt;
    String user = text.substring(start, hasPassword ? colon : lastAt);
    if (user.length() >= SHORTEST_TOKEN || user.contains("@") || user.contains("%40")) {
      scanner.hide(start, start + user.length());
    }
    if (hasPassword && !text.startsWith(Redactor.MARKER + "@", colon + 1)) {
      scanner.hide(colon + 1, lastAt);
    }
    return lastAt + 1;
  }

  private static boolean isQuery(String text, int i) {
    if (!isOneOf(text.charAt(i), "?;")) {
      return false;
    }
    int end = i + 1;
    while (end - i < 40 && isWord(at(text, end))) {
      end++;
    }
    return end > i + 1 && at(text, end) == '=';
  }

  /**
   * At the {@code @} of {@code user:password@tcp(host)}, {@code user:password@host:5432} or
   * Oracle's {@code thin:user/password@host}.
   */
  static int withoutScheme(TextScanner scanner, String text, int sign) {
    int host = sign + 1;
    while (host - sign < 128
        && (isWord(at(text, host)) || at(text, host) == '.' || at(text, host) == '-')) {
      host++;
    }
    boolean address =
        text.startsWith("tcp(", sign + 1)
            || text.startsWith("unix(", sign + 1)
            || text.startsWith("//", sign + 1)
            || (host > sign + 1
                && at(text, host) == ':'
                && skipDigits(text, host + 1, 5) >= host + 3);
    if (!address) {
      return NO_MATCH;
    }
    int start = sign;
    while (sign - start < 256
        && at(text, start - 1) > ' '
        && start != scanner.afterEscape()
        && !isOneOf(at(text, start - 1), "\"'=\\\uFEFF")) {
      start--;
    }
    boolean oracle = text.startsWith("jdbc:oracle:", start);
    int separator = start;
    while (separator < sign
        && (oracle
            ? text.charAt(separator) != '/'
            : isWord(text.charAt(separator)) || isOneOf(text.charAt(separator), ".-"))) {
      separator++;
    }
    if (separator == start
        || at(text, separator) != (oracle ? '/' : ':')
        || text.startsWith(Redactor.MARKER, separator + 1)) {
      return NO_MATCH;
    }
    return scanner.hide(separator + 1, sign) + 1;
  }
}
