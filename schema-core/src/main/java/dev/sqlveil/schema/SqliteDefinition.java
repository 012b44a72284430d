package dev.sqlveil.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Picks from a CREATE TABLE or CREATE INDEX what SQLite's pragmas do not tell: expressions and
 * collations. The engine has accepted the text, so following quotes and brackets is enough.
 */
final class SqliteDefinition {
  private static final Set<Character> QUOTES = Set.of('\'', '"', '`');

  private SqliteDefinition() {}

  /** One column, constraint or index key, as words in which a bracketed group counts as one. */
  record Item(String text, List<String> words) {
    Optional<String> generatedBy() {
      return after("AS").findFirst().map(SqliteDefinition::inside);
    }

    /** The last one counts. */
    String collation() {
      return after("COLLATE")
          .reduce((first, second) -> second)
          .map(name -> isWordPart(name.charAt(0)) ? name : inside(name))
          .filter(name -> !name.equalsIgnoreCase("BINARY"))
          .orElse("");
    }

    List<String> checks() {
      return after("CHECK").map(SqliteDefinition::inside).toList();
    }

    private Stream<String> after(String keyword) {
      Stream.Builder<String> found = Stream.builder();
      for (int i = 1; i < words.size(); i++) {
        if (words.get(i - 1).equalsIgnoreCase(keyword)) {
          found.add(words.get(i));
        }
      }
      return found.build();
    }
  }

  /** The items between the statement's first brackets; a table's columns come first. */
  static List<Item> items(String sql) {
    List<Item> items = new ArrayList<>();
    List<String> words = new ArrayList<>();
    int depth = 0;
    int itemStart = 0;
    int wordStart = 0;
    for (int start = 0, end; start < sql.length(); start = end) {
      end = tokenEnd(sql, start);
      char c = sql.charAt(start);
      if (depth == 1 && (c == ',' || c == ')')) {
        items.add(new Item(sql.substring(itemStart, start).strip(), List.copyOf(words)));
        if (c == ')') {
          break;
        }
        words.clear();
        itemStart = end;
      } else if (c == '(') {
        depth++;
        itemStart = depth == 1 ? end : itemStart;
        wordStart = depth == 2 ? start : wordStart;
      } else if (c == ')') {
        if (--depth == 1) {
          words.add(sql.substring(wordStart, end));
        }
      } else if (depth == 1 && (isWordPart(c) || QUOTES.contains(c) || c == '[')) {
        words.add(sql.substring(start, end));
      }
    }
    return items;
  }

  private static int tokenEnd(String sql, int start) {
    char c = sql.charAt(start);
    int end = start + 1;
    if (QUOTES.contains(c)) {
      end = past(sql, String.valueOf(c), end);
      while (end < sql.length() && sql.charAt(end) == c) {
        end = past(sql, String.valueOf(c), end + 1);
      }
    } else if (c == '[') {
      end = past(sql, "]", end);
    } else if (sql.startsWith("--", start)) {
      end = past(sql, "\n", end);
    } else if (sql.startsWith("/*", start)) {
      end = past(sql, "*/", end + 1);
    } else if (isWordPart(c) && c != '\uFEFF') {
      while (end < sql.length() && isWordPart(sql.charAt(end))) {
        end++;
      }
    }
    return end;
  }

  private static int past(String sql, String closer, int from) {
    int at = sql.indexOf(closer, from);
    return at < 0 ? sql.length() : at + closer.length();
  }

  private static boolean isWordPart(char c) {
    return c > 127 || c == '_' || c == '$' || Character.isLetterOrDigit(c);
  }

  private static String inside(String enclosed) {
    return enclosed.substring(1, enclosed.length() - 1).strip();
  }
}
