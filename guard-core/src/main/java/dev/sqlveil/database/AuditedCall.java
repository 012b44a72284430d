package dev.sqlveil.database;

import dev.sqlveil.database.audit.AuditListener;
import dev.sqlveil.database.audit.AuditRecord;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One call from its start to its audit record. No reply leaves before the record is kept. */
final class AuditedCall {
  private static final int MAX_NAME_CHARS = 100;
  private static final int MAX_ARGUMENTS = 16;

  private static final Pattern ARGUMENT_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_-]{0,31}");

  private final Call call;
  private final @Nullable AuditListener listener;
  private final String connection;
  private final String tool;
  private final List<String> arguments;
  private final Instant time = Instant.now();
  private final long startNanos = System.nanoTime();
  private Collection<?> tables = List.of();
  private Collection<?> maskedColumns = List.of();

  /** {@code tool} and {@code arguments} stand in where the call names none. */
  AuditedCall(
      Call call,
      @Nullable AuditListener listener,
      String connection,
      String tool,
      List<String> arguments) {
    this.call = call;
    this.listener = listener;
    this.connection = connection;
    this.tool = call.tool.isEmpty() ? tool : call.tool;
    this.arguments = Objects.requireNonNullElse(call.arguments, arguments);
  }

  void touched(Collection<?> relations, Collection<?> masked) {
    tables = relations;
    maskedColumns = masked;
  }

  <R extends Reply> R run(Function<AuditedCall, R> work) {
    R reply;
    try {
      reply = work.apply(this);
    } catch (SqlveilException e) {
      record(e, e.code(), e.refused());
      throw e;
    } catch (RuntimeException e) {
      record(() -> "", "internal_error", false);
      throw e;
    }
    record(reply, AuditRecord.OK, false);
    return reply;
  }

  private void record(Reply reply, String outcome, boolean refused) {
    if (listener == null) {
      return;
    }
    var record =
        new AuditRecord(
            time,
            call.source,
            JsonText.cut(call.user, MAX_NAME_CHARS),
            JsonText.cut(call.client, MAX_NAME_CHARS),
            JsonText.cut(tool, MAX_NAME_CHARS),
            connection,
            argumentNames(),
            (System.nanoTime() - startNanos) / 1_000_000,
            reply.rowCount(),
            reply instanceof QueryResult rows ? rows.jsonSize() : reply.jsonBytes().length,
            outcome,
            refused,
            sortedNames(tables),
            sortedNames(maskedColumns));
    try {
      listener.record(record);
    } catch (IOException | RuntimeException e) {
      System.getLogger(AuditedCall.class.getPackageName())
          .log(System.Logger.Level.ERROR, "The audit record could not be written: " + e);
      throw new SqlveilException(
          "audit_failed",
          "The call could not be written to the audit log, so its answer is withheld.",
          "Ask the owner to check that the audit log's folder is writable and not full.");
    }
  }

  /** An untrusted caller chooses its argument names, and could put SQL or values there. */
  private List<String> argumentNames() {
    List<String> names = new ArrayList<>();
    for (String name : arguments.subList(0, Math.min(arguments.size(), MAX_ARGUMENTS))) {
      names.add(ARGUMENT_NAME.matcher(name).matches() ? name : "?");
    }
    return names;
  }

  private static List<String> sortedNames(Collection<?> named) {
    List<String> names = new ArrayList<>();
    for (Object each : named) {
      names.add(each.toString());
    }
    names.sort(null);
    return names;
  }
}
