package dev.sqlveil.redaction;

import static dev.sqlveil.redaction.Chars.at;
import static dev.sqlveil.redaction.Chars.isDigit;
import static dev.sqlveil.redaction.Chars.isWord;
import static dev.sqlveil.redaction.Chars.separatorAt;
import static dev.sqlveil.redaction.Chars.skipDigits;

import org.jspecify.annotations.Nullable;

/**
 * Groups of digits with one kind of separator, such as {@code 4111 1111 1111 1111}.
 *
 * @param shape the lengths of the groups, one hexadecimal digit each: {@code 0x324} for an SSN
 * @param separator 0 for a single group
 */
record DigitGroups(int start, int end, int digits, int groups, long shape, char separator) {
  private static final int MOST_DIGITS = 19;

  /**
   * Reads as many groups as hold at most {@code mostDigits}; null if those are fewer than seven.
   */
  static @Nullable DigitGroups read(String text, int start, int mostDigits) {
    int end = skipDigits(text, start, MOST_DIGITS + 1);
    int digits = end - start;
    int groups = 1;
    long shape = Math.min(digits, 15);
    char separator = separatorAt(text, end);
    while ((separator == ' ' || separator == '-' || separator == '.')
        && separatorAt(text, end) == separator) {
      int length = skipDigits(text, end + 1, 15) - end - 1;
      if (length == 0 || digits + length > mostDigits) {
        break;
      }
      digits += length;
      groups++;
      shape = shape << 4 | length;
      end += length + 1;
    }
    return digits < 7 || digits > mostDigits
        ? null
        : new DigitGroups(start, end, digits, groups, shape, groups == 1 ? 0 : separator);
  }

  String digitsOf(String text) {
    StringBuilder all = new StringBuilder(digits);
    for (int i = start; i < end; i++) {
      if (isDigit(text.charAt(i))) {
        all.append(text.charAt(i));
      }
    }
    return all.toString();
  }

  /** Whether this is the start of a longer word, number or code. */
  boolean continues(String text) {
    char after = at(text, end);
    return isWord(after) || ((after == '.' || after == '-') && isDigit(at(text, end + 1)));
  }
}
