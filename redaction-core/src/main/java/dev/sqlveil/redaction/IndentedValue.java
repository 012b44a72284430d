package dev.sqlveil.redaction;

/** The lines indented deeper than their key: a YAML block, or the inside of an XML element. */
final class IndentedValue extends Extent {
  private final int keyIndent;
  private boolean started;

  /** Starts at the end of the key's line. */
  IndentedValue(int keyIndent) {
    this.keyIndent = keyIndent;
  }

  @Override
  int advance(String text, int from, int limit, Spans spans) {
    int i = from;
    // Nothing is hidden, or counted, unless a line of the block follows.
    while (!started && i < limit && text.charAt(i) <= ' ' && step(text, i) != END) {
      i++;
    }
    started |= i < limit;
    return super.advance(text, i, limit, spans);
  }

  @Override
  int step(String text, int i) {
    if (Chars.at(text, i - 1) != '\n') {
      return 1;
    }
    int first = Chars.skipBlanks(text, i);
    boolean listItem = first - i == keyIndent && text.startsWith("- ", first);
    return first - i > keyIndent || listItem || Chars.isLineBreak(Chars.at(text, first)) ? 1 : END;
  }
}
