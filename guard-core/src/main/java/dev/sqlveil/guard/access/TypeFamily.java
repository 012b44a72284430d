package dev.sqlveil.guard.access;

import java.util.Locale;
import java.util.regex.Pattern;

/** Types whose values compare with each other without a conversion that could lose something. */
public enum TypeFamily {
  TEXT,
  NUMBER,
  /**
   * Dates, UUIDs, addresses and the rest: written as strings, and comparable only with their own
   * type.
   */
  OTHER;

  private static final Pattern NUMBERS =
      Pattern.compile(
          "(unsigned )?((tiny|small|medium|big ?)?int(eger|[248])?|numeric|dec(imal)?|real|double|float[48]?)\\b.*");
  private static final Pattern TEXTS =
      Pattern.compile(
          "(\\w+\\.)?(national|n?(var|bp)?char(acter)?|(tiny|medium|long|ci)?text|clob|enum)\\b.*");

  public static TypeFamily of(String type) {
    String lower = type.toLowerCase(Locale.ROOT);
    if (lower.endsWith("]")) {
      return OTHER;
    }
    return NUMBERS.matcher(lower).matches()
        ? NUMBER
        : TEXTS.matcher(lower).matches() ? TEXT : OTHER;
  }
}
