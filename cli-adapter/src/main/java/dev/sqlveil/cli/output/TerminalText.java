package dev.sqlveil.cli.output;

import java.util.HexFormat;

/** Makes untrusted text safe to print, and measures it. */
public final class TerminalText {
  private TerminalText() {}

  /**
   * Writes out the characters that a terminal would obey or that reorder text. The escapes are
   * JSON's, so compact JSON keeps its meaning.
   */
  public static String escape(String text) {
    StringBuilder out = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (c) {
        case '\n' -> out.append("\\n");
        case '\r' -> out.append("\\r");
        case '\t' -> out.append("\\t");
        default -> append(out, c);
      }
    }
    return out.toString();
  }

  /** As {@link #escape}, but tabs and line ends stay. A lone CR would overwrite a line. */
  public static String escapeKeepingLines(String text) {
    StringBuilder out = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\n' || c == '\t' || text.startsWith("\r\n", i)) {
        out.append(c);
      } else {
        append(out, c);
      }
    }
    return out.toString();
  }

  /** How many columns escaped text takes in a terminal. */
  static int width(String text) {
    return text.codePoints().map(TerminalText::width).sum();
  }

  private static void append(StringBuilder out, char c) {
    boolean separatorOrBidi = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    if (Character.isISOControl(c) || separatorOrBidi) {
      out.append("\\u").append(HexFormat.of().toHexDigits(c));
    } else {
      out.append(c);
    }
  }

  private static int width(int c) {
    if (c < 0x300) {
      return 1;
    }
    int type = Character.getType(c);
    if (type == Character.NON_SPACING_MARK
        || type == Character.ENCLOSING_MARK
        || type == Character.FORMAT) {
      return 0;
    }
    boolean wide =
        (c >= 0x1100 && c <= 0x115f)
            || (c >= 0x2e80 && c <= 0xa4cf)
            || (c >= 0xac00 && c <= 0xd7a3)
            || (c >= 0xf900 && c <= 0xfaff)
            || (c >= 0xff00 && c <= 0xff60)
            || (c >= 0x1f300 && c <= 0x1faff)
            || (c >= 0x20000 && c <= 0x3fffd);
    return wide ? 2 : 1;
  }
}
