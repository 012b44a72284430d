package dev.sqlveil.database;

import dev.sqlveil.database.audit.AuditListener;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Who makes a call, for the audit, and how it is cancelled and confirmed. Immutable.
 *
 * <pre>{@code
 * database.with(Call.of("web").user("analyst").cancellation(cancellation)).select(sql);
 * }</pre>
 */
public final class Call {
  private static final String SYSTEM_USER = System.getProperty("user.name", "");

  final String source;
  final String user;
  final String client;
  final String tool;
  final @Nullable List<String> arguments;
  final Cancellation cancellation;
  final @Nullable Consent consent;

  private Call(
      String source,
      String user,
      String client,
      String tool,
      @Nullable List<String> arguments,
      Cancellation cancellation,
      @Nullable Consent consent) {
    this.source = source;
    this.user = user;
    this.client = client;
    this.tool = tool;
    this.arguments = arguments;
    this.cancellation = cancellation;
    this.consent = consent;
  }

  /** A call that comes through {@code source}, such as {@code mcp} or {@code cli}. */
  public static Call of(String source) {
    return new Call(source, SYSTEM_USER, "", "", null, new Cancellation(), null);
  }

  /** Default: the user who runs this process. */
  public Call user(String name) {
    return new Call(source, name, client, tool, arguments, cancellation, consent);
  }

  /** The name that the calling program gives itself. */
  public Call client(String name) {
    return new Call(source, user, name, tool, arguments, cancellation, consent);
  }

  /** Default: the tool that stands for the operation, such as {@code run_select}. */
  public Call tool(String name) {
    return new Call(source, user, client, name, arguments, cancellation, consent);
  }

  /** The names, never the values, of the arguments given. Default: those of the operation. */
  public Call arguments(Collection<String> names) {
    return new Call(source, user, client, tool, List.copyOf(names), cancellation, consent);
  }

  /** Lets another thread stop the call. */
  public Call cancellation(Cancellation handle) {
    return new Call(source, user, client, tool, arguments, handle, consent);
  }

  /** Asked in place of the database's own {@link Consent}. */
  public Call consent(Consent asker) {
    return new Call(source, user, client, tool, arguments, cancellation, asker);
  }

  /**
   * Does work that needs no {@link GuardedDatabase}, and records it as one call. To record a call
   * that is turned down, throw a {@link SqlveilException} from {@code work}.
   *
   * @throws SqlveilException with the code {@code audit_failed} if the record was not kept
   */
  public <R extends Reply> R audited(AuditListener listener, Supplier<R> work) {
    return new AuditedCall(this, listener, "", "", List.of()).run(audit -> work.get());
  }
}
