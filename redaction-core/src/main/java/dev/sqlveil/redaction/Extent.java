package dev.sqlveil.redaction;

/** A hidden value whose end is still to be found. It may go on over any number of buffers. */
abstract class Extent {
  /** What {@link #step} returns where the value ends. */
  static final int END = 0;

  private boolean done;

  /** Hides the value up to its end or about {@code limit}, and returns the position reached. */
  int advance(String text, int from, int limit, Spans spans) {
    int i = from;
    while (i < limit && !done) {
      int length = step(text, i);
      done = length == END;
      i += length;
    }
    spans.add(from, i, quote());
    return i;
  }

  /** How many characters from {@code i} on surely belong to the value, or {@link #END}. */
  abstract int step(String text, int i);

  /** The quote to write around the marker. */
  String quote() {
    return "";
  }

  final void finish() {
    done = true;
  }

  final boolean isDone() {
    return done;
  }

  /** Whether the double quote at {@code i} stands where a JSON string could end. */
  static boolean closesString(String text, int i) {
    return Chars.at(text, i) == '"' && Chars.isOneOf(Chars.at(text, i + 1), ",}]: \t\r\n");
  }

  /** The length of a backslash and the character that it escapes. */
  static int escapeLength(String text, int i) {
    return Chars.isLineBreak(Chars.at(text, i + 1)) ? 1 : 2;
  }
}
