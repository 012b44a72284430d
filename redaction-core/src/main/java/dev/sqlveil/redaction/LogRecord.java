package dev.sqlveil.redaction;

import static dev.sqlveil.redaction.Chars.at;
import static dev.sqlveil.redaction.Chars.isDigit;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One message of a log with all its lines. Cutting a statement in two would show the second half of
 * a literal as if it were SQL, so a line that could go either way stays with the one before.
 *
 * @param start where it starts in the text that was split
 * @param unfinished whether it ends the file without a line break, and may be half written
 */
record LogRecord(int start, String text, LogFormat format, boolean unfinished) {
  private static final int HEADER_SHAPE = 10;

  LogRecord(int start, String text, LogFormat format) {
    this(start, text, format, false);
  }

  static List<LogRecord> split(String log) {
    List<LogRecord> records = new ArrayList<>();
    Open open = null;
    for (int start = 0, end; start < log.length(); start = end) {
      int newline = log.indexOf('\n', start);
      end = newline < 0 ? log.length() : newline + 1;
      String line = log.substring(start, end);
      LogFormat format = LogFormat.ofLine(line);
      if (open != null && !open.isContinuedBy(line, format) && !open.hasValueAround(log, start)) {
        records.add(open.close(log, start));
        open = null;
      }
      if (open == null) {
        open = new Open(start, line, format);
      }
      open.lines.add(line);
    }
    if (open != null) {
      records.add(open.close(log, log.length()));
    }
    return records;
  }

  private static final class Open {
    final int start;
    final String header;
    final LogFormat format;
    final List<String> lines = new ArrayList<>(1);
    private @Nullable MysqlQuotes quotes;
    private int linesRead;
    private boolean inSql;
    private boolean inQuotes;
    private boolean inStatement;

    Open(int start, String header, LogFormat format) {
      this.start = start;
      this.header = header;
      this.format = format;
    }

    LogRecord close(String log, int end) {
      return new LogRecord(start, lines.size() == 1 ? header : log.substring(start, end), format);
    }

    boolean isContinuedBy(String line, LogFormat next) {
      if (next == LogFormat.UNMARKED) {
        if (format == LogFormat.JSON) {
          return line.charAt(0) <= ' ';
        }
        if (line.charAt(0) <= ' ' || isInPem()) {
          return true;
        }
        return switch (format) {
          case UNMARKED -> readLines() && (inQuotes || inStatement);
          // What a program prints between its records is not part of them, but a stack trace is.
          case OTHER -> header.startsWith("# ") || isError() || readLines();
          default -> true;
        };
      }
      if (header.startsWith("# Time: ") && lines.size() == 1) {
        return true;
      }
      // PostgreSQL indents the later lines of a statement. MySQL and CSV write them as they are.
      if (format == LogFormat.POSTGRESQL
          || format == LogFormat.JSON
          || (next == format && hasShapeOfHeader(line))
          || (MysqlQuotes.startsStatement(header) && MysqlQuotes.startsStatement(line))) {
        return false;
      }
      return readLines() && inQuotes;
    }

    boolean hasValueAround(String log, int line) {
      if (quotes == null && MysqlQuotes.isHeader(header, format)) {
        quotes = new MysqlQuotes(log, start, header);
      }
      return quotes != null && quotes.encloses(line);
    }

    private boolean isError() {
      return LogLevels.isError(LogLevels.of(new LogRecord(start, header, format)), "");
    }

    private boolean isInPem() {
      return lines.size() < PemBody.MOST_LINES
          && header.contains("-----BEGIN ")
          && !header.contains("-----END ")
          && !lines.get(lines.size() - 1).contains("-----END ");
    }

    private boolean hasShapeOfHeader(String line) {
      for (int i = 0; i < HEADER_SHAPE; i++) {
        if (at(line, i) != at(header, i) && !(isDigit(at(line, i)) && isDigit(at(header, i)))) {
          return false;
        }
      }
      return true;
    }

    /** Follows the quotes of the lines so far, and tells whether they hold SQL or CSV. */
    private boolean readLines() {
      char quote = format == LogFormat.CSV ? '"' : '\'';
      for (; linesRead < lines.size(); linesRead++) {
        String line = lines.get(linesRead);
        int from = inSql || format == LogFormat.CSV ? 0 : LogMessages.startOfSql(line);
        inSql = from >= 0;
        for (int i = from; inSql && i < line.length(); i++) {
          if (line.charAt(i) == '\\' && quote == '\'') {
            i++;
          } else if (line.charAt(i) == quote) {
            inQuotes = !inQuotes;
          }
        }
        String written = line.stripTrailing();
        inStatement =
            inSql
                && (written.endsWith(",")
                    || written.endsWith("(")
                    || written.regionMatches(true, written.length() - 6, "values", 0, 6));
      }
      return inSql;
    }
  }
}
