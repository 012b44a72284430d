package dev.sqlveil.schema.snapshot;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One difference between two catalogs.
 *
 * @param object what differs, such as {@code table}, {@code column} or {@code foreign key}
 * @param name the object's name, with those of its schema and table
 * @param property for a changed object, what about it changed, such as {@code type}; else empty
 * @param before the property's old value, or a removed object's description; else empty
 * @param after the property's new value, or an added object's description; else empty
 */
public record Change(
    Kind kind, String object, String name, String property, String before, String after) {
  private static final Pattern LINE_BREAK = Pattern.compile("\\R\\s*");
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}]");

  /** How the second catalog differs from the first. */
  public enum Kind {
    ADDED,
    REMOVED,
    CHANGED
  }

  /**
   * One line that is safe on a terminal: {@code ~ column public.orders.total type: int -> bigint}.
   */
  @Override
  public String toString() {
    String subject = object + " " + name;
    String line =
        switch (kind) {
          case ADDED -> "+ " + subject + " " + after;
          case REMOVED -> "- " + subject + " " + before;
          case CHANGED ->
              "~ " + subject + " " + property + ": " + shown(before) + " -> " + shown(after);
        };
    return UNPRINTABLE
        .matcher(LINE_BREAK.matcher(line.strip()).replaceAll(" "))
        .replaceAll(
            found -> Matcher.quoteReplacement("\\u%04x".formatted(found.group().codePointAt(0))));
  }

  private static String shown(String value) {
    return value.isEmpty() ? "(none)" : value;
  }
}
