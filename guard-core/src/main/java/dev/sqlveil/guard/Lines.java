package dev.sqlveil.guard;

import dev.sqlveil.guard.syntax.Code;

/** Turns offsets into positions. Offsets that only grow cost one pass over the text in all. */
final class Lines {
  private final String text;
  private int offset;
  private int line = 1;
  private int column = 1;

  Lines(String text) {
    this.text = text;
  }

  Position at(int target) {
    if (target < offset) {
      offset = 0;
      line = 1;
      column = 1;
    }
    for (; offset < Math.min(target, text.length()); offset++) {
      if (endsLine(offset)) {
        line++;
        column = 1;
      } else if (!Character.isLowSurrogate(text.charAt(offset))
          && !(offset == 0 && text.charAt(0) == '\uFEFF')) {
        column++;
      }
    }
    return new Position(line, column);
  }

  private boolean endsLine(int index) {
    return text.charAt(index) == '\n'
        || (text.charAt(index) == '\r' && !text.startsWith("\n", index + 1));
  }

  Violation violation(Code code, int target, String message, String hint) {
    Position position = at(target);
    return new Violation(code.id(), message, hint, position.line(), position.column());
  }
}
