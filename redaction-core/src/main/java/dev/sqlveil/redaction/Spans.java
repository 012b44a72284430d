package dev.sqlveil.redaction;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The stretches of a text to hide. They may overlap, come in any order, and be written in steps.
 */
final class Spans {
  /**
   * @param quote written on both sides of the marker, where it replaces a JSON number
   */
  record Span(int start, int end, String quote) implements Comparable<Span> {
    @Override
    public int compareTo(Span other) {
      return start != other.start
          ? Integer.compare(start, other.start)
          : other.quote.length() - quote.length();
    }
  }

  private final List<Span> pending = new ArrayList<>();
  private int written;
  private int hiddenUntil = -1;
  private boolean markedOnLine;
  private long count;

  void add(int start, int end) {
    add(start, end, "");
  }

  void add(int start, int end, String quote) {
    if (start < end) {
      pending.add(new Span(start, end, quote));
    }
  }

  List<Span> pending() {
    return List.copyOf(pending);
  }

  /** The pending spans in order, with those that overlap joined. */
  List<Span> merged() {
    if (pending.size() < 2) {
      return pending;
    }
    Collections.sort(pending);
    List<Span> merged = new ArrayList<>();
    Span open = pending.get(0);
    for (Span span : pending) {
      if (span.start() > open.end()) {
        merged.add(open);
        open = span;
      } else if (span.end() > open.end()) {
        open = new Span(open.start(), span.end(), open.quote());
      }
    }
    merged.add(open);
    return merged;
  }

  long count() {
    return count;
  }

  Redacted apply(String text) {
    if (pending.isEmpty()) {
      return new Redacted(text, 0);
    }
    StringBuilder out = new StringBuilder(text.length() + 16);
    write(text, text.length(), out);
    return count == 0 ? new Redacted(text, 0) : new Redacted(out.toString(), (int) count);
  }

  /** Writes the text on to {@code limit}. No span added later may start before that. */
  void write(String text, int limit, StringBuilder out) {
    Collections.sort(pending);
    int next = 0;
    for (; next < pending.size() && pending.get(next).start() < limit; next++) {
      Span span = pending.get(next);
      if (span.start() > hiddenUntil) {
        copy(text, span.start(), out);
        markedOnLine = false;
        count++;
      }
      hiddenUntil = Math.max(hiddenUntil, span.end());
      hide(text, span.quote(), out);
    }
    pending.subList(0, next).clear();
    copy(text, limit, out);
  }

  private void copy(String text, int end, StringBuilder out) {
    if (written < end) {
      // On Java 17 this is a bulk copy, and append(text, written, end) is a loop.
      String piece = text.substring(written, end);
      out.append(piece);
      written = end;
    }
  }

  /** Writes one marker for each line of the hidden text, after that line's indentation. */
  private void hide(String text, String quote, StringBuilder out) {
    for (; written < hiddenUntil; written++) {
      char c = text.charAt(written);
      if (Chars.isLineBreak(c)) {
        out.append(c);
        markedOnLine = false;
      } else if (!markedOnLine) {
        if (Chars.isBlank(c)) {
          out.append(c);
        } else {
          out.append(quote).append(Redactor.MARKER).append(quote);
          markedOnLine = true;
        }
      }
    }
  }

  /** Follows the text when its first characters, all written, are dropped. */
  void shift(int dropped) {
    pending.replaceAll(
        span -> new Span(span.start() - dropped, span.end() - dropped, span.quote()));
    written -= dropped;
    hiddenUntil = Math.max(-1, hiddenUntil - dropped);
  }
}
