package dev.sqlveil.redaction;

/** ASCII character classes, and reading that takes both ends of the text for line breaks. */
final class Chars {
  private Chars() {}

  static char at(String text, int i) {
    return i >= 0 && i < text.length() ? text.charAt(i) : '\n';
  }

  static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  static boolean isLetter(char c) {
    return (char) ((c | 0x20) - 'a') < 26;
  }

  static boolean isAlphanumeric(char c) {
    return isLetter(c) || isDigit(c);
  }

  static boolean isWord(char c) {
    return isAlphanumeric(c) || c == '_';
  }

  static boolean isHex(char c) {
    return isDigit(c) || (char) ((c | 0x20) - 'a') < 6;
  }

  static boolean isBlank(char c) {
    return c == ' ' || c == '\t';
  }

  /** As {@link #at}, but a no-break space, which pages put between digits, reads as a space. */
  static char separatorAt(String text, int i) {
    char c = at(text, i);
    return c == '\u00A0' || c == '\u202F' ? ' ' : c;
  }

  static boolean isLineBreak(char c) {
    return c == '\n' || c == '\r';
  }

  static boolean isOneOf(char c, String set) {
    return set.indexOf(c) >= 0;
  }

  static boolean hasWord(String text, int i, String word) {
    return text.regionMatches(true, i, word, 0, word.length())
        && !isWord(at(text, i + word.length()));
  }

  /** Skips blanks, but no more than alignment in columns needs. */
  static int skipBlanks(String text, int from) {
    int i = from;
    while (i - from < 128 && isBlank(at(text, i))) {
      i++;
    }
    return i;
  }

  /** The position after the last character before {@code end} that is not blank. */
  static int skipBlanksBack(String text, int end) {
    int i = end;
    while (end - i < 128 && isBlank(at(text, i - 1))) {
      i--;
    }
    return i;
  }

  static int skipHex(String text, int from, int most) {
    int i = from;
    while (i - from < most && isHex(at(text, i))) {
      i++;
    }
    return i;
  }

  /** The end of a run of at most {@code most} digits. */
  static int skipDigits(String text, int from, int most) {
    int i = from;
    while (i - from < most && isDigit(at(text, i))) {
      i++;
    }
    return i;
  }
}
