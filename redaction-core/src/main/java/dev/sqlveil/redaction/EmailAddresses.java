package dev.sqlveil.redaction;

import static dev.sqlveil.redaction.Chars.at;
import static dev.sqlveil.redaction.Chars.isDigit;
import static dev.sqlveil.redaction.Chars.isLetter;
import static dev.sqlveil.redaction.Chars.isOneOf;
import static dev.sqlveil.redaction.TextScanner.NO_MATCH;

import java.util.Set;

/** E-mail addresses, found from their {@code @} or {@code %40}. */
final class EmailAddresses {
  private static final int LONGEST_PART = 255;
  private static final Set<String> FILE_TYPES =
      Set.of("png", "jpg", "jpeg", "gif", "svg", "webp", "js", "css", "service");

  private EmailAddresses() {}

  static int around(TextScanner scanner, String text, int sign, int domain) {
    int end = NO_MATCH;
    int lastLabel = domain;
    for (int label = domain, i = domain; i - domain <= LONGEST_PART; i++) {
      char c = at(text, i);
      if (isNameLetter(c)) {
        continue;
      }
      // The last label is all letters, which tells ada@example.com from lodash@4.17.21.
      if (label > domain && i - label >= 2 && isAllLetters(text, label, i)) {
        end = i;
        lastLabel = label;
      }
      if (c == '.' && i > label) {
        label = i + 1;
      } else if (!isDigit(c) && c != '-' && c != '_') {
        break;
      }
    }
    if (end == NO_MATCH || FILE_TYPES.contains(text.substring(lastLabel, end))) {
      return NO_MATCH;
    }
    int start = sign;
    while (sign - start < LONGEST_PART
        && start != scanner.afterEscape()
        && isLocal(text, start - 1)) {
      start--;
    }
    while (start < sign && at(text, start) == '.') {
      start++;
    }
    return start == sign ? NO_MATCH : scanner.hide(start, end);
  }

  private static boolean isLocal(String text, int i) {
    char c = at(text, i);
    return isNameLetter(c)
        || isDigit(c)
        || isOneOf(c, "._%+-")
        || (c == '\''
            && isLetter(at(text, i - 1))
            && !isOneOf(at(text, i - 1), "EN")
            && isLetter(at(text, i + 1)));
  }

  /**
   * Scripts that put no blank between words are left out, or a sentence would be taken for a name.
   */
  private static boolean isNameLetter(char c) {
    return isLetter(c)
        || (c > 127 && c < 0x0E00 && Character.isLetter(c))
        || (c >= 0x1E00 && c <= 0x1EFF);
  }

  private static boolean isAllLetters(String text, int start, int end) {
    for (int i = start; i < end; i++) {
      if (!isNameLetter(text.charAt(i))) {
        return false;
      }
    }
    return true;
  }
}
