package dev.sqlveil.redaction;

import static dev.sqlveil.redaction.Chars.at;
import static dev.sqlveil.redaction.Chars.isDigit;
import static dev.sqlveil.redaction.Chars.isLetter;
import static dev.sqlveil.redaction.Chars.isOneOf;
import static dev.sqlveil.redaction.Chars.isWord;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Tells an engine's own messages from those of {@code RAISE} and {@code SIGNAL}, where the log does
 * not say who wrote one. The shapes and words are in {@code messages.txt}.
 */
final class EngineMessages {
  private static final int LONGEST_NAME = 256;
  private static final int START = 3;
  private static final Map<String, List<String>> SHAPES_BY_START = new HashMap<>();
  private static final Set<String> WORDS = new HashSet<>();

  static {
    boolean words = false;
    for (String line : Resource.lines("messages.txt")) {
      if (line.startsWith("[")) {
        words = line.equals("[words]");
      } else if (words) {
        WORDS.addAll(List.of(line.split(" ", -1)));
      } else {
        SHAPES_BY_START
            .computeIfAbsent(line.substring(0, START), unused -> new ArrayList<>())
            .add(line);
      }
    }
  }

  private EngineMessages() {}

  /** Of a message in no known shape, only the engine's words at its two ends stay. */
  static void hideIfForeign(String text, int start, int end, Spans spans) {
    String first = text.substring(start, Math.min(text.length(), start + START));
    for (String shape : SHAPES_BY_START.getOrDefault(first, List.of())) {
      if (matches(shape, text, start, end)) {
        return;
      }
    }
    int from = start;
    for (int next; from < end && (next = endOfWord(text, from)) > from; ) {
      from = next + 1;
    }
    int to = end;
    while (from > start && to > from) {
      int blank = text.lastIndexOf(' ', to - 1);
      if (blank < from || endOfWord(text, blank + 1) != to) {
        break;
      }
      to = blank;
    }
    spans.add(from, to);
  }

  /** The end of an engine's word with its punctuation, or {@code start} if another is there. */
  private static int endOfWord(String text, int start) {
    int letters = start;
    while (isLetter(at(text, letters))) {
      letters++;
    }
    int end = isOneOf(at(text, letters), ",:;") ? letters + 1 : letters;
    return at(text, end) <= ' ' && WORDS.contains(text.substring(start, letters)) ? end : start;
  }

  private static boolean matches(String shape, String text, int start, int end) {
    int i = start;
    for (int s = 0; s < shape.length(); s++) {
      char wanted = shape.charAt(s);
      if (wanted == '*') {
        return true;
      }
      int next =
          switch (wanted) {
            case '#' -> endOfNumber(text, i);
            case '%' -> endOfName(text, i);
            default -> at(text, i) == wanted ? i + 1 : i;
          };
      if (next == i) {
        return false;
      }
      i = next;
    }
    return i >= end;
  }

  private static int endOfNumber(String text, int start) {
    int end = start;
    while (isDigit(at(text, end)) || (at(text, end) == '.' && isDigit(at(text, end + 1)))) {
      end++;
    }
    return end;
  }

  private static int endOfName(String text, int start) {
    char quote = isOneOf(at(text, start), "\"'`") ? text.charAt(start) : 0;
    for (int i = quote == 0 ? start : start + 1; i - start < LONGEST_NAME; i++) {
      char c = at(text, i);
      if (quote == 0 && !isWord(c) && !isOneOf(c, "./$[]") && c < 128) {
        return i;
      }
      if (c == quote) {
        return i + 1;
      }
    }
    return start;
  }
}
