package dev.sqlveil.redaction;

import static dev.sqlveil.redaction.Chars.at;
import static dev.sqlveil.redaction.Chars.hasWord;
import static dev.sqlveil.redaction.Chars.isAlphanumeric;
import static dev.sqlveil.redaction.Chars.isDigit;
import static dev.sqlveil.redaction.Chars.isHex;
import static dev.sqlveil.redaction.Chars.isLetter;
import static dev.sqlveil.redaction.Chars.isOneOf;
import static dev.sqlveil.redaction.Chars.isWord;
import static dev.sqlveil.redaction.Chars.skipHex;
import static dev.sqlveil.redaction.TextScanner.NO_MATCH;

/** IPv4 and IPv6 addresses, told from version numbers, times and casts. */
final class IpAddresses {
  private IpAddresses() {}

  /** At the first digit. */
  static int version4(TextScanner scanner, String text, int start) {
    int end = endOfQuad(text, start);
    if (end == NO_MATCH
        || (at(text, start - 1) == '.' && isWord(at(text, start - 2)))
        || isVersion(text, start, end)) {
      return NO_MATCH;
    }
    return scanner.hide(start, end);
  }

  private static int endOfQuad(String text, int start) {
    int i = start;
    for (int part = 0; part < 4; part++) {
      if (part > 0 && at(text, i++) != '.') {
        return NO_MATCH;
      }
      int first = i;
      int value = 0;
      for (; i - first < 3 && isDigit(at(text, i)); i++) {
        value = value * 10 + text.charAt(i) - '0';
      }
      if (i == first || value > 255) {
        return NO_MATCH;
      }
    }
    return isAlphanumeric(at(text, i)) || (at(text, i) == '.' && isDigit(at(text, i + 1)))
        ? NO_MATCH
        : i;
  }

  private static boolean isVersion(String text, int start, int end) {
    char before = at(text, start - 1);
    char after = at(text, end);
    if (after == '(' || (after == ':' && isDigit(at(text, end + 1)))) {
      return false; // A port follows.
    }
    if (before == '/' && isLetter(at(text, start - 2))) {
      int product = start - 2;
      while (start - product < 32 && isLetter(at(text, product - 1))) {
        product--;
      }
      return text.charAt(product) <= 'Z'
          && !hasWord(text, product, "tcp")
          && !hasWord(text, product, "udp"); // Chrome/120.0.0.0
    }
    boolean small = text.charAt(start + 1) == '.';
    if (small
        && ((before == '-' && isLetter(at(text, start - 2)))
            || ((after == '-' || after == '.') && isLetter(at(text, end + 1))))) {
      return true;
    }
    return Cues.leadsTo(text, start, Cues.VERSION);
  }

  /** At a colon, which may be the first of an address. */
  static int version6(TextScanner scanner, String text, int colon) {
    char next = at(text, colon + 1);
    if (next != ':' && !isHex(next)) {
      return NO_MATCH;
    }
    int start = colon;
    while (colon - start < 4 && start != scanner.afterEscape() && isHex(at(text, start - 1))) {
      start--;
    }
    char before = scanner.before(text, start);
    if (isWord(before) || (start == colon && (next != ':' || before == ')' || before == ']'))) {
      return NO_MATCH;
    }
    int groups = start < colon ? 1 : 0;
    int widest = colon - start;
    boolean shortened = false;
    int end = colon;
    while (groups < 8 && at(text, end) == ':') {
      int group = end + 1;
      if (at(text, group) == ':' && !shortened) {
        shortened = true;
        end = ++group;
      }
      int groupEnd = skipHex(text, group, 4);
      int quad =
          at(text, groupEnd) == '.' && (shortened || groups == 6)
              ? endOfQuad(text, group)
              : NO_MATCH;
      if (quad != NO_MATCH) {
        return scanner.hide(start, quad);
      }
      if (groupEnd == group || isWord(at(text, groupEnd))) {
        break;
      }
      groups++;
      widest = Math.max(widest, groupEnd - group);
      end = groupEnd;
    }
    if (!shortened) {
      // Eight pairs of digits are a fingerprint.
      return groups == 8 && (widest > 2 || text.startsWith("0:0:", start))
          ? scanner.hide(start, end)
          : NO_MATCH;
    }
    return isPlausible(text, start, colon, end, groups) && !isWord(at(text, end))
        ? scanner.hide(start, end)
        : NO_MATCH;
  }

  /** {@code 1::dec} is a cast and {@code Face::add} is C++. Addresses in use start 2, 3 or f. */
  private static boolean isPlausible(String text, int start, int colon, int end, int groups) {
    boolean endsInWord = isLetter(text.charAt(end - 1));
    if (start == colon) {
      return groups > 1 || (groups == 1 && !endsInWord);
    }
    char first = text.charAt(start);
    boolean inUse = colon - start == 4 && isOneOf(first, "23fF");
    boolean linkLocal = isLetter(first) && isDigit(text.charAt(colon - 1));
    return groups > 3 || (inUse && (groups > 2 || !endsInWord || linkLocal));
  }
}
