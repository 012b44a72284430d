package dev.sqlveil.redaction;

import static dev.sqlveil.redaction.Chars.at;
import static dev.sqlveil.redaction.Chars.hasWord;
import static dev.sqlveil.redaction.Chars.isDigit;
import static dev.sqlveil.redaction.Chars.isWord;
import static dev.sqlveil.redaction.Chars.skipBlanksBack;
import static dev.sqlveil.redaction.Chars.skipDigits;

import java.util.List;

/**
 * Hides the strings, numbers and comments of logged SQL. A log does not say how its session read
 * backslashes, so the text is read both ways and what is a literal in either is hidden.
 */
final class SqlLiterals {
  private static final List<String> BEFORE_NAME =
      List.of("from", "into", "update", "join", "table", "as");
  private static final List<String> BEFORE_SIZE = List.of("limit", "offset");

  private final String text;
  private final boolean postgresql;
  private final boolean backslashEscapes;
  private final Spans spans;

  private SqlLiterals(String text, boolean postgresql, boolean backslashEscapes, Spans spans) {
    this.text = text;
    this.postgresql = postgresql;
    this.backslashEscapes = backslashEscapes;
    this.spans = spans;
  }

  static void hide(String text, int from, LogFormat format, Spans spans) {
    boolean postgresql = format == LogFormat.POSTGRESQL;
    new SqlLiterals(text, postgresql, false, spans).scan(from);
    if (text.indexOf('\\', from) >= 0 || (!postgresql && text.indexOf('#', from) >= 0)) {
      new SqlLiterals(text, postgresql, true, spans).scan(from);
    }
  }

  private void scan(int from) {
    for (int i = from; i < text.length(); ) {
      char c = text.charAt(i);
      if (c == '\'') {
        boolean escapeString =
            postgresql && (at(text, i - 1) | 0x20) == 'e' && !isWord(at(text, i - 2));
        i = hide(i + 1, endOfQuoted(i, backslashEscapes || escapeString)) + 1;
      } else if (c == '"' || (c == '`' && !postgresql)) {
        i = doubleQuoted(i);
      } else if (text.startsWith("--", i) || (c == '#' && backslashEscapes && !postgresql)) {
        i = lineComment(i);
      } else if (text.startsWith("/*", i)) {
        i = hide(i + 2, endOfComment(i)) + 2;
      } else if (c == '$') {
        i = dollar(i);
      } else if (isDigit(c)) {
        i = number(i);
      } else if (isWord(c) || c > 127) {
        do {
          c = at(text, ++i);
        } while (isWord(c) || c == '$' || c > 127);
      } else {
        i++;
      }
    }
  }

  private int hide(int start, int end) {
    spans.add(start, end);
    return end;
  }

  private int endOfQuoted(int open, boolean escapes) {
    char quote = text.charAt(open);
    for (int i = open + 1; i < text.length(); i++) {
      char c = text.charAt(i);
      if ((c == '\\' && escapes) || (c == quote && at(text, i + 1) == quote)) {
        i++;
      } else if (c == quote) {
        return i;
      }
    }
    return text.length();
  }

  /** A name on PostgreSQL. On MySQL it is a string, except where only a name can stand. */
  private int doubleQuoted(int open) {
    int close = endOfQuoted(open, backslashEscapes && !postgresql);
    boolean name =
        text.charAt(open) == '`'
            || postgresql
            || at(text, open - 1) == '.'
            || at(text, close + 1) == '.'
            || follows(open, BEFORE_NAME);
    // The quote may instead end the `SQL statement "..."` around us, and put the rest out of step.
    boolean simple = close < text.length() && text.substring(open, close).indexOf('\'') < 0;
    if (name && !simple) {
      return postgresql && text.charAt(open) == '"' && at(text, open + 1) <= ' '
          ? open + 1
          : hide(open + 1, close) + 1;
    }
    return (name ? close : hide(open + 1, close)) + 1;
  }

  /** On MySQL, {@code 1--'a} is not a comment; its string may go on over the next lines. */
  private int lineComment(int start) {
    int newline = text.indexOf('\n', start);
    int end = newline < 0 ? text.length() : newline;
    if (!postgresql && text.charAt(start) == '-' && at(text, start + 2) > ' ') {
      return start + 2;
    }
    return hide(Math.min(end, start + 2), end);
  }

  private int endOfComment(int start) {
    int depth = 1;
    for (int i = start + 2; i < text.length(); i++) {
      if (text.startsWith("*/", i) && --depth == 0) {
        return i;
      }
      depth += postgresql && text.startsWith("/*", i) ? 1 : 0;
    }
    return text.length();
  }

  private int dollar(int start) {
    if (isDigit(at(text, start + 1))) {
      return skipDigits(text, start + 1, 5);
    }
    int end = start + 1;
    while (isWord(at(text, end)) || at(text, end) > 127) {
      end++;
    }
    if (at(text, end) != '$' || end - start > 64) {
      return end;
    }
    String tag = text.substring(start, end + 1);
    int close = text.indexOf(tag, end + 1);
    return hide(end + 1, close < 0 ? text.length() : close) + tag.length();
  }

  private int number(int start) {
    int end = start;
    while (isWord(at(text, end)) || (at(text, end) == '.' && isDigit(at(text, end + 1)))) {
      end++;
    }
    return follows(start, BEFORE_SIZE) ? end : hide(start, end);
  }

  private boolean follows(int i, List<String> keywords) {
    int end = skipBlanksBack(text, i);
    for (String keyword : keywords) {
      int start = end - keyword.length();
      if (!isWord(at(text, start - 1)) && hasWord(text, start, keyword)) {
        return true;
      }
    }
    return false;
  }
}
