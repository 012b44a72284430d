package dev.sqlveil.redaction;

import static dev.sqlveil.redaction.Chars.at;
import static dev.sqlveil.redaction.Chars.isLineBreak;

/** The text of an XML element. */
final class ElementValue extends Extent {
  private static final String CDATA = "<![CDATA[";

  private final String terminator;
  private final boolean inString;

  private ElementValue(String terminator, boolean inString) {
    this.terminator = terminator;
    this.inString = inString;
  }

  /**
   * Hides the text after a start tag. With no end tag, {@code <token>} is a placeholder in prose.
   */
  static int open(TextScanner scanner, String text, int start) {
    Extent value = null;
    int from = start;
    if (text.startsWith(CDATA, start)) {
      value = new ElementValue("]]>", scanner.inString());
      from += CDATA.length();
    } else {
      int end = start;
      while (end - start < 4096 && at(text, end) != '<' && at(text, end) != '\n') {
        end++;
      }
      if (end - start == 4096 || text.startsWith("</", end) || text.startsWith("<\\/", end)) {
        value = new ElementValue("<", scanner.inString());
      }
    }
    return value == null ? TextScanner.NO_MATCH : scanner.open(value, from);
  }

  @Override
  int step(String text, int i) {
    char c = text.charAt(i);
    if (isLineBreak(c) || text.startsWith(terminator, i) || (inString && closesString(text, i))) {
      return END;
    }
    return c == '\\' && inString ? escapeLength(text, i) : 1;
  }
}
