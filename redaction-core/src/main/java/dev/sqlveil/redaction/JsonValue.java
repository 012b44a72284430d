package dev.sqlveil.redaction;

import static dev.sqlveil.redaction.Chars.at;
import static dev.sqlveil.redaction.Chars.isOneOf;
import static dev.sqlveil.redaction.Chars.isWord;
import static dev.sqlveil.redaction.Chars.skipBlanks;
import static dev.sqlveil.redaction.Chars.skipHex;

import org.jspecify.annotations.Nullable;

/** A JSON value of any shape. Its strings and numbers are hidden; keys and brackets stay. */
final class JsonValue extends Extent {
  private final String quote;
  private final boolean inString;
  private int depth;
  private boolean started;
  private @Nullable Extent scalar;
  private int closingLength;

  /** Takes the quote that strings have at this level of escaping. */
  JsonValue(String quote, boolean inString) {
    this.quote = quote;
    this.inString = inString;
  }

  @Override
  int advance(String text, int from, int limit, Spans spans) {
    int i = from;
    while (i < limit && !isDone()) {
      Extent current = scalar;
      if (current != null) {
        i = current.advance(text, i, limit, spans);
        if (current.isDone()) {
          scalar = null;
          boolean closed =
              closingLength > 0
                  && QuotedValue.escapesAt(text, i) == closingLength - 1
                  && !(inString && at(text, i) == '"');
          i += closed ? closingLength : 0;
        }
      } else {
        int length = step(text, i);
        if (length == END && scalar == null) {
          finish();
        }
        i += length;
      }
    }
    return i;
  }

  /** Steps over what stays, and notes a scalar that starts. */
  @Override
  int step(String text, int i) {
    char c = text.charAt(i);
    // A log line cut short must not hide the lines after it, which are not indented.
    boolean cutShort = at(text, i - 1) == '\n' && c > ' ';
    if ((started && depth == 0) || cutShort || (inString && c == '"')) {
      return END;
    }
    if (c <= ' ') {
      return 1;
    }
    started = true;
    int escapes = QuotedValue.escapesAt(text, i);
    if (escapes >= 0) {
      int start = i + escapes + 1;
      String delimiter = text.substring(i, start);
      int end = start;
      while (end - start < 128 && (isWord(at(text, end)) || isOneOf(at(text, end), " .-"))) {
        end++;
      }
      if (text.startsWith(delimiter, end) && at(text, skipBlanks(text, end + escapes + 1)) == ':') {
        return end + escapes + 1 - i;
      }
      if (text.startsWith(Redactor.MARKER + delimiter, start)) {
        return 2 * delimiter.length() + Redactor.MARKER.length();
      }
      scalar = new QuotedValue(text.charAt(start - 1), escapes, inString);
      closingLength = escapes + 1;
      return closingLength;
    }
    if (isWord(c) || c == '-') {
      int keyword = FieldValues.endOfNonValue(text, i);
      if (keyword > i) {
        return keyword - i;
      }
      scalar = new TokenValue(".+-", quote);
      closingLength = 0;
      return END;
    }
    depth += c == '{' || c == '[' ? 1 : (c == '}' || c == ']') && depth > 0 ? -1 : 0;
    if (c == '\\') {
      return at(text, i + 1) == 'u' && skipHex(text, i + 2, 4) == i + 6 ? 6 : escapeLength(text, i);
    }
    return 1;
  }
}
