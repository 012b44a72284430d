package dev.sqlveil.redaction;

import java.util.Arrays;

/**
 * The stretches of a text to hide. They may overlap, come in any order, and be written in steps.
 */
final class Spans {
  private static final long[] NONE = {};

  // Start in the high half, so that sorting orders by it; then the end; then one bit for `quoted`.
  private long[] spans = NONE;
  private int size;
  private boolean sorted = true;
  private int written;
  private int hiddenUntil = -1;
  private boolean markedOnLine;
  private long count;

  void add(int start, int end) {
    add(start, end, false);
  }

  /** With {@code quoted}, the marker is written as a JSON string. */
  void add(int start, int end, boolean quoted) {
    if (start >= end) {
      return;
    }
    if (size == spans.length) {
      spans = Arrays.copyOf(spans, Math.max(4, size * 2));
    }
    long span = (long) start << 32 | (long) end << 1 | (quoted ? 1 : 0);
    sorted &= size == 0 || spans[size - 1] <= span;
    spans[size++] = span;
  }

  long count() {
    return count;
  }

  Redacted apply(String text) {
    if (size == 0) {
      return new Redacted(text, 0);
    }
    StringBuilder out = new StringBuilder(text.length() + 16);
    write(text, text.length(), out);
    String result = out.toString();
    return result.equals(text) ? new Redacted(text, 0) : new Redacted(result, (int) count);
  }

  /** Writes the text on to {@code limit}. No span added later may start before that. */
  void write(String text, int limit, StringBuilder out) {
    if (!sorted) {
      Arrays.sort(spans, 0, size);
      sorted = true;
    }
    int next = 0;
    for (; next < size && (int) (spans[next] >>> 32) < limit; next++) {
      int start = (int) (spans[next] >>> 32);
      if (start > hiddenUntil) {
        out.append(text, written, start);
        written = start;
        markedOnLine = false;
        count++;
      }
      hiddenUntil = Math.max(hiddenUntil, (int) spans[next] >>> 1);
      hide(text, (spans[next] & 1) != 0, out);
    }
    size -= next;
    System.arraycopy(spans, next, spans, 0, size);
    if (written < limit) {
      out.append(text, written, limit);
      written = limit;
    }
  }

  /** Writes one marker for each line of the hidden text, after that line's indentation. */
  private void hide(String text, boolean quoted, StringBuilder out) {
    for (; written < hiddenUntil; written++) {
      char c = text.charAt(written);
      if (Chars.isLineBreak(c)) {
        out.append(c);
        markedOnLine = false;
      } else if (!markedOnLine) {
        if (Chars.isBlank(c)) {
          out.append(c);
        } else {
          out.append(quoted ? '"' + Redactor.MARKER + '"' : Redactor.MARKER);
          markedOnLine = true;
        }
      }
    }
  }

  /** Follows the text when its first characters, all written, are dropped. */
  void shift(int dropped) {
    for (int i = 0; i < size; i++) {
      spans[i] -= (long) dropped << 32 | (long) dropped << 1;
    }
    written -= dropped;
    hiddenUntil = Math.max(-1, hiddenUntil - dropped);
  }
}
