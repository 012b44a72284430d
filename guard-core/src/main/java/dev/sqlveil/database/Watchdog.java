package dev.sqlveil.database;

import java.sql.SQLException;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Stops the query of a call whose deadline is over. No driver reacts to an interrupt, so this takes
 * another thread. One thread polls all calls, which costs a call less than a timer would, and ends
 * when there have been none for a while.
 */
final class Watchdog {
  private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(25);
  private static final int IDLE_TICKS = 200;
  private static final int TICKS_BETWEEN_CANCELS = 8;
  private static final int TICKS_UNTIL_ABORT = 80;

  private static final Set<Watchdog> WATCHING = new HashSet<>();
  private static boolean polling;

  /** What is watched. Both methods are called from other threads. */
  interface Target {
    /** Asks the engine to stop what it is running. */
    void cancel() throws SQLException;

    /** Drops the connection, for an engine or a network that does not answer. */
    void abort();
  }

  private final Deadline deadline;
  private final Target target;
  private final ReentrantLock cancelling = new ReentrantLock();
  private volatile boolean mayCancel = true;
  private boolean released;
  private int ticksOver;

  private Watchdog(Deadline deadline, Target target) {
    this.deadline = deadline;
    this.target = target;
  }

  static Watchdog watch(Deadline deadline, Target target) {
    var watchdog = new Watchdog(deadline, target);
    synchronized (WATCHING) {
      WATCHING.add(watchdog);
      if (!polling) {
        startDaemon("sqlveil-watchdog", Watchdog::poll);
        polling = true;
      }
    }
    return watchdog;
  }

  /** Returns when no cancel is on its way, which could hit the connection's next statement. */
  void stopCancelling() {
    mayCancel = false;
    for (int tick = 0; cancelling.isLocked(); tick++) {
      if (tick == TICKS_UNTIL_ABORT) {
        target.abort();
        return;
      }
      sleepOneTick();
    }
  }

  /** From now on the target is left alone. */
  void release() {
    synchronized (WATCHING) {
      WATCHING.remove(this);
    }
    synchronized (this) {
      released = true;
    }
  }

  private static void poll() {
    for (int idle = 0; ; ) {
      sleepOneTick();
      synchronized (WATCHING) {
        idle = WATCHING.isEmpty() ? idle + 1 : 0;
        if (idle == IDLE_TICKS) {
          polling = false;
          return;
        }
        try {
          WATCHING.forEach(Watchdog::tick);
        } catch (OutOfMemoryError e) {
          // A watched query may be what fills the heap, so this thread must live on.
        }
      }
    }
  }

  /** A cancel is repeated, because one that arrives between two statements is lost. */
  private void tick() {
    if (!deadline.isOver()) {
      return;
    }
    if (ticksOver == TICKS_UNTIL_ABORT) {
      startDaemon("sqlveil-abort", this::abort);
    } else if (ticksOver < TICKS_UNTIL_ABORT && ticksOver % TICKS_BETWEEN_CANCELS == 0) {
      startDaemon("sqlveil-cancel", this::cancel);
    } else if (ticksOver > TICKS_UNTIL_ABORT && ticksOver % TICKS_UNTIL_ABORT == 0) {
      startDaemon("sqlveil-cancel", this::cancel); // SQLite's connections cannot be aborted.
    }
    ticksOver++;
  }

  private void cancel() {
    if (!cancelling.tryLock()) {
      return;
    }
    try {
      if (mayCancel) {
        target.cancel();
      }
    } catch (SQLException e) {
      // The next cancel or the abort follows.
    } finally {
      cancelling.unlock();
    }
  }

  private synchronized void abort() {
    if (!released) {
      target.abort();
    }
  }

  private static void sleepOneTick() {
    boolean interrupted = Thread.interrupted();
    LockSupport.parkNanos(TICK_NANOS);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private static void startDaemon(String name, Runnable work) {
    var thread = new Thread(work, name);
    thread.setDaemon(true);
    thread.start();
  }
}
