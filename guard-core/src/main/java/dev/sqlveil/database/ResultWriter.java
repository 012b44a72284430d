package dev.sqlveil.database;

import dev.sqlveil.guard.Policy;
import dev.sqlveil.redaction.Redacted;
import dev.sqlveil.redaction.Redactor;
import java.util.ArrayList;
import java.util.List;

/** Redacts, then cuts, then writes each row's JSON once, until a cap is reached. */
final class ResultWriter {
  private static final int MAX_WARNINGS = 2;

  /** Room for the flag, the warnings and the count of redactions. */
  private static final int TAIL_CHARS = 290;

  /** Room for the fence that goes around a reply. */
  private static final int ENVELOPE_CHARS = 160;

  private static final int MAX_LABEL_CHARS = 256;

  /** Dates, masks and tokens are useless when cut. */
  private static final int MIN_FORMATTED_CHARS = 64;

  /** MCP carries the JSON twice, once as a string, in a message of at most 1 MiB. */
  private static final int MAX_WIRE_BYTES = 1_000_000;

  private final Policy policy;
  private final Redactor redactor;
  private final List<QueryResult.Column> columns = new ArrayList<>();
  private final int rowLimit;
  private final int maxChars;
  private final int maxCellChars;
  private final JsonBytes json = new JsonBytes();
  private final List<String> warnings = new ArrayList<>();
  private int rows;
  private int redacted;
  private int cutCells;

  ResultWriter(Policy policy, Redactor redactor, List<QueryResult.Column> columns, int rowLimit) {
    this.policy = policy;
    this.redactor = redactor;
    for (QueryResult.Column column : columns) {
      this.columns.add(withShortLabel(column));
    }
    this.rowLimit = rowLimit;
    int cap = policy.maxResponseChars();
    this.maxChars = cap - TAIL_CHARS - Math.min(ENVELOPE_CHARS, cap / 20);
    this.maxCellChars = policy.maxCellChars();
    writeColumns();
  }

  private static QueryResult.Column withShortLabel(QueryResult.Column column) {
    return new QueryResult.Column(
        JsonText.cut(column.name(), MAX_LABEL_CHARS), column.type(), column.masked());
  }

  private void writeColumns() {
    var head = new StringBuilder(256).append("{\"columns\":[");
    String separator = "";
    for (QueryResult.Column column : columns) {
      JsonText.appendString(head.append(separator).append("{\"name\":"), column.name());
      JsonText.appendString(head.append(",\"type\":"), column.type());
      head.append(column.masked() ? ",\"masked\":true}" : "}");
      separator = ",";
    }
    json.raw(head.append("],\"rows\":["));
    if (!fits()) {
      throw tooWide();
    }
  }

  private SqlveilException tooWide() {
    return new SqlveilException(
        "result_too_large",
        "%s columns do not fit in a reply of %s characters."
            .formatted(columns.size(), policy.maxResponseChars()),
        "Name only the columns that you need.");
  }

  /** Call when there is one more row. False means that it is left out, with all that follow. */
  boolean acceptsRow() {
    if (rows < rowLimit) {
      return true;
    }
    String raise =
        rowLimit < policy.maxRows() ? ", or raise limit (up to " + policy.maxRows() + ")" : "";
    warnings.add(
        "Only the first %s rows are shown. Add a WHERE clause, aggregate%s."
            .formatted(rows, raise.isEmpty() ? " or page with OFFSET" : raise));
    return false;
  }

  /** Redacts a cell as soon as it is read, and keeps no more of it than can be shown. */
  Prepared prepare(Cell cell) {
    Prepared safe =
        cell.kind() == Cell.Kind.TEXT && policy.scanValues()
            ? redact(cell.text())
            : new Prepared(cell, 0, false);
    return safe.cut(maxCellChars);
  }

  private Prepared redact(String text) {
    Redacted safe = looksLikeJson(text) ? redactor.redactJson(text) : redactor.redactCounting(text);
    return new Prepared(Cell.text(safe.text()), safe.count(), false);
  }

  /** MariaDB and SQLite keep JSON in text columns, so the type does not tell. */
  private static boolean looksLikeJson(String text) {
    String start = text.stripLeading();
    return !start.isEmpty() && (start.charAt(0) == '{' || start.charAt(0) == '[');
  }

  /** A cell that may be shown. */
  record Prepared(Cell cell, int redacted, boolean wasCut) {
    private Prepared cut(int maxChars) {
      int limit =
          cell.kind() == Cell.Kind.TEXT ? maxChars : Math.max(maxChars, MIN_FORMATTED_CHARS);
      if (cell.kind() == Cell.Kind.BARE || cell.length() <= limit) {
        return this;
      }
      String whole = cell.text();
      String text = JsonText.cut(whole, limit);
      return text.equals(whole) ? this : new Prepared(cell.withText(text), redacted, true);
    }
  }

  /** False means that the reply is full: this row is left out, with all that follow. */
  boolean add(Prepared[] row) {
    if (tryAdd(row)) {
      return true;
    }
    if (rows > 0) {
      warnings.add(
          "Only the first %s rows fit in the reply. Select fewer columns, add a WHERE clause or aggregate."
              .formatted(rows));
      return false;
    }
    // A first row with shorter cells says more than no row.
    for (int chars = Math.min(maxCellChars, maxChars); chars > 1; ) {
      chars = chars * 3 / 4;
      for (int i = 0; i < row.length; i++) {
        row[i] = row[i].cut(chars);
      }
      if (tryAdd(row)) {
        return true;
      }
    }
    throw tooWide();
  }

  private boolean tryAdd(Prepared[] row) {
    json.keep();
    if (rows > 0) {
      json.sign(',');
    }
    json.sign('[');
    for (int i = 0; i < row.length && json.chars() <= maxChars; i++) {
      Cell cell = row[i].cell();
      if (i > 0) {
        json.sign(',');
      }
      if (cell.kind() == Cell.Kind.BARE) {
        json.bare(cell.utf8());
      } else {
        json.string(cell.utf8());
      }
    }
    json.sign(']');
    if (!fits()) {
      json.undo();
      return false;
    }
    for (Prepared cell : row) {
      redacted += cell.redacted();
      cutCells += cell.wasCut() ? 1 : 0;
    }
    rows++;
    return true;
  }

  private boolean fits() {
    return json.chars() <= maxChars && json.wireBytes() <= MAX_WIRE_BYTES - 3 * TAIL_CHARS;
  }

  /** Says that the reply is incomplete for a reason other than a cap. */
  void flagIncomplete(String reason) {
    warnings.add(0, reason);
  }

  QueryResult finish() {
    if (cutCells > 0) {
      warnings.add(
          "%s long %s cut, ending in %s. Read the rest with substr()."
              .formatted(cutCells, cutCells == 1 ? "cell was" : "cells were", JsonText.ELLIPSIS));
    }
    if (warnings.size() > MAX_WARNINGS) {
      warnings.remove(MAX_WARNINGS);
    }
    boolean truncated = !warnings.isEmpty();
    var tail = new StringBuilder(64);
    tail.append("],\"truncated\":").append(truncated).append(",\"warnings\":[");
    for (int i = 0; i < warnings.size(); i++) {
      JsonText.appendString(tail.append(i == 0 ? "" : ","), warnings.get(i));
    }
    tail.append(']');
    if (redacted > 0) {
      tail.append(",\"redacted\":").append(redacted);
    }
    json.raw(tail.append('}'));
    return new QueryResult(json.toArray(), columns, rows, truncated, warnings, redacted);
  }
}
