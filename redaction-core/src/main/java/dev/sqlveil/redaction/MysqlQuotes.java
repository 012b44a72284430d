package dev.sqlveil.redaction;

import static dev.sqlveil.redaction.Chars.at;
import static dev.sqlveil.redaction.Chars.isDigit;
import static dev.sqlveil.redaction.Chars.isLetter;
import static dev.sqlveil.redaction.Chars.isOneOf;

/**
 * Follows the quotes of one record of a MySQL or MariaDB log. These write a value's line breaks as
 * they are, so a line that looks like a header may be part of a value. But they also log statements
 * whose quote is never closed, so the next quote decides: does it stand where one would close?
 */
final class MysqlQuotes {
  private final String log;
  private final boolean prose;
  private int position;

  /** For the record that starts at {@code start}, with this first line. */
  MysqlQuotes(String log, int start, String header) {
    this.log = log;
    this.position = start;
    this.prose = !startsStatement(header);
  }

  /** Whether a line starts a record of the error, general, slow or SQL error log. */
  static boolean isHeader(String line, LogFormat format) {
    return format == LogFormat.MYSQL
        || (format == LogFormat.OTHER
            && (startsStatement(line) || (line.contains("] @ ") && line.contains("] ERROR "))));
  }

  /** These come in several shapes in one file. */
  static boolean startsStatement(String line) {
    return LogMessages.startOfCommand(line) > 0
        || (line.startsWith("# Time: ") && isDigit(at(line, 8)))
        || (line.startsWith("# User@Host: ") && line.contains("] @ "));
  }

  /** A header within a record may be a real one after all, which turns the quotes inside out. */
  static void hideFromInnerHeader(String text, int end, Spans spans) {
    int start = text.indexOf('\n') + 1;
    if (text.startsWith("# Time: ") && text.startsWith("# User@Host: ", start)) {
      start = text.indexOf('\n', start) + 1;
    }
    for (int next; start > 0 && start < end; start = next) {
      next = text.indexOf('\n', start) + 1;
      String line = text.substring(start, next > 0 ? next : end);
      if (isHeader(line, LogFormat.ofLine(line))) {
        spans.add(start, end);
        return;
      }
    }
  }

  /** Whether a record holds a quote without its partner. */
  static boolean isUnpaired(String record) {
    MysqlQuotes quotes = new MysqlQuotes(record, 0, record);
    quotes.encloses(record.length());
    return quotes.position < record.length();
  }

  /** Whether the line at {@code line} lies within a value. Ask in ascending order. */
  boolean encloses(int line) {
    while (position < line) {
      char c = log.charAt(position);
      if (c == '\\') {
        position = Math.min(line, position + 2);
      } else if (isOneOf(c, "'\"`") && !isApostrophe(position)) {
        int close = close(position);
        if (close >= line && !couldClose(close)) {
          return false;
        }
        position = close + 1;
      } else if (!prose && (c == '#' || log.startsWith("-- ", position))) {
        position = skipTo("\n", line);
      } else {
        position = log.startsWith("/*", position) ? skipTo("*/", line) : position + 1;
      }
    }
    return position > line;
  }

  private int skipTo(String end, int limit) {
    int i = position + 1;
    while (i < limit && !log.startsWith(end, i)) {
      i++;
    }
    return i;
  }

  private boolean isApostrophe(int i) {
    return prose && isLetter(at(log, i - 1)) && isLetter(at(log, i + 1));
  }

  private int close(int open) {
    char quote = log.charAt(open);
    for (int i = open + 1; i < log.length(); i++) {
      char c = log.charAt(i);
      if (c == '\\' || (c == quote && at(log, i + 1) == quote)) {
        i++;
      } else if (c == quote && !isApostrophe(i)) {
        return i;
      }
    }
    return log.length();
  }

  private boolean couldClose(int i) {
    return i < log.length()
        && (isOneOf(at(log, i + 1), " \t\r\n,);.") || !isOneOf(at(log, i - 1), " \t(=,"));
  }
}
