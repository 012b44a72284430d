package dev.sqlveil.redaction;

import static dev.sqlveil.redaction.Chars.at;
import static dev.sqlveil.redaction.Chars.isDigit;
import static dev.sqlveil.redaction.Chars.isOneOf;
import static dev.sqlveil.redaction.Chars.isWord;
import static dev.sqlveil.redaction.Chars.separatorAt;
import static dev.sqlveil.redaction.Chars.skipDigits;
import static dev.sqlveil.redaction.TextScanner.NO_MATCH;

/** Phone numbers. They have no checksum, so only a telling shape or a cue such as "call" counts. */
final class PhoneNumbers {
  private static final int MOST_DIGITS = 15;

  private PhoneNumbers() {}

  /** At the {@code +} of a country code or the {@code (} of an area code. */
  static int atSign(TextScanner scanner, String text, int start) {
    if (!isDigit(at(text, start + 1)) || isWord(scanner.before(text, start))) {
      return NO_MATCH;
    }
    boolean international = text.charAt(start) == '+';
    int areaEnd = skipDigits(text, start + 1, 5);
    if (international
        ? text.charAt(start + 1) == '0'
        : at(text, areaEnd) != ')' || areaEnd - start < 3) {
      return NO_MATCH;
    }
    int end = endOfLoose(text, international ? start + 1 : start);
    int digits = count(text, start, end, '0', '9');
    boolean isPhone;
    if (international) {
      boolean decimal =
          count(text, start, end, '.', '.') == 1 && digits == end - start - 2 && digits < 11;
      isPhone = !decimal && digits >= (digits == end - start - 1 ? 10 : 8);
    } else {
      boolean grouped = count(text, areaEnd + 2, end, ' ', '.') > 0;
      isPhone =
          digits >= 8
              && ((grouped && areaEnd - start <= 4)
                  || text.charAt(start + 1) == '0'
                  || Cues.leadsTo(text, start, Cues.PHONE));
    }
    return isPhone ? hide(scanner, text, start, end) : NO_MATCH;
  }

  static int national(TextScanner scanner, String text, DigitGroups number) {
    int start = number.start();
    if (number.digits() > MOST_DIGITS || (number.groups() == 2 && number.separator() == '.')) {
      return NO_MATCH;
    }
    long shape = number.shape();
    boolean partOfCode = at(text, start - 1) == '-';
    boolean american =
        number.separator() != ' '
            && ((shape == 0x334 && text.charAt(start) > '1')
                || (shape == 0x1334 && text.charAt(start) == '1')
                || (shape == 0x3334 && text.startsWith("001", start)));
    // A trunk prefix: 020 7946 0958, 01.84.17.61.18. An ISBN starts 0-306 and a time ends in a
    // colon.
    boolean trunk =
        text.charAt(start) == '0'
            && isDigit(text.charAt(start + 1))
            && text.charAt(start + 1) != '0'
            && number.digits() >= 10
            && number.digits() <= 12
            && number.groups() >= (number.separator() == ' ' ? 2 : 3)
            && shape != 0x2242
            && at(text, number.end()) != ':';
    if ((american || trunk) && !partOfCode) {
      return hide(scanner, text, start, number.end());
    }
    boolean date = shape == 0x224 || shape == 0x422;

    boolean cued =
        Cues.leadsTo(text, start, Cues.PHONE) || Cues.follows(text, number.end(), Cues.PHONE_KIND);
    return !date && cued ? hide(scanner, text, start, endOfLoose(text, start)) : NO_MATCH;
  }

  /** The end of digits with any mix of separators, such as {@code 46 (0)8 928-571 38}. */
  private static int endOfLoose(String text, int start) {
    int end = start;
    int digits = 0;
    int i = start;
    while (true) {
      boolean bracket = at(text, i) == '(';
      int first = bracket ? i + 1 : i;
      i = skipDigits(text, first, MOST_DIGITS + 1);
      digits += i - first;
      if (i == first || digits > MOST_DIGITS || (bracket && at(text, i++) != ')')) {
        return end;
      }
      end = bracket ? end : i;
      if (isOneOf(separatorAt(text, i), " -.")) {
        i++;
      }
    }
  }

  private static int hide(TextScanner scanner, String text, int start, int numberEnd) {
    int end =
        at(text, numberEnd) == 'x' && isDigit(at(text, numberEnd + 1))
            ? skipDigits(text, numberEnd + 1, 6)
            : numberEnd;
    boolean continues =
        isWord(at(text, end)) || (at(text, end) == '.' && isDigit(at(text, end + 1)));
    return continues || end == start ? NO_MATCH : scanner.hideNumber(text, start, end);
  }

  private static int count(String text, int start, int end, char low, char high) {
    int count = 0;
    for (int i = start; i < end; i++) {
      count += text.charAt(i) >= low && text.charAt(i) <= high ? 1 : 0;
    }
    return count;
  }
}
