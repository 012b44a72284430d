package dev.sqlveil.guard;

import dev.sqlveil.schema.QualifiedName;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/**
 * A dotted name in a policy rule.
 *
 * <pre>{@code
 * NamePattern.parse("*.phone*").matches("public", "customers", "Phone_Home");   // true
 * }</pre>
 *
 * <p>Parts align from the right and ignore case. {@code *} stands for any run of characters in one
 * part. Between double quotes, dots and stars are ordinary characters and {@code ""} is one quote.
 */
public final class NamePattern {
  private final String text;

  /** For each part, the literal pieces around its stars. */
  private final List<List<String>> parts;

  private NamePattern(String text, List<List<String>> parts) {
    this.text = text;
    this.parts = parts;
  }

  /**
   * Reads a pattern as a policy writes it.
   *
   * @throws PolicyException if a part is empty or a quote is not closed
   */
  public static NamePattern parse(String text) {
    List<List<String>> parts = new ArrayList<>();
    List<String> pieces = new ArrayList<>();
    StringBuilder piece = new StringBuilder();
    boolean quoted = false;
    int partStart = 0;
    for (int i = 0; i <= text.length(); i++) {
      char next = i < text.length() ? text.charAt(i) : '.';
      if (quoted && text.startsWith("\"\"", i)) {
        piece.append('"');
        i++;
      } else if (next == '"') {
        quoted = !quoted;
      } else if (quoted || (next != '.' && next != '*')) {
        piece.append(next);
      } else {
        pieces.add(piece.toString());
        piece.setLength(0);
        if (next == '.') {
          if (i == partStart) {
            throw new PolicyException("`" + text + "` has an empty part; write * for any name");
          }
          parts.add(List.copyOf(pieces));
          pieces.clear();
          partStart = i + 1;
        }
      }
    }
    if (quoted) {
      throw new PolicyException("`" + text + "` has a double quote that is not closed");
    }
    return new NamePattern(text, List.copyOf(parts));
  }

  /** The pattern for exactly these names, quoted where they need it. */
  public static NamePattern of(String... parts) {
    StringJoiner text = new StringJoiner(".");
    for (String part : parts) {
      boolean plain = !part.isEmpty() && part.chars().noneMatch(c -> ".*\"".indexOf(c) >= 0);
      text.add(plain ? part : '"' + part.replace("\"", "\"\"") + '"');
    }
    return parse(text.toString());
  }

  /** Whether it matches (schema, table) or (schema, table, column). */
  public boolean matches(String... names) {
    return matches(parts, names);
  }

  /** Whether it could match a column of this table. */
  boolean matchesTableOfColumn(QualifiedName table) {
    return matches(parts.subList(0, parts.size() - 1), table.schema(), table.name());
  }

  private static boolean matches(List<List<String>> parts, String... names) {
    int skipped = names.length - parts.size();
    if (skipped < 0) {
      return false;
    }
    for (int i = parts.size() - 1; i >= 0; i--) {
      if (!matchesPart(parts.get(i), names[skipped + i])) {
        return false;
      }
    }
    return true;
  }

  private static boolean matchesPart(List<String> pieces, String name) {
    String first = pieces.get(0);
    if (pieces.size() == 1) {
      return first.equalsIgnoreCase(name);
    }
    if (!standsAt(first, name, 0)) {
      return false;
    }
    String last = pieces.get(pieces.size() - 1);
    int end = name.length() - last.length();
    int at = first.length();
    for (String piece : pieces.subList(1, pieces.size() - 1)) {
      while (at <= end && !standsAt(piece, name, at)) {
        at++;
      }
      at += piece.length();
    }
    return at <= end && standsAt(last, name, end);
  }

  private static boolean standsAt(String piece, String name, int offset) {
    return name.regionMatches(true, offset, piece, 0, piece.length());
  }

  /** Whether some part holds a {@code *} outside quotes. */
  public boolean hasWildcard() {
    return parts.stream().anyMatch(pieces -> pieces.size() > 1);
  }

  /** The number of dotted parts. */
  int length() {
    return parts.size();
  }

  /** Whether both match the same names, however they are quoted or capitalised. */
  boolean sameAs(NamePattern other) {
    if (parts.size() != other.parts.size()) {
      return false;
    }
    for (int i = parts.size() - 1; i >= 0; i--) {
      if (!String.join("\0", parts.get(i))
          .equalsIgnoreCase(String.join("\0", other.parts.get(i)))) {
        return false;
      }
    }
    return true;
  }

  /** The pattern as an item of a YAML list, quoted where YAML needs it. */
  public String toYaml() {
    boolean plain =
        text.chars().allMatch(c -> Character.isLetterOrDigit(c) || c == '_' || c == '.');
    return plain ? text : "'" + text.replace("'", "''") + "'";
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof NamePattern pattern && text.equals(pattern.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  /** The pattern as written. */
  @Override
  public String toString() {
    return text;
  }
}
