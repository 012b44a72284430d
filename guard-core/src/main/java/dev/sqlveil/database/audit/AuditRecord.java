package dev.sqlveil.database.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/**
 * What one call did.
 *
 * @param time when it began, to the millisecond
 * @param source the way in: {@code library}, {@code cli} or {@code mcp}
 * @param client the name that the calling program gave itself; untrusted, and may be empty
 * @param connection the database's name; empty if the call reached none
 * @param arguments their names, never their values
 * @param bytes the size of the reply's JSON in UTF-8
 * @param outcome {@link #OK}, or the error's code
 * @param refused whether the call was turned down, rather than tried without success
 * @param tables the relations that an allowed query reads, through views too
 * @param maskedColumns the masked columns that it touches
 */
public record AuditRecord(
    Instant time,
    String source,
    String user,
    String client,
    String tool,
    String connection,
    List<String> arguments,
    long durationMillis,
    int rows,
    long bytes,
    String outcome,
    boolean refused,
    List<String> tables,
    List<String> maskedColumns) {

  /** The outcome of a call that was answered. */
  public static final String OK = "ok";

  public AuditRecord {
    time = time.truncatedTo(ChronoUnit.MILLIS);
    arguments = List.copyOf(arguments);
    tables = List.copyOf(tables);
    maskedColumns = List.copyOf(maskedColumns);
  }

  /** One line of JSON, with the format's version and no line break. */
  public String json() {
    return new String(AuditFormat.line(this), UTF_8).stripTrailing();
  }
}
