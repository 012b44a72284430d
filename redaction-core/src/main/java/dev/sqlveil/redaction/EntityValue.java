package dev.sqlveil.redaction;

import static dev.sqlveil.redaction.Chars.at;
import static dev.sqlveil.redaction.Chars.isLineBreak;
import static dev.sqlveil.redaction.Chars.isOneOf;

import java.util.List;

/** A value in JSON that was escaped for HTML, so that its quotes are entities. */
final class EntityValue extends Extent {
  private static final List<String> QUOTES =
      List.of(
          "&quot;",
          "&#34;",
          "&#034;",
          "&#x22;",
          "&amp;quot;",
          "&apos;",
          "&#39;",
          "&#039;",
          "&#x27;");

  private final String quote;
  private final boolean inString;
  private boolean inQuotes;
  private int depth;

  private EntityValue(String quote, boolean inQuotes, boolean inString) {
    this.quote = quote;
    this.inQuotes = inQuotes;
    this.inString = inString;
  }

  /** The escaped quote that starts at {@code i}, or nothing. */
  static String quoteAt(String text, int i) {
    for (int q = 0; at(text, i) == '&' && q < QUOTES.size(); q++) {
      if (text.startsWith(QUOTES.get(q), i)) {
        return QUOTES.get(q);
      }
    }
    return "";
  }

  /** The escaped quote that ends at {@code end}, or nothing. */
  static String quoteBefore(String text, int end) {
    for (int q = 0; at(text, end - 1) == ';' && q < QUOTES.size(); q++) {
      if (text.startsWith(QUOTES.get(q), end - QUOTES.get(q).length())) {
        return QUOTES.get(q);
      }
    }
    return "";
  }

  /** Hides the string, number, array or object at {@code i}. */
  static int open(TextScanner scanner, String text, int i, String quote) {
    String own = quoteAt(text, i);
    int start = i + own.length();
    return FieldValues.endOfNonValue(text, start) > start
            && (own.isEmpty() || text.startsWith(Redactor.MARKER + own, start))
        ? i
        : scanner.open(
            new EntityValue(own.isEmpty() ? quote : own, !own.isEmpty(), scanner.inString()),
            start);
  }

  @Override
  int step(String text, int i) {
    char c = text.charAt(i);
    if (isLineBreak(c) || (inString && closesString(text, i))) {
      return END;
    }
    if (c == '\\') {
      int escaped = inString && at(text, i + 1) == '\\' ? 2 : 1;
      return text.startsWith(quote, i + escaped) ? escaped + 1 : escapeLength(text, i);
    }
    if (text.startsWith(quote, i)) {
      inQuotes = !inQuotes;
      return depth == 0 ? END : quote.length();
    }
    if (inQuotes) {
      return 1;
    }
    if (depth == 0 && isOneOf(c, ",]} \t")) {
      return END;
    }
    depth += isOneOf(c, "[{") ? 1 : isOneOf(c, "]}") ? -1 : 0;
    return 1;
  }
}
