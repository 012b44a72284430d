package dev.sqlveil.redaction;

import static dev.sqlveil.redaction.Chars.at;
import static dev.sqlveil.redaction.Chars.isDigit;
import static dev.sqlveil.redaction.Chars.isOneOf;
import static dev.sqlveil.redaction.Chars.isWord;
import static dev.sqlveil.redaction.Chars.separatorAt;
import static dev.sqlveil.redaction.Chars.skipBlanks;
import static dev.sqlveil.redaction.Chars.skipBlanksBack;
import static dev.sqlveil.redaction.Chars.skipDigits;
import static dev.sqlveil.redaction.Chars.skipHex;

import org.jspecify.annotations.Nullable;

/**
 * Finds what to hide in one text or stream, in one pass from left to right. It only dispatches: at
 * each word and sign it asks the rules that can start there.
 *
 * <p>Every rule decides from at most {@link #LOOKBEHIND} characters before and {@link #LOOKAHEAD}
 * after that place, and never looks ahead past a line break. A value of any length is left to an
 * {@link Extent}. That is why time is linear, and why a stream gives the same result wherever its
 * buffers end. A rule returns the position at which to go on, or {@link #NO_MATCH}.
 */
final class TextScanner {
  static final int LOOKBEHIND = 1024;
  static final int LOOKAHEAD = 8192;
  static final int LONGEST_WORD = 512;
  static final int NO_MATCH = -1;

  private static final byte OTHER = 0;
  private static final byte WORD = 1;
  private static final byte SIGN = 2;
  private static final byte[] KINDS = kinds();

  private final UserRules userRules;
  private final FieldValues fieldValues;
  private final Spans spans = new Spans();
  private int position;
  private int searched;
  private @Nullable Extent extent;

  // Enough of JSON's syntax to keep it valid.
  private boolean inString;
  private int depth;
  private int afterEscape = -1;

  private int linesOfBrokenPem;

  TextScanner(FieldNames fields, UserRules userRules) {
    this.userRules = userRules;
    this.fieldValues = new FieldValues(fields, this);
  }

  private static byte[] kinds() {
    byte[] kinds = new byte[256];
    for (char c = 0; c < kinds.length; c++) {
      kinds[c] = isWord(c) ? WORD : isOneOf(c, "\n\"\\{}[]:=@%<-+($\u001B") ? SIGN : OTHER;
    }
    return kinds;
  }

  private static byte kind(char c) {
    return c < 256 ? KINDS[c] : OTHER;
  }

  /**
   * Goes on to {@code limit}: the end of a line, or {@link #LOOKAHEAD} before the end of the text.
   */
  void scan(String text, int limit) {
    if (!userRules.isEmpty()) {
      userRules.find(text, searched, limit, spans);
    }
    searched = limit;
    int i = position;
    while (i < limit) {
      Extent current = extent;
      if (current == null) {
        i = scanClear(text, i, limit);
      } else {
        i = current.advance(text, i, limit, spans);
        if (current.isDone()) {
          extent = null;
        }
      }
    }
    position = i;
  }

  private int scanClear(String text, int from, int limit) {
    int i = from;
    while (i < limit) {
      char c = text.charAt(i);
      byte kind = kind(c);
      if (kind == OTHER) {
        i++;
        continue;
      }
      int end = i + 1;
      int next;
      if (kind == WORD) {
        int most = i + Math.min(text.length() - i, LONGEST_WORD);
        while (end < most && kind(text.charAt(end)) == WORD) {
          end++;
        }
        next = isDigit(c) ? atNumber(text, i, end) : atWord(text, i, end);
      } else {
        next = atSign(text, i, c);
      }
      if (next == NO_MATCH) {
        i = end;
      } else if (extent == null) {
        i = next;
      } else {
        return next;
      }
    }
    return i;
  }

  private int atNumber(String text, int start, int end) {
    char after = separatorAt(text, end);
    if (after == ':'
        && (end - start == 2 || isDayAndHour(text, start, end))
        && skipDigits(text, end + 1, 2) == end + 3
        && at(text, end + 3) == ':'
        && skipDigits(text, end + 4, 3) == end + 6) {
      return end + 6; // A time of day, which nearly every line of a log has.
    }
    if (end - start < 7 && after != '.' && after != '-' && after != ' ') {
      return NO_MATCH;
    }
    int next = Identifiers.skipHarmless(text, start, end);
    if (next == NO_MATCH && after == '.' && end - start <= 3) {
      next = IpAddresses.version4(this, text, start);
    }
    return next == NO_MATCH ? Identifiers.number(this, text, start) : next;
  }

  /** As in {@code 2024-05-01T12:00:00}. */
  private static boolean isDayAndHour(String text, int start, int end) {
    return end - start == 5
        && text.charAt(start + 2) == 'T'
        && skipDigits(text, start, 2) == start + 2
        && skipDigits(text, start + 3, 2) == end;
  }

  private int atWord(String text, int start, int end) {
    char after = at(text, end);
    int length = end - start;
    int next = NO_MATCH;
    if (length >= 16 || after == '-' || after == '.' || after == '$') {
      next = Identifiers.skipHarmless(text, start, end);
      if (next == NO_MATCH) {
        next = KnownKeys.prefixed(this, text, start, end);
      }
    }
    if (next == NO_MATCH && length >= 4 && isDigit(text.charAt(start + 2))) {
      next = Identifiers.iban(this, text, start);
    }
    if (next == NO_MATCH && length >= 5 && (after <= ' ' || after == '(' || after == '\'')) {
      next = Keywords.after(this, text, start, end);
    }
    return next;
  }

  private int atSign(String text, int i, char sign) {
    switch (sign) {
      case '"' -> inString = !inString;
      case '{', '[' -> depth += inString ? 0 : 1;
      case '}', ']' -> depth -= inString || depth == 0 ? 0 : 1;
      case '\n' -> atLineEnd(text, i);
      case '\\' -> {
        return skipEscape(text, i);
      }
      case ColourCodes.ESCAPE -> {
        afterEscape = ColourCodes.skip(text, i);
        return afterEscape > i ? afterEscape : NO_MATCH;
      }
      case ':' -> {
        int next =
            at(text, i + 1) == '/'
                ? UrlCredentials.afterScheme(this, text, i)
                : IpAddresses.version6(this, text, i);
        return next == NO_MATCH ? fieldValues.atSeparator(text, i) : next;
      }
      case '=' -> {
        return fieldValues.atSeparator(text, i);
      }
      case '@' -> {
        int next = UrlCredentials.withoutScheme(this, text, i);
        return next == NO_MATCH ? EmailAddresses.around(this, text, i, i + 1) : next;
      }
      case '%' -> {
        if (at(text, i + 1) == '3' && isOneOf(at(text, i + 2), "Dd")) {
          return fieldValues.atEncodedSeparator(text, i);
        }
        return text.startsWith("40", i + 1)
            ? EmailAddresses.around(this, text, i, i + 3)
            : NO_MATCH;
      }
      case '<' -> {
        return fieldValues.atTag(text, i);
      }
      case '-' -> {
        return text.startsWith("-----", i) ? atPemLine(text, i) : fieldValues.atOption(text, i);
      }
      case '$' -> {
        return KnownKeys.passwordHash(this, text, i);
      }
      default -> {
        return PhoneNumbers.atSign(this, text, i);
      }
    }
    return NO_MATCH;
  }

  private int skipEscape(String text, int i) {
    char escaped = at(text, i + 1);
    if (escaped == '"' || escaped == '\\' || (inString && isOneOf(escaped, "nrtbf/"))) {
      afterEscape = i + 2;
    } else if (inString && escaped == 'u' && skipHex(text, i + 2, 4) == i + 6) {
      afterEscape = i + 6;
    } else {
      return NO_MATCH;
    }
    return afterEscape;
  }

  private int atPemLine(String text, int i) {
    if (text.startsWith("-----END", i)) {
      linesOfBrokenPem = 0;
    }
    int body = PemBody.startAfter(text, i);
    if (body == NO_MATCH) {
      return NO_MATCH;
    }
    linesOfBrokenPem = PemBody.MOST_LINES;
    return open(new PemBody(), body);
  }

  private void atLineEnd(String text, int i) {
    inString = false;
    if (linesOfBrokenPem > 0) {
      linesOfBrokenPem--;
      PemBody.hideEndOfLine(text, i, spans);
    }
  }

  /** Whether the position is inside double quotes that opened on this line. */
  boolean inString() {
    return inString;
  }

  /** Notes a quote that a rule stepped over. */
  void passQuote() {
    inString = !inString;
  }

  /** Where the last escape ended. A value found by looking back must not cut into it. */
  int afterEscape() {
    return afterEscape;
  }

  /** The character before a value; a line break where it follows an escape such as {@code \n}. */
  char before(String text, int start) {
    return start == afterEscape ? '\n' : at(text, start - 1);
  }

  /** Hides a value, and returns its end. */
  int hide(int start, int end) {
    spans.add(start, end);
    return end;
  }

  /** Hides digits, with a string in their place if they are a JSON number. */
  int hideNumber(String text, int start, int end) {
    boolean json =
        !inString
            && depth > 0
            && skipDigits(text, start, end - start) == end
            && isOneOf(at(text, skipBlanksBack(text, start) - 1), ":[,\n")
            && isOneOf(at(text, skipBlanks(text, end)), ",]}\r\n");
    spans.add(start, end, json ? "\"" : "");
    return end;
  }

  /** Hands the text from {@code start} to an extent, and returns {@code start}. */
  int open(Extent value, int start) {
    extent = value;
    return start;
  }

  Spans spans() {
    return spans;
  }

  /** Follows the text when its first characters are dropped. */
  void shift(int dropped) {
    position -= dropped;
    searched -= dropped;
    afterEscape = Math.max(-1, afterEscape - dropped);
    spans.shift(dropped);
  }
}
