package dev.sqlveil.database;

import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * Calls an embedded engine on another thread, so that a reply need not wait for it. DuckDB heeds a
 * cancel only between two operators, and one function such as {@code range(1e9)} can take minutes.
 */
final class Worker {
  private static final int MAX_LEFT_RUNNING = 4;
  private static final int STEP_MILLIS = 25;
  private static final int STEPS_OF_GRACE = 20;

  private static final AtomicInteger LEFT_RUNNING = new AtomicInteger();
  private static final Executor THREADS =
      Executors.newCachedThreadPool(
          work -> {
            // The engine recurses over a query's tree, on the stack of the thread that calls it.
            var thread = new Thread(null, work, "sqlveil-engine", 16 << 20);
            thread.setDaemon(true);
            return thread;
          });

  interface Work<T> {
    T run() throws SQLException;
  }

  interface Cancel {
    void cancel() throws SQLException;
  }

  private final Deadline deadline;
  private CompletableFuture<?> last = CompletableFuture.completedFuture(null);

  Worker(Deadline deadline) {
    this.deadline = deadline;
  }

  <T> T call(Work<T> work) throws SQLException {
    deadline.check();
    if (LEFT_RUNNING.get() >= MAX_LEFT_RUNNING) {
      throw new SqlveilException(
          "busy", "Queries that were told to stop are still running.", "Try again shortly.");
    }
    var outcome = new CompletableFuture<T>();
    last = outcome;
    THREADS.execute(
        () -> {
          try {
            outcome.complete(work.run());
          } catch (SQLException | RuntimeException | Error e) {
            outcome.completeExceptionally(e);
          }
        });
    return await(outcome);
  }

  private <T> T await(CompletableFuture<T> outcome) throws SQLException {
    try {
      for (int stepsOver = 0; stepsOver < STEPS_OF_GRACE; ) {
        try {
          return outcome.get(STEP_MILLIS, TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
          stepsOver += deadline.isOver() ? 1 : 0;
        }
      }
      throw new SQLException("The engine did not stop.");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SQLException(e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof SQLException cause ? cause : new SQLException(e.getCause());
    }
  }

  /** Cleans up now, or when the work that was left running has stopped. */
  void whenIdle(Cancel stop, Runnable cleanup) {
    if (last.isDone()) {
      cleanup.run();
      return;
    }
    LEFT_RUNNING.incrementAndGet();
    THREADS.execute(
        () -> {
          while (!last.isDone()) {
            try {
              stop.cancel();
            } catch (SQLException e) {
              // The next one follows.
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(STEP_MILLIS));
          }
          LEFT_RUNNING.decrementAndGet();
          cleanup.run();
        });
  }
}
