package dev.sqlveil.redaction;

import static dev.sqlveil.redaction.Chars.at;
import static dev.sqlveil.redaction.Chars.isOneOf;

import java.util.List;

/** Hides the messages that a stored function composes, as their values can stand anywhere. */
final class RaisedMessages {
  private static final List<String> OTHER_LANGUAGES = List.of("PL/Python", "PL/Perl", "PL/Tcl");
  private static final String EVENT = " Event Scheduler: [";

  /** The error number of a {@code SIGNAL} that names none. */
  private static final String SIGNAL = "1644";

  private static final int LONGEST_LABEL = 40;

  private RaisedMessages() {}

  /** Whether the context in a PostgreSQL record says that a function wrote the message. */
  static boolean isRaised(String text) {
    return text.contains("PL/")
        && (text.contains(" at RAISE")
            || text.contains(" at ASSERT")
            || OTHER_LANGUAGES.stream().anyMatch(text::contains));
  }

  static void hideSignals(String text, int end, Spans spans) {
    // The scheduler logs an event's error without its number.
    int event = text.indexOf(EVENT);
    int afterEvent = event < 0 ? -1 : text.indexOf("] ", event);
    if (afterEvent >= 0) {
      spans.add(afterEvent + 2, end);
    }
    for (int code = text.indexOf(SIGNAL); code >= 0; code = text.indexOf(SIGNAL, code + 1)) {
      int message = startOfMessage(text, code);
      if (message >= 0) {
        spans.add(message, end);
        return;
      }
    }
  }

  /** After {@code ERROR 1644 (45000) at line 1: }, or in a driver's {@code (1644, 'text')}. */
  private static int startOfMessage(String text, int code) {
    int after = code + SIGNAL.length();
    if (at(text, code - 1) == '(' && text.startsWith(", ", after)) {
      return isOneOf(at(text, after + 2), "'\"") ? after + 1 : -1;
    }
    if (text.startsWith(">>: ", code - 4)) {
      return after + 1;
    }
    if ((text.startsWith("ERROR ", code - 6) && isOneOf(at(text, after), ": "))
        || text.startsWith(" (45000)", after)) {
      for (int i = after; i < after + LONGEST_LABEL; i++) {
        if (text.startsWith(": ", i)) {
          return i + 2;
        }
      }
    }
    return -1;
  }
}
