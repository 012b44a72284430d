package dev.sqlveil.database;

/**
 * Lets another thread stop a call, and its query in the database.
 *
 * <pre>{@code
 * Cancellation cancellation = new Cancellation();
 * stopButton.onClick(cancellation::cancel);
 * database.with(Call.of("library").cancellation(cancellation)).select(sql);
 * }</pre>
 *
 * <p>The call ends with the code {@code cancelled}. Interrupting its thread does the same.
 */
public final class Cancellation {
  private volatile boolean cancelled;

  /** Not cancelled yet. Once it is, every call that it is given to ends at once. */
  public Cancellation() {}

  /** Returns at once. May be called before, during or after the call. */
  public void cancel() {
    cancelled = true;
  }

  /** Whether {@link #cancel} was called. */
  public boolean isCancelled() {
    return cancelled;
  }
}
