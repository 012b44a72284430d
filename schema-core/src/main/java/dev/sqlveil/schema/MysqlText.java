package dev.sqlveil.schema;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Undoes the ways in which MySQL and MariaDB spell values in their information_schema. */
final class MysqlText {
  private static final Pattern BARE_DEFAULT =
      Pattern.compile("((tiny|small|medium|big)?int|decimal|float|double|bit|(var)?binary)\\b.*");

  private MysqlText() {}

  /** MySQL escapes a stored expression once more, as if it were the inside of a string. */
  static String expression(Dialect dialect, String printed) {
    if (dialect != Dialect.MYSQL || printed.isEmpty()) {
      return printed;
    }
    StringBuilder plain = new StringBuilder();
    for (int i = 0; i < printed.length(); i++) {
      char c = printed.charAt(i);
      plain.append(c == '\\' && i + 1 < printed.length() ? unescaped(printed.charAt(++i)) : c);
    }
    return decoded(plain.toString());
  }

  /** It also takes each byte of the expression's UTF-8 for a character, even within names. */
  private static String decoded(String text) {
    String decoded = new String(text.getBytes(ISO_8859_1), UTF_8);
    return new String(decoded.getBytes(UTF_8), ISO_8859_1).equals(text) ? decoded : text;
  }

  /** As an SQL expression. MariaDB prints one; MySQL prints a constant without its quotes. */
  static @Nullable String defaultValue(
      Dialect dialect, @Nullable String printed, String type, String extra) {
    if (printed == null || dialect == Dialect.MARIADB) {
      return "NULL".equals(printed) ? null : printed;
    }
    if (extra.contains("DEFAULT_GENERATED")) {
      return expression(dialect, printed);
    }
    return BARE_DEFAULT.matcher(type).matches()
        ? printed
        : "'" + printed.replace("\\", "\\\\").replace("'", "''") + "'";
  }

  /** The members of {@code enum('a','it''s')} or of a {@code set}. */
  static List<String> enumValues(String type) {
    if (!type.startsWith("enum(") && !type.startsWith("set(")) {
      return List.of();
    }
    List<String> values = new ArrayList<>();
    for (int i = type.indexOf('\''); i >= 0; i = type.indexOf('\'', i + 1)) {
      StringBuilder value = new StringBuilder();
      while (++i < type.length() - 1 && (type.charAt(i) != '\'' || type.charAt(i + 1) == '\'')) {
        char c = type.charAt(i);
        value.append(c == '\\' || c == '\'' ? unescaped(type.charAt(++i)) : c);
      }
      values.add(value.toString());
    }
    return values;
  }

  private static char unescaped(char afterBackslash) {
    return switch (afterBackslash) {
      case 'n' -> '\n';
      case 'r' -> '\r';
      case '0' -> '\0';
      case 'Z' -> '\032';
      default -> afterBackslash;
    };
  }
}
