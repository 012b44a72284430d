package dev.sqlveil.redaction;

import static dev.sqlveil.redaction.Chars.at;
import static dev.sqlveil.redaction.Chars.isAlphanumeric;
import static dev.sqlveil.redaction.Chars.isDigit;
import static dev.sqlveil.redaction.Chars.isLetter;
import static dev.sqlveil.redaction.Chars.isOneOf;
import static dev.sqlveil.redaction.Chars.isWord;
import static dev.sqlveil.redaction.Chars.separatorAt;
import static dev.sqlveil.redaction.Chars.skipDigits;
import static dev.sqlveil.redaction.Chars.skipHex;
import static dev.sqlveil.redaction.TextScanner.NO_MATCH;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Card numbers, IBANs and social security numbers, each with its checksum or rules. */
final class Identifiers {
  private static final String IBAN_LENGTHS =
      "AD24 AE23 AL28 AT20 AZ28 BA20 BE16 BG22 BH22 BR29 BY28 CH21 CR22 CY28 CZ24 DE22 DK18 DO28 EE20 EG29 ES24 FI18 "
          + "FO18 FR27 GB22 GE22 GI23 GL18 GR27 GT28 HR21 HU28 IE22 IL23 IQ23 IS26 IT27 JO30 KW30 KZ20 LB28 LC32 LI21 LT20 "
          + "LU20 LV21 LY25 MC27 MD24 ME22 MK19 MR27 MT31 MU30 NL18 NO15 PK24 PL28 PS29 PT25 QA29 RO24 RS22 RU33 SA24 SC31 "
          + "SD18 SE24 SI19 SK24 SM27 ST25 SV28 TL23 TN24 TR26 UA29 VA22 VG24 XK20";

  private Identifiers() {}

  /** Steps over an ISO date or a UUID, whose digits could pass for something else. */
  static int skipHarmless(String text, int start, int wordEnd) {
    if (at(text, wordEnd) != '-') {
      return NO_MATCH;
    }
    if (wordEnd - start == 4
        && isOneOf(text.charAt(start), "12")
        && skipDigits(text, start + 5, 3) == start + 7
        && at(text, start + 7) == '-'
        && skipDigits(text, start + 8, 3) == start + 10
        && at(text, start + 10) != '-') {
      return start + 10;
    }
    int end = wordEnd;
    for (int group = 0; wordEnd - start == 8 && group < 4 && at(text, end) == '-'; group++) {
      int length = group < 3 ? 4 : 12;
      if (skipHex(text, end + 1, length) != end + 1 + length) {
        return NO_MATCH;
      }
      end += 1 + length;
    }
    return end - start == 36 ? end : NO_MATCH;
  }

  /** At the first digit of a word. */
  static int number(TextScanner scanner, String text, int start) {
    DigitGroups number = DigitGroups.read(text, start, 19);
    if (number == null) {
      return NO_MATCH;
    }
    char before = scanner.before(text, start);
    char earlier = at(text, start - 2);
    boolean negative = before == '-' && !isLetter(earlier) && !scanner.inString();
    boolean exponent =
        (before == '-' || before == '+') && (earlier | 0x20) == 'e' && isDigit(at(text, start - 3));
    if (isWord(before)
        || negative
        || exponent
        || ((before == '.' || before == '-') && isDigit(earlier))) {
      return NO_MATCH;
    }
    // A number may have others after it: 4111 1111 1111 1111 123, or 123456789 10.
    for (DigitGroups part = number; part != null; part = shorter(text, part)) {
      if (!part.continues(text) && (isCard(text, part) || isSsn(text, part))) {
        return scanner.hideNumber(text, start, part.end());
      }
    }
    return PhoneNumbers.national(scanner, text, number);
  }

  private static @Nullable DigitGroups shorter(String text, DigitGroups number) {
    boolean possible =
        number.separator() == ' ' && skipDigits(text, number.start(), 3) == number.start() + 3;
    return possible ? DigitGroups.read(text, number.start(), number.digits() - 1) : null;
  }

  private static boolean isCard(String text, DigitGroups number) {
    long shape = number.shape();
    boolean grouped =
        shape == 0x4444
            || shape == 0x465
            || shape == 0x464
            || shape == 0x44443
            || shape == 0x4443
            || shape == 0x4441
            || shape == 0x4442;
    if (number.digits() < 12 || (number.groups() > 1 && !grouped)) {
      return false;
    }
    String digits = number.digitsOf(text);
    return passesLuhn(digits)
        && (isIssued(digits)
            || (grouped && digits.charAt(0) > '2')
            || Cues.isNear(text, number.start(), Cues.CARD));
  }

  /** One in ten numbers passes Luhn's test, so prefix and length must fit a card network too. */
  private static boolean isIssued(String digits) {
    int prefix = Integer.parseInt(digits, 0, 4, 10);
    int two = prefix / 100;
    if (prefix == 5018
        || prefix == 5020
        || prefix == 5038
        || prefix == 5893
        || prefix == 6304
        || prefix == 6759
        || (prefix >= 6761 && prefix <= 6763)) {
      return true;
    }
    return switch (digits.length()) {
      case 13 -> two / 10 == 4 && !isBarcode(digits);
      case 14 -> two == 30 || two == 36 || two == 38 || two == 39;
      case 15 -> two == 34 || two == 37 || prefix == 2131 || prefix == 1800;
      case 16 -> (two >= 40 && two <= 69) || two == 35 || (prefix >= 2200 && prefix <= 2720);
      default -> false;
    };
  }

  private static boolean passesLuhn(String digits) {
    int sum = 0;
    for (int i = 0; i < digits.length(); i++) {
      int digit = (digits.charAt(digits.length() - 1 - i) - '0') << (i & 1);
      sum += digit > 9 ? digit - 9 : digit;
    }
    return sum % 10 == 0 && sum > 0;
  }

  private static boolean isBarcode(String digits) {
    int sum = 0;
    for (int i = 0; i < digits.length(); i++) {
      sum += (digits.charAt(i) - '0') * (i % 2 == 0 ? 1 : 3);
    }
    return sum % 10 == 0;
  }

  private static boolean isSsn(String text, DigitGroups number) {
    if (number.shape() != 0x324 && number.shape() != 0x9) {
      return false;
    }
    String digits = number.digitsOf(text);
    boolean issued =
        !digits.startsWith("000")
            && !digits.startsWith("666")
            && !digits.startsWith("9")
            && !digits.startsWith("00", 3)
            && !digits.endsWith("0000");
    boolean partOfCode = at(text, number.start() - 1) == '-';
    return (issued && number.separator() == '-' && !partOfCode)
        || Cues.leadsTo(text, number.start(), Cues.SSN);
  }

  /** At a word whose third character is a digit. */
  static int iban(TextScanner scanner, String text, int start) {
    if (!isLetter(text.charAt(start))
        || !isLetter(text.charAt(start + 1))
        || !isDigit(text.charAt(start + 3))) {
      return NO_MATCH;
    }
    int country = IBAN_LENGTHS.indexOf(text.substring(start, start + 2).toUpperCase(Locale.ROOT));
    if (country < 0) {
      return NO_MATCH;
    }
    int length = Integer.parseInt(IBAN_LENGTHS, country + 2, country + 4, 10);
    int remainder = 0;
    int end = start + 4;
    for (int read = 4; read < length; read++, end++) {
      if (separatorAt(text, end) == ' ' || at(text, end) == '-') {
        end++;
      }
      if (!isAlphanumeric(at(text, end))) {
        return NO_MATCH;
      }
      remainder = mod97(remainder, text.charAt(end));
    }
    for (int i = start; i < start + 4; i++) {
      remainder = mod97(remainder, text.charAt(i));
    }
    return remainder == 1 && !isWord(at(text, end)) ? scanner.hide(start, end) : NO_MATCH;
  }

  private static int mod97(int remainder, char c) {
    return (remainder * (isDigit(c) ? 10 : 100) + Character.digit(c, 36)) % 97;
  }
}
