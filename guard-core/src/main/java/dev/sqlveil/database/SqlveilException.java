package dev.sqlveil.database;

import dev.sqlveil.guard.Position;
import dev.sqlveil.guard.Violation;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Why a call returned no data.
 *
 * <pre>{@code
 * try {
 *   return database.select(sql).json();
 * } catch (SqlveilException e) {
 *   return e.json(); // {"error":{"code":"masked_column_use","message":"...","hint":"..."}}
 * }
 * }</pre>
 *
 * <p>Its message and JSON may be shown to the caller. A driver's exception can hold row values and
 * credentials, and is never its cause. Only a {@code policy_error} has a cause, for the owner's
 * eyes: the rule that is at fault.
 */
public final class SqlveilException extends RuntimeException implements Reply {
  private static final long serialVersionUID = 1;
  private static final int MAX_TEXT_CHARS = 1500;
  private static final int MAX_FURTHER_VIOLATIONS = 3;

  /** The codes that mean "could not run". Every other code is a refusal. */
  private static final Set<String> FAILURES =
      Set.of(
          "audit_failed",
          "busy",
          "cancelled",
          "commit_failed",
          "connection_failed",
          "consent_required",
          "database_error",
          "internal_error",
          "log_unavailable",
          "policy_error",
          "result_too_large",
          "schema_changed",
          "timeout");

  private final String code;
  private final String reason;
  private final String hint;
  private final transient @Nullable Position position;
  private final SqlveilException[] further;

  /** An error with no position. Neither text may hold anything that the caller must not see. */
  public SqlveilException(String code, String message, String hint) {
    this(code, message, hint, null);
  }

  SqlveilException(
      String code,
      String message,
      String hint,
      @Nullable Position position,
      SqlveilException... further) {
    this.code = code;
    this.reason = JsonText.cut(message, MAX_TEXT_CHARS);
    this.hint = JsonText.cut(hint, MAX_TEXT_CHARS);
    this.position = position;
    this.further = further;
  }

  /** The first violation, followed by a few more so that one rewrite can fix them all. */
  static SqlveilException refusal(List<Violation> violations) {
    return refusal(
        violations.get(0),
        violations.stream()
            .skip(1)
            .limit(MAX_FURTHER_VIOLATIONS)
            .map(SqlveilException::refusal)
            .toArray(SqlveilException[]::new));
  }

  private static SqlveilException refusal(Violation first, SqlveilException... further) {
    Position position = first.line() > 0 ? new Position(first.line(), first.column()) : null;
    return new SqlveilException(first.code(), first.message(), first.hint(), position, further);
  }

  /** Stable and documented. The engine's own errors have the code {@code database_error}. */
  public String code() {
    return code;
  }

  @Override
  public String getMessage() {
    return reason;
  }

  /** What to do instead; may be empty. */
  public String hint() {
    return hint;
  }

  /** Where in the SQL the fault is, if that is known. */
  public Optional<Position> position() {
    return Optional.ofNullable(position);
  }

  /** Whether the call was turned down, rather than tried without success. */
  public boolean refused() {
    return !FAILURES.contains(code);
  }

  @Override
  public String json() {
    return appendTo(new StringBuilder("{\"error\":")).append('}').toString();
  }

  private StringBuilder appendTo(StringBuilder json) {
    JsonText.appendString(json.append("{\"code\":"), code);
    JsonText.appendString(json.append(",\"message\":"), reason);
    JsonText.appendString(json.append(",\"hint\":"), hint);
    if (position != null) {
      json.append(",\"line\":").append(position.line());
      json.append(",\"column\":").append(position.column());
    }
    for (int i = 0; i < further.length; i++) {
      further[i].appendTo(json.append(i == 0 ? ",\"also\":[" : ","));
    }
    return json.append(further.length > 0 ? "]}" : "}");
  }
}
