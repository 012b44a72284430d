package dev.sqlveil.redaction;

import static dev.sqlveil.redaction.Chars.at;
import static dev.sqlveil.redaction.Chars.isLetter;

import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Tells errors from other log entries. */
final class LogLevels {
  private static final int HEADER = 320;
  private static final Set<String> ERRORS =
      Set.of("error", "err", "fatal", "panic", "critical", "crit", "severe", "emerg", "alert");
  private static final Set<String> OTHERS =
      Set.of("log", "info", "notice", "note", "system", "warning", "warn", "debug", "trace");
  private static final List<String> JSON_KEYS =
      List.of("\"error_severity\"", "\"level\"", "\"severity\"", "\"levelname\"", "\"log.level\"");
  private static final List<String> SIGNS_OF_ERROR =
      List.of("error", "exception", "traceback", "fatal", "panic");

  private LogLevels() {}

  /** The level that a record states, in lower case; empty if it states none. */
  static String of(LogRecord record) {
    String text = record.text();
    if (record.format() == LogFormat.JSON) {
      for (String key : JSON_KEYS) {
        int at = text.indexOf(key);
        if (at >= 0) {
          return firstLevel(text, at + key.length(), at + key.length() + 12, true);
        }
      }
    }
    return LogMessages.startOfCommand(text) > 0 || text.startsWith("# ")
        ? "log"
        : firstLevel(text, 0, HEADER, false);
  }

  /** Where no level is stated, the words of the redacted entry decide. */
  static boolean isError(String level, String redacted) {
    return level.isEmpty()
        ? SIGNS_OF_ERROR.stream().anyMatch(redacted.toLowerCase(Locale.ROOT)::contains)
        : mayBeError(level);
  }

  static boolean mayBeError(String level) {
    return !OTHERS.contains(level);
  }

  private static String firstLevel(String text, int from, int limit, boolean anyCase) {
    for (int i = from; i < limit && at(text, i) != '\n'; i++) {
      int start = i;
      while (isLetter(at(text, i))) {
        i++;
      }
      if (i - start >= 3
          && i - start <= 8
          && (anyCase
              || text.charAt(i - 1) <= 'Z'
              || (at(text, start - 1) == '[' && at(text, i) == ']')
              || text.startsWith("level=", start - 6))) {
        String word = text.substring(start, i).toLowerCase(Locale.ROOT);
        if (ERRORS.contains(word) || OTHERS.contains(word)) {
          return word;
        }
      }
    }
    return "";
  }
}
