package dev.sqlveil.redaction;

import static dev.sqlveil.redaction.Chars.at;
import static dev.sqlveil.redaction.Chars.isAlphanumeric;
import static dev.sqlveil.redaction.Chars.isBlank;
import static dev.sqlveil.redaction.Chars.isLetter;
import static dev.sqlveil.redaction.Chars.isLineBreak;
import static dev.sqlveil.redaction.Chars.isOneOf;
import static dev.sqlveil.redaction.Chars.isWord;
import static dev.sqlveil.redaction.Chars.skipBlanks;

/**
 * A value without quotes. Passwords hold punctuation, so it ends only where the next thing starts.
 */
final class BareValue extends Extent {
  /** What the value may hold besides. */
  enum Reach {
    /** No blanks. */
    WORD,
    /** Blanks, up to the next {@code name=}: YAML, properties and connection strings. */
    PHRASE,
    /** All to the end of the line: a header. */
    LINE
  }

  private static final String CLOSERS = ";,&)]}'\"";

  private final Reach reach;
  private final boolean inString;

  BareValue(Reach reach, boolean inString) {
    this.reach = reach;
    this.inString = inString;
  }

  @Override
  int step(String text, int i) {
    char c = text.charAt(i);
    if (isAlphanumeric(c)) {
      return 1;
    }
    if (isLineBreak(c) || (inString && closesString(text, i))) {
      return END;
    }
    if (c == '\\') {
      boolean ends =
          inString
              && (isOneOf(at(text, i + 1), "nr")
                  || (reach != Reach.LINE && closesString(text, i + 1)));
      return ends ? END : inString ? escapeLength(text, i) : 1;
    }
    if (reach == Reach.LINE) {
      return c == '\'' && at(text, i + 1) <= ' ' ? END : 1;
    }
    if (isBlank(c)) {
      int next = skipBlanks(text, i);
      return reach == Reach.WORD || isOneOf(at(text, next), "#\r\n") || startsField(text, next)
          ? END
          : next - i;
    }
    if (isOneOf(c, CLOSERS)) {
      int next = i + 1;
      while (next - i < 8 && isOneOf(at(text, next), CLOSERS)) {
        next++;
      }
      int word = skipBlanks(text, next);
      boolean ends =
          isLineBreak(at(text, word))
              || (word > next && reach == Reach.WORD)
              || startsField(text, word);
      return ends ? END : 1;
    }
    return c == '<' && at(text, i + 1) == '/' ? END : 1;
  }

  /** Whether {@code name=} or {@code name: } starts here. ADO.NET's names have two words. */
  private static boolean startsField(String text, int start) {
    boolean twoWords = at(text, start - 1) == ';';
    int i = start;
    while (i - start < 40
        && (isWord(at(text, i)) || isOneOf(at(text, i), twoWords ? ".- " : ".-"))) {
      i++;
    }
    return i > start
        && isLetter(at(text, start))
        && (at(text, i) == '=' || (at(text, i) == ':' && isBlank(at(text, i + 1))));
  }
}
