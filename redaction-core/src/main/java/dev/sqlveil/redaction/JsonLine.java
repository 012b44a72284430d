package dev.sqlveil.redaction;

import static dev.sqlveil.redaction.Chars.at;
import static dev.sqlveil.redaction.Chars.isAlphanumeric;
import static dev.sqlveil.redaction.Chars.isOneOf;

import dev.sqlveil.redaction.Spans.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A line made only of JSON's tokens. A user's pattern or literal knows nothing of them, so its
 * matches are fitted to the line's values, which keeps the JSON valid.
 */
final class JsonLine {
  private static final Pattern NUMBER = Pattern.compile("-?\\d++(\\.\\d++)?([eE][+-]?\\d++)?");

  private final String text;
  // The insides of strings, and with a quote the numbers and keywords.
  private final List<Span> values;
  private int value;
  private int character;

  private JsonLine(String text, List<Span> values) {
    this.text = text;
    this.values = values;
  }

  /** Null if the line holds anything else, or only a bare value. */
  static @Nullable JsonLine of(String text, int start, int end) {
    List<Span> values = new ArrayList<>();
    boolean syntax = false;
    for (int i = start, next; i < end; i = next) {
      char c = text.charAt(i);
      next = i + 1;
      if (c == '"') {
        while (next < end && text.charAt(next) != '"') {
          next += text.charAt(next) == '\\' ? 2 : 1;
        }
        if (next >= end) {
          return null;
        }
        values.add(new Span(i + 1, next++, ""));
        syntax = true;
      } else if (isOneOf(c, "{}[]")) {
        syntax = true;
      } else if (c > ' ' && c != ',' && c != ':') {
        while (next < end && (isAlphanumeric(at(text, next)) || isOneOf(at(text, next), ".+-"))) {
          next++;
        }
        if (!isBareValue(text.substring(i, next))) {
          return null;
        }
        values.add(new Span(i, next, "\""));
      }
    }
    return syntax ? new JsonLine(text, values) : null;
  }

  private static boolean isBareValue(String token) {
    return token.equals("true")
        || token.equals("false")
        || token.equals("null")
        || NUMBER.matcher(token).matches();
  }

  /** Hides the values that a match touches. Matches must come in order, without overlap. */
  void hide(Span match, int notBefore, Spans spans) {
    while (value < values.size() && values.get(value).end() <= match.start()) {
      value++;
    }
    for (int i = value; i < values.size() && values.get(i).start() < match.end(); i++) {
      Span token = values.get(i);
      if (token.quote().isEmpty()) {
        int start = startOfCharacter(token, Math.max(match.start(), token.start()));
        int last = startOfCharacter(token, Math.min(match.end(), token.end()) - 1);
        spans.add(Math.max(start, notBefore), Math.min(token.end(), last + lengthAt(last)));
      } else {
        spans.add(Math.max(token.start(), notBefore), token.end(), token.quote());
      }
    }
  }

  /** An escape is hidden whole or not at all. */
  private int startOfCharacter(Span string, int position) {
    character = Math.max(character, string.start());
    while (character + lengthAt(character) <= position) {
      character += lengthAt(character);
    }
    return character;
  }

  private int lengthAt(int i) {
    return at(text, i) != '\\' ? 1 : at(text, i + 1) == 'u' ? 6 : 2;
  }
}
