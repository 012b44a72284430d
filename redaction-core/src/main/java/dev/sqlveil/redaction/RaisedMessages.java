package dev.sqlveil.redaction;

import static dev.sqlveil.redaction.Chars.at;
import static dev.sqlveil.redaction.Chars.isAlphanumeric;
import static dev.sqlveil.redaction.Chars.isDigit;
import static dev.sqlveil.redaction.Chars.isOneOf;
import static dev.sqlveil.redaction.Chars.skipDigits;

import java.util.List;

/** Hides the messages that a stored function composes, as their values can stand anywhere. */
final class RaisedMessages {
  private static final List<String> OTHER_LANGUAGES = List.of("PL/Python", "PL/Perl", "PL/Tcl");
  private static final String POSITION = " at character ";
  private static final String EVENT = " Event Scheduler: [";

  private RaisedMessages() {}

  /** Whether the context in a PostgreSQL record says that a function wrote the message. */
  static boolean isRaised(String text) {
    return text.contains("PL/")
        && (text.contains(" at RAISE")
            || text.contains(" at ASSERT")
            || OTHER_LANGUAGES.stream().anyMatch(text::contains));
  }

  /** For a PostgreSQL line with nothing after it that tells its origin, as in a terse log. */
  static void hideUnlessPostgresqls(String text, Spans spans) {
    int label = text.indexOf(":  ");
    int start = label + 3;
    // Some programs pad their level with blanks: "INFO:     Started".
    if (LogFormat.isSupplement(text) || (at(text, start) == ' ' && label <= "WARNING".length())) {
      return;
    }
    if (hasSqlState(text, start)) {
      start += "P0001: ".length();
    }
    int end = text.stripTrailing().length();
    int digits = end;
    while (isDigit(at(text, digits - 1))) {
      digits--;
    }
    // Only the engine points into a statement.
    if (!text.startsWith(POSITION, digits - POSITION.length())) {
      EngineMessages.hideIfForeign(text, start, end, spans);
    }
  }

  private static boolean hasSqlState(String text, int start) {
    return text.startsWith(": ", start + 5)
        && isAlphanumeric(at(text, start))
        && (isDigit(at(text, start + 1)) || text.startsWith("XX", start))
        && isDigit(at(text, start + 4));
  }

  /** {@code SIGNAL} may give any error number, so each message of an error or event is judged. */
  static void hideUnlessMysqls(String text, int end, Spans spans) {
    int event = text.indexOf(EVENT);
    int afterEvent = event < 0 ? -1 : text.indexOf("] ", event);
    if (afterEvent >= 0) {
      EngineMessages.hideIfForeign(text, afterEvent + 2, end, spans);
    }
    int error = text.indexOf("] @ ") < 0 ? -1 : text.indexOf("] WARNING ");
    int number = error >= 0 ? error + "] WARNING ".length() : startOfErrorNumber(text);
    int colon = number < 0 ? -1 : text.indexOf(": ", number);
    if (colon >= 0 && colon - number < 40) {
      // MariaDB's SQL error log puts the statement after the message.
      int statement = text.indexOf(" : ", colon);
      EngineMessages.hideIfForeign(text, colon + 2, statement > colon ? statement : end, spans);
    }
    hideAfterSignalCode(text, end, spans);
  }

  /** {@code ] ERROR 1644: } in the SQL error log, and {@code ERROR 1644 (45000): } of a client. */
  private static int startOfErrorNumber(String text) {
    for (int i = text.indexOf("ERROR "); i >= 0; i = text.indexOf("ERROR ", i + 1)) {
      int number = i + "ERROR ".length();
      int after = skipDigits(text, number, 5);
      if (after > number
          && ((text.startsWith("] ", i - 2) && at(text, after) == ':' && text.contains("] @ "))
              || (text.startsWith(" (", after) && at(text, after + 7) == ')'))) {
        return number;
      }
    }
    return -1;
  }

  /** Drivers print the default number of a signal before its text: {@code (1644, 'text')}. */
  private static void hideAfterSignalCode(String text, int end, Spans spans) {
    int code = text.indexOf("1644");
    for (; code >= 0; code = text.indexOf("1644", code + 1)) {
      if (text.startsWith(" (45000): ", code + 4)) {
        spans.add(code + 14, end);
        return;
      }
      if ((at(text, code - 1) == '(' && text.startsWith(", ", code + 4))
          ? isOneOf(at(text, code + 6), "'\"")
          : text.startsWith(">>: ", code - 4)) {
        spans.add(code + 5, end);
        return;
      }
    }
  }
}
