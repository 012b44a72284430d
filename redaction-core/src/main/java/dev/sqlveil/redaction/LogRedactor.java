package dev.sqlveil.redaction;

import static dev.sqlveil.redaction.RaisedMessages.isRaised;

import java.util.List;
import java.util.Set;

/**
 * Redacts a log entry that may quote SQL and row values.
 *
 * <pre>{@code
 * LogRedactor.of(Redactor.defaults()).redact("DETAIL:  Key (name)=(Ada) already exists.").text();
 * // DETAIL:  Key (name)=(<redacted>) already exists.
 * }</pre>
 *
 * <p>Beyond what its {@link Redactor} finds, it hides SQL literals and comments, bind parameters,
 * and the values in error messages. It reads PostgreSQL's stderr, CSV and JSON logs, MySQL's and
 * MariaDB's error, general and slow logs, and programs' logs that quote those engines. A value that
 * a program writes into a sentence of its own is not found. Immutable and thread-safe.
 */
public final class LogRedactor {
  private static final Set<String> SQL_KEYS =
      Set.of("statement", "query", "internalquery", "sql", "querytext", "dbstatement");
  private static final Set<String> VALUE_KEYS = Set.of("parameters", "params", "bindings", "binds");
  private static final Set<String> RAISED_KEYS = Set.of("message", "detail", "hint");
  private static final Redacted HIDDEN = new Redacted(Redactor.MARKER, 1);
  // The columns of PostgreSQL's csvlog.
  private static final Set<Integer> CSV_MESSAGES = Set.of(13, 14, 15, 18);
  private static final Set<Integer> CSV_RAISED = Set.of(13, 14, 15);
  private static final Set<Integer> CSV_STATEMENTS = Set.of(16, 19);

  private final Redactor redactor;

  private LogRedactor(Redactor redactor) {
    this.redactor = redactor;
  }

  /** Adds the rules for database logs to those of a redactor. */
  public static LogRedactor of(Redactor redactor) {
    return new LogRedactor(redactor);
  }

  /** Redacts whole entries, each with all its lines. Line breaks are kept. */
  public Redacted redact(String entries) {
    StringBuilder out = new StringBuilder(entries.length());
    int count = 0;
    for (Redacted redacted : redact(LogRecord.split(entries))) {
      out.append(redacted.text());
      count += redacted.count();
    }
    return new Redacted(count == 0 ? entries : out.toString(), count);
  }

  /** Redacts records that follow one another, one result for each. */
  List<Redacted> redact(List<LogRecord> records) {
    Redacted[] results = new Redacted[records.size()];
    // From the end, as CONTEXT follows the lines that it explains.
    boolean raised = false;
    for (int i = results.length - 1; i >= 0; i--) {
      LogRecord record = records.get(i);
      String text = record.text();
      boolean postgresql = record.format() == LogFormat.POSTGRESQL;
      results[i] = raised && postgresql ? raisedMessage(text) : redact(record);
      raised = postgresql && LogFormat.isSupplement(text) && (raised || isRaised(text));
    }
    return List.of(results);
  }

  private Redacted raisedMessage(String text) {
    Spans spans = redactor.find(text);
    spans.add(text.indexOf(":  ") + 3, text.stripTrailing().length());
    return spans.apply(text);
  }

  private Redacted redact(LogRecord record) {
    Redacted whole = redact(record.text(), record.format());
    if (!record.unfinished()) {
      return whole;
    }
    Spans spans = new Spans();
    UnfinishedLine.hideFragment(whole.text(), spans);
    Redacted rest = spans.apply(whole.text());
    return new Redacted(rest.text(), whole.count() + rest.count());
  }

  private Redacted redact(String text, LogFormat format) {
    return switch (format) {
      case JSON -> {
        boolean postgresql = text.contains("\"error_severity\"");
        boolean raised = isRaised(text);
        yield redactor.redactJson(
            text,
            (key, value) ->
                raised && RAISED_KEYS.contains(key)
                    ? HIDDEN
                    : field(FieldNames.fold(key), value, postgresql));
      }
      case CSV -> csv(text);
      default -> message(text, format);
    };
  }

  private Redacted field(String key, String value, boolean postgresql) {
    // A tab starts the later lines of a statement, which a container's log makes entries of their
    // own.
    if (VALUE_KEYS.contains(key) || (key.equals("log") && value.startsWith("\t"))) {
      return HIDDEN;
    }
    LogFormat format = postgresql ? LogFormat.POSTGRESQL : LogFormat.ofMessage(value);
    return SQL_KEYS.contains(key) ? statement(value, format) : message(value, format);
  }

  private Redacted message(String text, LogFormat format) {
    Spans spans = redactor.find(text);
    LogMessages.hideValues(text, format, spans);
    return spans.apply(text);
  }

  private Redacted statement(String sql, LogFormat format) {
    Spans spans = redactor.find(sql);
    SqlLiterals.hide(sql, 0, format, spans);
    return spans.apply(sql);
  }

  private Redacted cell(int column, String value) {
    return CSV_STATEMENTS.contains(column)
        ? statement(value, LogFormat.POSTGRESQL)
        : message(value, CSV_MESSAGES.contains(column) ? LogFormat.POSTGRESQL : LogFormat.OTHER);
  }

  private Redacted csv(String row) {
    StringBuilder out = new StringBuilder(row.length());
    boolean raised = isRaised(row);
    int count = 0;
    for (int start = 0, column = 0; start < row.length(); column++) {
      int end = start;
      boolean inQuotes = false;
      for (; end < row.length() && (inQuotes || row.charAt(end) != ','); end++) {
        inQuotes ^= row.charAt(end) == '"';
      }
      String field = row.substring(start, end);
      int close = inQuotes ? field.length() : field.lastIndexOf('"');
      boolean quoted = field.startsWith("\"") && close > 0;
      String value = quoted ? field.substring(1, close).replace("\"\"", "\"") : field;
      Redacted redacted =
          raised && quoted && CSV_RAISED.contains(column) ? HIDDEN : cell(column, value);
      if (quoted) {
        out.append('"')
            .append(redacted.text().replace("\"", "\"\""))
            .append(field, close, field.length());
      } else {
        out.append(redacted.text());
      }
      out.append(end < row.length() ? "," : "");
      count += redacted.count();
      start = end + 1;
    }
    return new Redacted(out.toString(), count);
  }
}
