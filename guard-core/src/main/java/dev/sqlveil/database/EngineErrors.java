package dev.sqlveil.database;

import dev.sqlveil.guard.CheckedQuery;
import dev.sqlveil.guard.Position;
import dev.sqlveil.redaction.Redactor;
import java.sql.SQLException;
import java.util.regex.Pattern;

/** Turns what an engine or its driver threw into what a caller may see. Security-critical. */
final class EngineErrors {
  static final String DATABASE_ERROR = "database_error";

  private static final Pattern FOREIGN_KEY =
      Pattern.compile("SQLSTATE (23503|23001)|error (1216|1217|1451|1452),");
  private static final Pattern FAILING_ROW = Pattern.compile("(?s)\\. Failing row contains.*");

  private EngineErrors() {}

  /**
   * The error of a caller's query.
   *
   * @param prefixLength of what was sent before the checked text, such as EXPLAIN
   */
  static SqlveilException whileQuerying(
      Session session,
      SQLException error,
      CheckedQuery query,
      int prefixLength,
      Schema schema,
      Redactor redactor) {
    Fault fault = describe(session, error);
    if (fault.kind() == Fault.Kind.TOO_LARGE) {
      return tooLarge();
    }
    if (query.withholdsErrors()) {
      return new SqlveilException(
          DATABASE_ERROR,
          "The database reported an error (" + fault.codes() + ").",
          "Its text is withheld, because it could quote a masked value. To see it, run the query"
              + " without the masked columns.");
    }
    // Other errors echo the caller's text: a name that vanished from one would be known to exist.
    String message =
        fault.kind() == Fault.Kind.OWNERS_CODE
            ? schema.hiddenNames().removeFrom(fault.message())
            : fault.message();
    Position position =
        fault.offset() >= prefixLength ? query.locate(fault.offset() - prefixLength) : null;
    return new SqlveilException(
        DATABASE_ERROR,
        redactor.redact(message) + " (" + fault.codes() + ")",
        redactor.redact(
            position != null ? fault.hint() : schema.hiddenNames().removeFrom(fault.hint())),
        position);
  }

  /** The error of a caller's write, which can quote rows that the caller never named. */
  static SqlveilException whileWriting(
      Session session, SQLException error, boolean mayQuote, Schema schema, Redactor redactor) {
    Fault fault = describe(session, error);
    String message;
    if (!mayQuote || fault.kind() == Fault.Kind.TOO_LARGE) {
      message = "The database reported an error";
    } else if (FOREIGN_KEY.matcher(fault.codes()).find()) {
      // The engine's text names both tables, and a trigger may have written to a denied one.
      message = "The change would break a foreign key";
    } else if (fault.kind() == Fault.Kind.OWNERS_CODE) {
      message = schema.hiddenNames().removeFrom(fault.message());
    } else {
      // The row may be one that a trigger wrote to a table with masked columns.
      message = FAILING_ROW.matcher(fault.message()).replaceFirst("");
    }
    return new SqlveilException(
        DATABASE_ERROR,
        redactor.redact(message) + " (" + fault.codes() + ")",
        "Nothing was changed.");
  }

  /** The error of one of our own queries, whose text can name any table. */
  static SqlveilException whileInspecting(Session session, SQLException error) {
    Fault fault = describe(session, error);
    String cause = fault.kind() == Fault.Kind.TOO_LARGE ? "it is too large" : fault.codes();
    return new SqlveilException(
        DATABASE_ERROR,
        "The database's schema could not be read (" + cause + ").",
        "Try again. If it lasts, the owner should look in the database's log.");
  }

  /** Ends the call at once where the error is not the statement's own. */
  private static Fault describe(Session session, SQLException error) {
    session.deadline.check();
    Fault fault = session.describe(error);
    if (fault.kind() == Fault.Kind.CONNECTION) {
      throw ConnectionErrors.whileConnected(error);
    }
    return fault;
  }

  static SqlveilException tooLarge() {
    return new SqlveilException(
        "result_too_large",
        "A row or value of the result is too large to read.",
        "Leave the large column out, or select its length or a part of it.");
  }
}
