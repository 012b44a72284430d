package dev.sqlveil.guard.syntax;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.StringTokenizer;

/**
 * A fixed run of words and slots in an engine's grammar, such as {@code DEFAULT <expr> ON EMPTY}.
 * The words before the first slot decide whether it applies.
 *
 * <p>The slots: {@code <expr>}; {@code <operand>}, which stops before a comparison; {@code <exprs>}
 * and {@code <names>}, lists in parentheses; {@code <name>}, a word or string that names no column
 * or table; {@code <constant>}; {@code <type>}; and {@code <columns>}, the columns that a table
 * function declares.
 */
public record Phrase(List<String> parts, int leadingWords) {
  Phrase(List<String> parts) {
    this(parts, countLeadingWords(parts));
  }

  /** Spells out patterns in which <code>{A|B C|}</code> offers a choice. The longest come first. */
  public static List<Phrase> all(String... patterns) {
    List<Phrase> phrases = new ArrayList<>();
    for (String pattern : patterns) {
      expand(pattern, phrases);
    }
    phrases.sort(Comparator.comparingInt(phrase -> -phrase.leadingWords()));
    return List.copyOf(phrases);
  }

  /** The words of a text, split at white space. */
  public static List<String> words(String text) {
    List<String> words = new ArrayList<>();
    for (var tokenizer = new StringTokenizer(text); tokenizer.hasMoreTokens(); ) {
      words.add(tokenizer.nextToken());
    }
    return List.copyOf(words);
  }

  private static void expand(String pattern, List<Phrase> phrases) {
    int open = pattern.indexOf('{');
    if (open < 0) {
      phrases.add(new Phrase(words(pattern)));
      return;
    }
    int close = pattern.indexOf('}', open);
    for (String choice : pattern.substring(open + 1, close).split("\\|", -1)) {
      expand(pattern.substring(0, open) + choice + pattern.substring(close + 1), phrases);
    }
  }

  private static int countLeadingWords(List<String> parts) {
    int count = 0;
    while (count < parts.size() && !isSlot(parts.get(count))) {
      count++;
    }
    return count;
  }

  private static boolean isSlot(String part) {
    return part.length() > 2 && part.charAt(0) == '<' && Character.isLetter(part.charAt(1));
  }
}
