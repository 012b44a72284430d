package dev.sqlveil.database;

import java.time.Duration;

/**
 * When a call has to end: at its timeout, on its cancellation, or when its thread is interrupted.
 */
final class Deadline {
  private final Duration timeout;
  private final long endNanos;
  private final Cancellation cancellation;
  private final Thread caller = Thread.currentThread();

  Deadline(Duration timeout, Cancellation cancellation) {
    this.timeout = timeout;
    this.endNanos = System.nanoTime() + timeout.toNanos();
    this.cancellation = cancellation;
  }

  /** The whole of it, rounded up. */
  long timeoutMillis() {
    return timeout.toMillis() + 1;
  }

  /** Rounded up, so that an engine's timeout never fires before this deadline is over. */
  long remainingMillis() {
    return Math.max(0, endNanos - System.nanoTime()) / 1_000_000 + 1;
  }

  boolean isOver() {
    return isCancelled() || System.nanoTime() - endNanos >= 0;
  }

  private boolean isCancelled() {
    return cancellation.isCancelled() || caller.isInterrupted();
  }

  /** Ends the call if it has to end. */
  void check() {
    if (isCancelled()) {
      throw new SqlveilException("cancelled", "The call was cancelled.", "");
    }
    if (isOver()) {
      long millis = timeout.toMillis();
      throw new SqlveilException(
          "timeout",
          "The query was stopped after "
              + (millis % 1000 == 0 ? millis / 1000 + " s." : millis + " ms."),
          "Read fewer rows: filter on an indexed column, or check the plan with explain_query.");
    }
  }
}
