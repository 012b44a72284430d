package dev.sqlveil.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** One value as the engine's own client shows it, and how it travels in JSON. Immutable. */
final class Cell {
  static final Cell NULL = keyword("null");
  private static final Cell TRUE = keyword("true");
  private static final Cell FALSE = keyword("false");

  private static final int DIGITS_ANY_DOUBLE_HOLDS = 15;
  private static final int MAX_NUMBER_CHARS = 100;
  private static final BigDecimal MAX_SAFE_INTEGER = BigDecimal.valueOf((1L << 53) - 1);

  enum Kind {
    /** Valid JSON as it stands. */
    BARE,
    /** A string of a fixed form, such as a date, in which the redactor has nothing to find. */
    FORMATTED,
    /** A string that may hold anything. */
    TEXT
  }

  private final Kind kind;

  /** A string or its UTF-8, whichever the driver gave: most cells never need the other. */
  private final Object content;

  private Cell(Kind kind, Object content) {
    this.kind = kind;
    this.content = content;
  }

  Kind kind() {
    return kind;
  }

  String text() {
    return content instanceof byte[] utf8 ? new String(utf8, UTF_8) : (String) content;
  }

  /** Not to be changed. */
  byte[] utf8() {
    return content instanceof byte[] utf8 ? utf8 : ((String) content).getBytes(UTF_8);
  }

  /** No fewer than its characters. */
  int length() {
    return content instanceof byte[] utf8 ? utf8.length : ((String) content).length();
  }

  Cell withText(String text) {
    return new Cell(kind, text);
  }

  /** Reads one column's cell from the current row. */
  interface Reader {
    Cell read(ResultSet row) throws SQLException;
  }

  static Cell of(boolean truth) {
    return truth ? TRUE : FALSE;
  }

  static Cell text(@Nullable String text) {
    return text == null ? NULL : new Cell(Kind.TEXT, text);
  }

  static Cell formatted(@Nullable String text) {
    return text == null ? NULL : new Cell(Kind.FORMATTED, text);
  }

  static Cell formatted(byte @Nullable [] utf8) {
    return utf8 == null ? NULL : new Cell(Kind.FORMATTED, utf8);
  }

  private static Cell keyword(String word) {
    return new Cell(Kind.BARE, word.getBytes(UTF_8));
  }

  /** In hexadecimal, of which no more is made than shows that {@code maxChars} is passed. */
  static Cell bytes(String prefix, byte @Nullable [] bytes, String suffix, int maxChars) {
    if (bytes == null) {
      return NULL;
    }
    int shown = Math.min(bytes.length, maxChars);
    return formatted(prefix + HexFormat.of().withUpperCase().formatHex(bytes, 0, shown) + suffix);
  }

  /** An integer or decimal: a JSON number, unless a JavaScript client would round it. */
  static Cell exactNumber(byte @Nullable [] utf8) {
    return number(utf8, false);
  }

  static Cell exactNumber(@Nullable String text) {
    return text == null ? NULL : number(text.getBytes(UTF_8), false);
  }

  /** A binary floating-point number, which a double holds by definition. NaN is a string. */
  static Cell floatingPoint(@Nullable String text) {
    return text == null ? NULL : number(text.getBytes(UTF_8), true);
  }

  private static Cell number(byte @Nullable [] utf8, boolean isDouble) {
    if (utf8 == null) {
      return NULL;
    }
    if (isShortDecimal(utf8)) {
      return new Cell(Kind.BARE, utf8);
    }
    String text = new String(utf8, UTF_8);
    boolean bare = isJsonNumber(text) && survivesAsDouble(text, isDouble);
    return new Cell(bare ? Kind.BARE : Kind.FORMATTED, utf8);
  }

  /** Nearly every number is one, so this takes a single pass. */
  private static boolean isShortDecimal(byte[] text) {
    int length = text.length;
    if (length == 0 || length > DIGITS_ANY_DOUBLE_HOLDS) {
      return false;
    }
    int start = text[0] == '-' ? 1 : 0;
    int point = length;
    for (int i = start; i < length; i++) {
      byte next = text[i];
      if (next == '.' && point == length) {
        point = i;
      } else if (next < '0' || next > '9') {
        return false;
      }
    }
    return point > start && point != length - 1 && (point == start + 1 || text[start] != '0');
  }

  private static boolean survivesAsDouble(String number, boolean isDouble) {
    if (number.length() > MAX_NUMBER_CHARS) {
      return false;
    }
    if (skipDigits(number, 1) == number.length()) {
      return new BigDecimal(number).abs().compareTo(MAX_SAFE_INTEGER) <= 0;
    }
    double nearest = Double.parseDouble(number);
    return Double.isFinite(nearest)
        && (isDouble || BigDecimal.valueOf(nearest).compareTo(new BigDecimal(number)) == 0);
  }

  private static boolean isJsonNumber(String text) {
    int start = text.startsWith("-") ? 1 : 0;
    int end = skipDigits(text, start);
    if (end == start || (end - start > 1 && text.charAt(start) == '0')) {
      return false;
    }
    if (text.startsWith(".", end)) {
      start = end + 1;
      end = skipDigits(text, start);
    }
    if (end > start && (text.startsWith("e", end) || text.startsWith("E", end))) {
      start = text.startsWith("+", end + 1) || text.startsWith("-", end + 1) ? end + 2 : end + 1;
      end = skipDigits(text, start);
    }
    return end > start && end == text.length();
  }

  private static int skipDigits(String text, int from) {
    int at = from;
    while (at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
      at++;
    }
    return at;
  }
}
