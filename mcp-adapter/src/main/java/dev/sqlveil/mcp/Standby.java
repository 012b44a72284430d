package dev.sqlveil.mcp;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.LoggerFactory;

/**
 * Lets a thread leave its post for a call, and has it replaced if the call lasts. Waking another
 * thread for every call would cost a short one a tenth of its time.
 */
final class Standby implements AutoCloseable {
  /** A replacement comes after one to two ticks. */
  private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(4);

  private static final int TICKS_UNTIL_SLEEP = 25;

  private final Runnable replace;
  private final Thread watcher = new Thread(this::watch, "sqlveil-standby");

  /** Counts leavings and returns, so it is odd while the post is empty. */
  private final AtomicLong turns = new AtomicLong();

  private volatile boolean asleep;
  private volatile boolean closed;

  Standby(Runnable replace) {
    this.replace = replace;
    watcher.setDaemon(true);
  }

  void start() {
    watcher.start();
  }

  /** For the thread that holds the post. False if it has been replaced meanwhile. */
  boolean leaveFor(Runnable call) {
    long left = turns.incrementAndGet();
    if (asleep) {
      LockSupport.unpark(watcher);
    }
    try {
      call.run();
    } catch (RuntimeException | Error failure) {
      // As on any other thread, it ends only this call.
      LoggerFactory.getLogger(Standby.class).error("A call failed", failure);
    }
    return turns.compareAndSet(left, left + 1);
  }

  private void watch() {
    long seen = 0;
    for (int still = 0; !closed; ) {
      long now = turns.get();
      still = now == seen ? still + 1 : 0;
      seen = now;
      if (still > 0 && now % 2 == 1 && turns.compareAndSet(now, now + 1)) {
        replace.run();
      } else if (still < TICKS_UNTIL_SLEEP) {
        LockSupport.parkNanos(TICK_NANOS);
      } else {
        asleep = true;
        if (turns.get() == seen) {
          LockSupport.park();
        }
        asleep = false;
      }
    }
  }

  @Override
  public void close() {
    closed = true;
    LockSupport.unpark(watcher);
  }
}
