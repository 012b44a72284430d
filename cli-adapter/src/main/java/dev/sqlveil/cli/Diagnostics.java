package dev.sqlveil.cli;

import static dev.sqlveil.cli.output.TerminalText.escape;

import dev.sqlveil.cli.output.SourceText;
import dev.sqlveil.database.SqlveilException;
import dev.sqlveil.guard.PolicyException;
import dev.sqlveil.guard.Violation;

/** Refusals and errors as people read them: the reason, the place and what to do instead. */
final class Diagnostics {
  private Diagnostics() {}

  static String of(SqlveilException error, String sql) {
    // An agent is not told which rule is wrong, because it may name a denied table. The owner is.
    if (error.getCause() instanceof PolicyException rule) {
      return format("sqlveil: error", error.code(), String.valueOf(rule.getMessage()), "", "");
    }
    return format(
        error.refused() ? "sqlveil: refused" : "sqlveil: error",
        error.code(),
        error.getMessage(),
        error.position().map(at -> new SourceText(sql).pointAt(at.line(), at.column())).orElse(""),
        error.hint());
  }

  static String of(Violation violation, String file, SourceText source) {
    return format(
        file + ":" + violation.line() + ":" + violation.column() + ": refused",
        violation.code(),
        violation.message(),
        source.pointAt(violation.line(), violation.column()),
        violation.hint());
  }

  static int status(SqlveilException error) {
    return error.refused() ? Action.FINDINGS : Action.COULD_NOT_RUN;
  }

  private static String format(
      String lead, String code, String message, String place, String hint) {
    return escape(lead + " [" + code + "]: " + message)
        + "\n"
        + place
        + (hint.isEmpty() ? "" : "  hint: " + escape(hint) + "\n");
  }
}
