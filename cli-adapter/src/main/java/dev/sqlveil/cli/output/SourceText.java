package dev.sqlveil.cli.output;

import java.util.List;

/** SQL text, in which places can be pointed at. Not thread-safe. */
public final class SourceText {
  private static final int CHARACTERS_BEFORE = 70;
  private static final int CHARACTERS_AFTER = 40;
  private static final String INDENT = "  ";

  private final String whole;
  private List<String> lines = List.of();

  // The last place, so that many places on one long line cost one pass over it.
  private int lastLine;
  private int lastColumn;
  private int lastIndex;

  public SourceText(String text) {
    whole = text;
  }

  /**
   * The line, cut to the part that matters, over a caret; empty if there is no such line.
   *
   * @param column counted from 1, in code points
   */
  public String pointAt(int line, int column) {
    if (lines.isEmpty()) {
      lines = whole.lines().toList();
    }
    if (line < 1 || line > lines.size()) {
      return "";
    }
    String text = lines.get(line - 1);
    int at =
        line == lastLine && lastIndex < text.length()
            ? move(text, lastIndex, column - lastColumn)
            : move(text, 0, column - 1);
    lastLine = line;
    lastColumn = column;
    lastIndex = at;
    int start = move(text, at, -CHARACTERS_BEFORE);
    int end = move(text, at, CHARACTERS_AFTER);
    String before = (start > 0 ? "..." : "") + show(text.substring(start, at));
    String after = show(text.substring(at, end)) + (end < text.length() ? "..." : "");
    return INDENT + before + after + "\n" + INDENT + " ".repeat(TerminalText.width(before)) + "^\n";
  }

  private static int move(String text, int from, int codePoints) {
    try {
      return text.offsetByCodePoints(from, codePoints);
    } catch (IndexOutOfBoundsException pastAnEnd) {
      return codePoints < 0 ? 0 : text.length();
    }
  }

  private static String show(String text) {
    return TerminalText.escape(text.replace("\t", "    "));
  }
}
