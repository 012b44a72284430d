package dev.sqlveil.redaction;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Judges the names of fields in text and JSON, and remembers recent answers. Thread-safe. */
final class FieldNames {
  private static final int CACHE_SIZE = 1024;
  private static final int LONGEST_NAME = 128;

  /** What a field holds when its value is text, and when it is a number. */
  record Field(String name, @Nullable Category asText, @Nullable Category asNumber) {}

  private final List<String> extra;
  // Races are harmless: entries are immutable, and a lost one is computed again.
  private final @Nullable Field[] cache = new Field[CACHE_SIZE];

  FieldNames(List<String> extra) {
    this.extra = List.copyOf(extra);
  }

  static String fold(String name) {
    StringBuilder folded = new StringBuilder(name.length());
    for (int i = 0; i < name.length(); i++) {
      if (Character.isLetterOrDigit(name.charAt(i))) {
        folded.append(Character.toLowerCase(name.charAt(i)));
      }
    }
    return folded.toString();
  }

  Field lookUp(String text, int start, int end) {
    int hash = 0;
    for (int i = start; i < end; i++) {
      hash = hash * 31 + text.charAt(i);
    }
    int slot = (hash ^ (hash >>> 10)) & (CACHE_SIZE - 1);
    Field field = cache[slot];
    if (field == null
        || field.name().length() != end - start
        || !text.startsWith(field.name(), start)) {
      String name = text.substring(start, end);
      field =
          new Field(name, category("", name, ValueKind.TEXT), category("", name, ValueKind.NUMBER));
      cache[slot] = field;
    }
    return field;
  }

  /** Judges a field of the object called {@code parent}, as a column of a table of that name. */
  @Nullable Category category(String parent, String name, ValueKind kind) {
    if (!extra.isEmpty() && extra.stream().anyMatch(fold(name)::contains)) {
      return Category.CREDENTIAL;
    }
    Classification found = new ColumnRules(tail(parent), tail(name), kind).classify();
    return found == null ? null : found.category();
  }

  private static String tail(String name) {
    return name.substring(Math.max(0, name.length() - LONGEST_NAME));
  }
}
