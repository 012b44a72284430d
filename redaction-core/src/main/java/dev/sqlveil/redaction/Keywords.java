package dev.sqlveil.redaction;

import static dev.sqlveil.redaction.Chars.at;
import static dev.sqlveil.redaction.Chars.hasWord;
import static dev.sqlveil.redaction.Chars.isAlphanumeric;
import static dev.sqlveil.redaction.Chars.isDigit;
import static dev.sqlveil.redaction.Chars.isLetter;
import static dev.sqlveil.redaction.Chars.isOneOf;
import static dev.sqlveil.redaction.Chars.isWord;
import static dev.sqlveil.redaction.Chars.skipBlanks;
import static dev.sqlveil.redaction.TextScanner.NO_MATCH;

import java.util.Base64;
import java.util.Locale;

/** Secrets that follow a word and a blank: SQL's PASSWORD and IDENTIFIED BY, and HTTP's schemes. */
final class Keywords {
  private Keywords() {}

  static int after(TextScanner scanner, String text, int start, int end) {
    return switch (text.charAt(end - 1) | 0x20) {
      case 'd' ->
          endsWith(text, end, "password") || endsWith(text, end, "passwd")
              ? password(scanner, text, end)
              : end - start == 10 && endsWith(text, end, "identified")
                  ? identified(scanner, text, end)
                  : NO_MATCH;
      case 'e' ->
          endsWith(text, end, "passphrase") || endsWith(text, end, "passcode")
              ? password(scanner, text, end)
              : NO_MATCH;
      case 't' ->
          text.startsWith("SECRET", end - 6)
              ? literal(scanner, text, skipBlanks(text, end))
              : NO_MATCH;
      case 'r' -> endsWith(text, end, "bearer") ? bearer(scanner, text, end + 1) : NO_MATCH;
      case 'c' -> endsWith(text, end, "basic") ? basic(scanner, text, end + 1) : NO_MATCH;
      default -> NO_MATCH;
    };
  }

  private static boolean endsWith(String text, int end, String word) {
    int start = end - word.length();
    return (at(text, start) | 0x20) == word.charAt(0)
        && text.regionMatches(true, start, word, 0, word.length());
  }

  private static int password(TextScanner scanner, String text, int end) {
    int i = skipBlanks(text, end);
    if (i == end
        && at(text, i) == '\''
        && (!isAlphanumeric(at(text, i + 1)) || hasWord(text, i + 1, "s"))) {
      return NO_MATCH; // The end of 'password', or "the password's length".
    }
    if (at(text, i) == '(') {
      return literal(scanner, text, skipBlanks(text, i + 1));
    }
    if (hasWord(text, i, "for")) {
      // SET PASSWORD FOR 'ada'@'%' = '...'
      int equals = skipBlanks(text, endOfToken(text, skipBlanks(text, i + 3)));
      return at(text, equals) == '='
          ? literal(scanner, text, skipBlanks(text, equals + 1))
          : NO_MATCH;
    }
    if (hasWord(text, i, "is") || hasWord(text, i, "was") || hasWord(text, i, "to")) {
      i = skipBlanks(text, endOfToken(text, i));
    }
    int next = literal(scanner, text, i);
    if (next == NO_MATCH && i > end && looksLikePassword(text, i)) {
      return scanner.open(new BareValue(BareValue.Reach.WORD, scanner.inString()), i);
    }
    return next;
  }

  /** A word of a sentence has no digit in it, and a number has no letter. */
  private static boolean looksLikePassword(String text, int start) {
    boolean letter = false;
    boolean other = false;
    int end = endOfToken(text, start);
    for (int i = start; i < end && !isOneOf(text.charAt(i), "\"\\"); i++) {
      char c = text.charAt(i);
      if (isOneOf(c, "=(:<")) {
        return false;
      }
      letter |= isLetter(c);
      other |= isDigit(c) || isOneOf(c, "@#$%^&*");
    }
    return letter && other && end - start >= 6;
  }

  /** IDENTIFIED [WITH plugin] BY|AS|USING [PASSWORD] '...' */
  private static int identified(TextScanner scanner, String text, int end) {
    int i = skipBlanks(text, end);
    if (hasWord(text, i, "with") || hasWord(text, i, "via")) {
      i = skipBlanks(text, endOfToken(text, skipBlanks(text, endOfToken(text, i))));
    }
    if (!hasWord(text, i, "by") && !hasWord(text, i, "as") && !hasWord(text, i, "using")) {
      return NO_MATCH;
    }
    int by = i;
    boolean shouted = text.startsWith("BY", i);
    while (isLetter(at(text, i))) {
      i++;
    }
    i = skipBlanks(text, i);
    int next = literal(scanner, text, i);
    // Oracle takes the password without quotes.
    if (next == NO_MATCH
        && (shouted
            || (hasWord(text, by, "by") && followsUser(text, end) && looksLikePassword(text, i)))
        && isWord(at(text, i))
        && !hasWord(text, i, "password")
        && !hasWord(text, i, "random")) {
      return scanner.open(new BareValue(BareValue.Reach.WORD, scanner.inString()), i);
    }
    return next;
  }

  /** "The order is identified by sku123" is prose; {@code create user ada identified} is not. */
  private static boolean followsUser(String text, int end) {
    return text.substring(Math.max(0, end - 80), end).toLowerCase(Locale.ROOT).contains(" user ");
  }

  private static int literal(TextScanner scanner, String text, int i) {
    if (text.startsWith("$$", i)) {
      return scanner.open(new BareValue(BareValue.Reach.LINE, scanner.inString()), i);
    }
    boolean prefixed = isOneOf(at(text, i), "EeNn") && at(text, i + 1) == '\'';
    return QuotedValue.open(scanner, text, prefixed ? i + 1 : i);
  }

  private static int endOfToken(String text, int start) {
    int end = start;
    while (end - start < 128
        && at(text, end) > ' '
        && (at(text, end) != '"' || !Extent.closesString(text, end))) {
      end++;
    }
    return end;
  }

  private static int bearer(TextScanner scanner, String text, int start) {
    return at(text, start - 1) == ' ' && KnownKeys.looksRandom(text, start, 8, "-.~+/=")
        ? scanner.open(new TokenValue("-.~+/=", ""), start)
        : NO_MATCH;
  }

  /** "Basic" is an everyday word, so what follows must decode to {@code user:password}. */
  private static int basic(TextScanner scanner, String text, int start) {
    int end = start;
    while (at(text, start - 1) == ' '
        && end - start < 128
        && (isAlphanumeric(at(text, end)) || isOneOf(at(text, end), "+/"))) {
      end++;
    }
    if (end - start < 4) {
      return NO_MATCH;
    }
    boolean colon = false;
    for (byte b : Base64.getDecoder().decode(text.substring(start, end - (end - start) % 4))) {
      if (b < ' ' && !colon) {
        return NO_MATCH;
      }
      colon |= b == ':';
    }
    return colon ? scanner.open(new TokenValue("+/=", ""), start) : NO_MATCH;
  }
}
