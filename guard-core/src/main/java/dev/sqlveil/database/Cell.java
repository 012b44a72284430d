package dev.sqlveil.database;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** One value as the engine's own client shows it, and how it travels in JSON. */
record Cell(Kind kind, String text) {
  static final Cell NULL = new Cell(Kind.BARE, "null");
  static final Cell TRUE = new Cell(Kind.BARE, "true");
  static final Cell FALSE = new Cell(Kind.BARE, "false");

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

  /** Reads one column's cell from the current row. */
  interface Reader {
    Cell read(ResultSet row) throws SQLException;
  }

  static Cell text(@Nullable String text) {
    return text == null ? NULL : new Cell(Kind.TEXT, text);
  }

  static Cell formatted(@Nullable String text) {
    return text == null ? NULL : new Cell(Kind.FORMATTED, text);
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
  static Cell exactNumber(@Nullable String text) {
    return number(text, false);
  }

  /** A binary floating-point number, which a double holds by definition. NaN is a string. */
  static Cell floatingPoint(@Nullable String text) {
    return number(text, true);
  }

  private static Cell number(@Nullable String text, boolean isDouble) {
    if (text == null) {
      return NULL;
    }
    boolean bare = isShortDecimal(text) || (isJsonNumber(text) && survivesAsDouble(text, isDouble));
    return new Cell(bare ? Kind.BARE : Kind.FORMATTED, text);
  }

  /** Nearly every number is one, so this takes a single pass. */
  private static boolean isShortDecimal(String text) {
    int length = text.length();
    if (length == 0 || length > DIGITS_ANY_DOUBLE_HOLDS) {
      return false;
    }
    int start = text.charAt(0) == '-' ? 1 : 0;
    int point = length;
    for (int i = start; i < length; i++) {
      char c = text.charAt(i);
      if (c == '.' && point == length) {
        point = i;
      } else if (c < '0' || c > '9') {
        return false;
      }
    }
    return point > start
        && point != length - 1
        && (point == start + 1 || text.charAt(start) != '0');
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
