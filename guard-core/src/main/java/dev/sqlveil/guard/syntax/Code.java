package dev.sqlveil.guard.syntax;

import java.util.Locale;

/** Why the guard refuses. The lower-case names are stable and documented. */
public enum Code {
  EMPTY_STATEMENT,
  MULTIPLE_STATEMENTS,
  NOT_A_QUERY,
  NOT_READ_ONLY,
  WRITE_NOT_ALLOWED,
  SYNTAX_ERROR,
  UNSUPPORTED_SYNTAX,
  UNKNOWN_TABLE,
  UNKNOWN_COLUMN,
  AMBIGUOUS_COLUMN,
  UNKNOWN_TYPE,
  UNREADABLE_VIEW,
  UNREADABLE_FILE,
  FUNCTION_NOT_ALLOWED,
  MASKED_COLUMN_USE,
  INVALID_PARAMETERS,
  LIMIT_EXCEEDED,
  INTERNAL_ERROR;

  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }
}
