package dev.sqlveil.database;

import com.fasterxml.jackson.core.io.JsonStringEncoder;

/** Writes text into JSON that is built by hand, so that its length is known at every step. */
final class JsonText {
  static final String ELLIPSIS = "…";

  private JsonText() {}

  static StringBuilder appendString(StringBuilder json, String text) {
    json.append('"');
    if (needsEscapes(text)) {
      JsonStringEncoder.getInstance().quoteAsString(text, json);
    } else {
      json.append(text);
    }
    return json.append('"');
  }

  private static boolean needsEscapes(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (needsEscape(text.charAt(i))) {
        return true;
      }
    }
    return false;
  }

  static boolean needsEscape(int c) {
    return c < ' ' || c == '"' || c == '\\';
  }

  /** The text itself if it has at most {@code limit} characters, else that many ending in "…". */
  static String cut(String text, int limit) {
    if (text.length() <= limit || text.codePointCount(0, text.length()) <= limit) {
      return text;
    }
    return text.substring(0, text.offsetByCodePoints(0, Math.max(0, limit - 1))) + ELLIPSIS;
  }
}
