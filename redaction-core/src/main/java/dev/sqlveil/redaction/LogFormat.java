package dev.sqlveil.redaction;

import static dev.sqlveil.redaction.Chars.at;
import static dev.sqlveil.redaction.Chars.isAlphanumeric;
import static dev.sqlveil.redaction.Chars.isDigit;
import static dev.sqlveil.redaction.Chars.isOneOf;
import static dev.sqlveil.redaction.Chars.isWord;
import static dev.sqlveil.redaction.Chars.skipDigits;

import java.util.List;

/** What wrote a log record, judged from its first line. */
enum LogFormat {
  /** PostgreSQL's stderr format, with any line prefix. */
  POSTGRESQL,
  /** PostgreSQL's csvlog. */
  CSV,
  JSON,
  /** MySQL's or MariaDB's error log. */
  MYSQL,
  /** Anything else with a time or level at its start, MySQL's general and slow logs included. */
  OTHER,
  /** A line with no sign that it starts a record. */
  UNMARKED;

  private static final int LONGEST_PREFIX = 256;
  private static final List<String> SEVERITIES =
      List.of("LOG", "ERROR", "FATAL", "PANIC", "WARNING", "NOTICE", "INFO", "DEBUG");
  private static final List<String> SUPPLEMENTS =
      List.of("DETAIL", "HINT", "QUERY", "CONTEXT", "STATEMENT", "LOCATION");
  private static final List<String> MYSQL_LEVELS =
      List.of(
          " [Note] ",
          " [Warning] ",
          " [ERROR] [MY-",
          " [ERROR] mariadbd",
          " [ERROR] mysqld",
          " [ERROR] Slave",
          " [ERROR] InnoDB",
          " [System] ");

  static LogFormat ofMessage(String text) {
    LogFormat format = ofLine(text);
    return format == POSTGRESQL || format == MYSQL ? format : OTHER;
  }

  static LogFormat ofLine(String line) {
    int first = line.startsWith("\uFEFF") ? 1 : 0;
    if (line.startsWith("{\"", first) || line.startsWith("{ \"", first)) {
      return JSON;
    }
    if (at(line, first) <= ' ' && at(line, first) != '\u001B') {
      // MariaDB's general log leaves the time out when it is that of the line before.
      return line.startsWith("\t\t ") && LogMessages.startOfCommand(line) > 0 ? OTHER : UNMARKED;
    }
    int time = endOfTime(line);
    if (time - first == 19 && isCsv(line, time)) {
      return CSV;
    }
    if (!postgresqlLabel(line).isEmpty()) {
      return POSTGRESQL;
    }
    if (time > 0) {
      String head = line.substring(0, Math.min(line.length(), 80));
      return MYSQL_LEVELS.stream().anyMatch(head::contains) ? MYSQL : OTHER;
    }
    int word = at(line, first) == '[' ? first + 1 : first;
    boolean marked =
        line.startsWith("# Time: ")
            || line.startsWith("# User@Host: ")
            || line.startsWith("WARN", word)
            || SEVERITIES.stream()
                .anyMatch(
                    severity ->
                        line.startsWith(severity, word)
                            && !isWord(at(line, word + severity.length())));
    return marked ? OTHER : UNMARKED;
  }

  /** Whether a PostgreSQL line only adds to the one before, as DETAIL does. */
  static boolean isSupplement(String line) {
    return SUPPLEMENTS.contains(postgresqlLabel(line));
  }

  /** The ERROR of {@code ERROR: }, which PostgreSQL alone follows with two blanks; or nothing. */
  private static String postgresqlLabel(String line) {
    int end = line.substring(0, Math.min(line.length(), LONGEST_PREFIX)).indexOf(":  ");
    int start = end;
    while (at(line, start - 1) >= 'A' && at(line, start - 1) <= 'Z') {
      start--;
    }
    String label = end < 0 || line.lastIndexOf('\'', end) >= 0 ? "" : line.substring(start, end);
    return SEVERITIES.contains(label) || SUPPLEMENTS.contains(label) ? label : "";
  }

  /**
   * The end of a time of day near the start. One in quotes is a value in the rest of a statement.
   */
  private static int endOfTime(String line) {
    for (int i = 0; i < Math.min(line.length(), 64); i++) {
      char c = line.charAt(i);
      if (c == '\'' || c == '(' || (c == '"' && at(line, i - 1) != '=')) {
        break;
      }
      if (c == ':'
          && isDigit(at(line, i - 1))
          && skipDigits(line, i + 1, 2) == i + 3
          && at(line, i + 3) == ':'
          && skipDigits(line, i + 4, 2) == i + 6) {
        return i + 6;
      }
    }
    return -1;
  }

  /** {@code 2024-01-04 09:00:00.123 UTC,"ada",...} */
  private static boolean isCsv(String line, int time) {
    int end = time + 5;
    while (end - time < 16 && (isAlphanumeric(at(line, end)) || isOneOf(at(line, end), "+-"))) {
      end++;
    }
    return at(line, time) == '.'
        && at(line, time + 4) == ' '
        && at(line, end) == ','
        && isOneOf(at(line, end + 1), "\",");
  }
}
