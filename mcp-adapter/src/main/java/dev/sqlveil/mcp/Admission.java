package dev.sqlveil.mcp;

import dev.sqlveil.database.Cancellation;
import dev.sqlveil.database.Consent;
import dev.sqlveil.database.SqlveilException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Bounds the tool calls of a server with many clients. Each database has a queue of its own, so a
 * slow one holds up no other. A call waits only while its queue is short and moving.
 */
final class Admission {
  /** Running, waiting for a turn, or waiting for the user. */
  static final int MAX_CALLS = 200;

  static final int MAX_WAITING = 96;

  private static final long STALLED_NANOS = TimeUnit.SECONDS.toNanos(3);
  private static final long MAX_WAIT_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final Semaphore calls = new Semaphore(MAX_CALLS);
  private final Map<String, Queue> queues = new ConcurrentHashMap<>();

  /** Throws {@link SqlveilException} with the code {@code busy} if there is no room. */
  Turn enter(String database, Cancellation cancellation) {
    if (!calls.tryAcquire()) {
      throw busy();
    }
    var turn = new Turn(queues.computeIfAbsent(database, name -> new Queue()), cancellation);
    try {
      turn.take();
      return turn;
    } catch (RuntimeException refused) {
      turn.close();
      throw refused;
    }
  }

  /** One call's right to run. */
  final class Turn implements AutoCloseable {
    private final Queue queue;
    private final Cancellation cancellation;
    private boolean held;

    private Turn(Queue queue, Cancellation cancellation) {
      this.queue = queue;
      this.cancellation = cancellation;
    }

    /** Lets another call run while the user decides. */
    Consent yieldingTo(Consent consent) {
      return request -> {
        give();
        boolean allowed = consent.allows(request);
        if (allowed) {
          take();
        }
        return allowed;
      };
    }

    private void take() {
      queue.await();
      held = true;
      if (cancellation.isCancelled()) {
        throw new SqlveilException("cancelled", "The call was cancelled.", "");
      }
    }

    private void give() {
      if (held) {
        held = false;
        queue.running.release();
      }
    }

    @Override
    public void close() {
      give();
      calls.release();
    }
  }

  private static final class Queue {
    private final Semaphore running = new Semaphore(ToolServer.CONCURRENT_CALLS, true);
    private final Semaphore waiting = new Semaphore(MAX_WAITING);
    private volatile long movedAtNanos = System.nanoTime();

    void await() {
      if (!waiting.tryAcquire()) {
        throw busy();
      }
      try {
        long end = System.nanoTime() + MAX_WAIT_NANOS;
        while (!running.tryAcquire(patience(end), TimeUnit.NANOSECONDS)) {
          if (patience(end) <= 0) {
            throw busy();
          }
        }
        movedAtNanos = System.nanoTime();
      } catch (InterruptedException interrupted) {
        Thread.currentThread().interrupt();
        throw busy();
      } finally {
        waiting.release();
      }
    }

    private long patience(long endNanos) {
      long now = System.nanoTime();
      return Math.min(endNanos - now, movedAtNanos + STALLED_NANOS - now);
    }
  }

  private static SqlveilException busy() {
    return new SqlveilException(
        "busy", "The server is busy with other calls.", "Try again in a few seconds.");
  }
}
