package dev.sqlveil.cli.output;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Rows under a header, to print as a table or as CSV. */
public record Grid(List<String> header, List<? extends List<? extends @Nullable Object>> rows) {
  /** Exact numbers arrive as strings, so the text decides what is a number. */
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][-+]?\\d+)?");

  /** Spreadsheets skip leading space, and read the full-width signs too. */
  private static final Pattern FORMULA =
      Pattern.compile("[\\t\\r\\n]|[\\s\\p{Z}]*+[=+\\-@\\uff1d\\uff0b\\uff0d\\uff20]");

  private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",;\\t\\r\\n]|^ | $|^$");

  /** A longer cell sticks out, rather than widen every row. */
  private static final int MAX_PADDED_WIDTH = 60;

  private static final int MAX_PLAIN_SCALE = 40;

  /** Aligned columns, one line a row. */
  public String table() {
    List<List<String>> lines = new ArrayList<>();
    lines.add(header.stream().map(TerminalText::escape).toList());
    for (List<? extends @Nullable Object> row : rows) {
      lines.add(
          row.stream()
              .map(cell -> cell == null ? "NULL" : TerminalText.escape(text(cell)))
              .toList());
    }
    int[] widths = new int[header.size()];
    boolean[] numeric = new boolean[header.size()];
    List<String> rule = new ArrayList<>();
    for (int i = 0; i < widths.length; i++) {
      int column = i;
      int widest =
          lines.stream().mapToInt(line -> TerminalText.width(line.get(column))).max().orElse(0);
      widths[i] = Math.min(widest, MAX_PADDED_WIDTH);
      numeric[i] =
          rows.stream()
              .map(row -> row.get(column))
              .allMatch(cell -> cell == null || NUMBER.matcher(text(cell)).matches());
      rule.add("-".repeat(widths[i]));
    }
    lines.add(1, rule);
    return lines.stream().map(line -> align(line, widths, numeric)).collect(joining());
  }

  /** RFC 4180 with LF line ends. NULL is an empty field, and an empty string is {@code ""}. */
  public String csv() {
    StringBuilder out = new StringBuilder(csvLine(header));
    rows.forEach(row -> out.append(csvLine(row)));
    return out.toString();
  }

  private static String align(List<String> cells, int[] widths, boolean[] toRight) {
    List<String> padded = new ArrayList<>();
    for (int i = 0; i < cells.size(); i++) {
      String cell = cells.get(i);
      String padding = " ".repeat(Math.max(0, widths[i] - TerminalText.width(cell)));
      boolean last = i == cells.size() - 1;
      padded.add(toRight[i] ? padding + cell : last ? cell : cell + padding);
    }
    return String.join("  ", padded) + "\n";
  }

  private static String csvLine(List<? extends @Nullable Object> cells) {
    return cells.stream()
        .map(cell -> cell == null ? "" : csvField(text(cell)))
        .collect(joining(",", "", "\n"));
  }

  private static String csvField(String text) {
    boolean formula = FORMULA.matcher(text).lookingAt() && !NUMBER.matcher(text).matches();
    String field = (formula ? "'" : "") + TerminalText.escapeKeepingLines(text);
    return NEEDS_QUOTES.matcher(field).find() ? '"' + field.replace("\"", "\"\"") + '"' : field;
  }

  private static String text(Object cell) {
    return cell instanceof BigDecimal number && Math.abs(number.scale()) <= MAX_PLAIN_SCALE
        ? number.toPlainString()
        : cell.toString();
  }
}
