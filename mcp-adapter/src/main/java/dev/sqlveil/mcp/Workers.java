package dev.sqlveil.mcp;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Threads that are started only while all others are busy. A fixed pool would start one for each of
 * its first calls, and then hand every call to the thread that has been idle longest.
 */
final class Workers {
  private static final int IDLE_SECONDS = 60;

  private Workers() {}

  /** Tasks past the count wait in order. */
  static ExecutorService upTo(int count, String name) {
    var queue = new HandOver();
    return new ThreadPoolExecutor(
        1,
        count,
        IDLE_SECONDS,
        TimeUnit.SECONDS,
        queue,
        task -> {
          Thread thread = new Thread(task, name);
          thread.setDaemon(true);
          return thread;
        },
        (task, fullPool) -> queue.put(task));
  }

  /** Turns a task down unless a thread is waiting for it, which makes the pool start another. */
  private static final class HandOver extends LinkedTransferQueue<Runnable> {
    private static final long serialVersionUID = 1;

    @Override
    public boolean offer(Runnable task) {
      return tryTransfer(task);
    }
  }
}
