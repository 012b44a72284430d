package dev.sqlveil.database;

import dev.sqlveil.guard.Policy;
import dev.sqlveil.guard.PolicyException;
import dev.sqlveil.guard.SqlGuard;
import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.Catalogs;
import dev.sqlveil.schema.WatchedCatalog;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Predicate;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Reads the schema on first use and again when it has moved. One thread reads, and those that wait
 * meanwhile share its outcome. While the policy does not fit the schema, no call gets one.
 */
final class SchemaKeeper {
  /** A short timeout is meant for queries; a large catalog must still load. */
  private static final Duration LEAST_TIMEOUT = Duration.ofSeconds(30);

  private static final long WAIT_STEP_MILLIS = 25;

  /**
   * With more relations, a look at a server that is being written to takes tens of milliseconds.
   */
  static final int SLOW_LOOK_RELATIONS = 2000;

  private static final Duration LONGEST_WITHOUT_A_LOOK = Duration.ofMinutes(5);

  private final DataSource dataSource;
  private final Policy policy;
  private final ReentrantLock reading = new ReentrantLock();
  private final AtomicBoolean lookingInBackground = new AtomicBoolean();
  private volatile @Nullable Look current;

  // The rest is guarded by the lock.
  private @Nullable WatchedCatalog lastRead;
  private @Nullable SqlGuard lastGuard;
  private @Nullable SqlveilException lastFailure;
  private long failedAtNanos;

  /** A schema, and when the last look that found it was begun. */
  private record Look(Schema schema, long lookedAtNanos) {}

  SchemaKeeper(DataSource dataSource, Policy policy) {
    this.dataSource = dataSource;
    this.policy = policy;
  }

  /** Of any age: good for a query, whose fingerprint is checked after it has run. */
  Schema current(Cancellation cancellation) {
    return get(known -> true, false, cancellation);
  }

  /** Asks the engine whether anything has moved, unless that was done since that nano time. */
  Schema lookedAtSince(long nanos, Cancellation cancellation) {
    return get(known -> known.lookedAtNanos() - nanos >= 0, false, cancellation);
  }

  /**
   * A large schema that is past that age, but not by minutes, while another thread looks for
   * changes and prepares what it finds. Empty where the caller can as well wait for a look.
   */
  Optional<Schema> whileLookingAgain(Duration maxAge, Consumer<Schema> prepare) {
    Look known = current;
    if (known == null || known.schema().catalog().relations().size() <= SLOW_LOOK_RELATIONS) {
      return Optional.empty();
    }
    long now = System.nanoTime();
    long age = now - known.lookedAtNanos();
    if (age < maxAge.toNanos() || age > LONGEST_WITHOUT_A_LOOK.toNanos()) {
      return Optional.empty();
    }
    if (lookingInBackground.compareAndSet(false, true)) {
      var thread = new Thread(() -> lookInBackground(now, prepare), "sqlveil-look");
      thread.setDaemon(true);
      thread.start();
    }
    return Optional.of(known.schema());
  }

  private void lookInBackground(long since, Consumer<Schema> prepare) {
    try {
      prepare.accept(lookedAtSince(since, new Cancellation()));
    } catch (SqlveilException e) {
      // The next call that waits for a look reports it.
    } finally {
      lookingInBackground.set(false);
    }
  }

  /** Reads all again, because a fingerprint of {@code stale} did not hold. */
  Schema replacing(Schema stale, Cancellation cancellation) {
    return get(known -> !known.schema().equals(stale), true, cancellation);
  }

  private Schema get(Predicate<Look> suffices, boolean readAll, Cancellation cancellation) {
    Look known = current;
    if (known != null && suffices.test(known)) {
      return known.schema();
    }
    long arrival = System.nanoTime();
    Duration timeout =
        policy.timeout().compareTo(LEAST_TIMEOUT) > 0 ? policy.timeout() : LEAST_TIMEOUT;
    var deadline = new Deadline(timeout, cancellation);
    lock(deadline);
    try {
      known = current;
      if (known != null && suffices.test(known)) {
        return known.schema();
      }
      if (lastFailure != null && failedAtNanos - arrival > 0) {
        throw lastFailure;
      }
      if (readAll) {
        current = null;
        lastRead = null;
      }
      return look(deadline);
    } finally {
      reading.unlock();
    }
  }

  private void lock(Deadline deadline) {
    do {
      deadline.check();
    } while (!tryLock());
  }

  private boolean tryLock() {
    try {
      return reading.tryLock(WAIT_STEP_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private Schema look(Deadline deadline) {
    long start = System.nanoTime();
    try {
      Schema schema = read(deadline);
      current = new Look(schema, start);
      return schema;
    } catch (SqlveilException e) {
      if (e.code().equals("connection_failed")) {
        lastFailure = e;
        failedAtNanos = System.nanoTime();
      }
      throw e;
    }
  }

  private Schema read(Deadline deadline) {
    WatchedCatalog watched;
    String timeZone;
    try (Session session = Session.borrow(dataSource, deadline)) {
      try {
        session.beginInspection(lastRead == null ? null : lastRead.catalog());
        watched =
            lastRead == null
                ? Catalogs.watch(session.connection, SqlGuard.systemSchemasOpenedBy(policy))
                : lastRead.refreshed(session.connection);
        Look known = current;
        if (known != null && known.schema().watched.equals(watched)) {
          return known.schema();
        }
        timeZone = session.clientTimeZone();
      } catch (SQLException e) {
        throw EngineErrors.whileInspecting(session, e);
      }
    }
    lastRead = watched;
    return new Schema(watched, guardFor(watched.catalog(), deadline), timeZone);
  }

  private SqlGuard newGuard(Catalog catalog, Deadline deadline) {
    try {
      return lastGuard == null
          ? SqlGuard.of(catalog.dialect(), catalog, policy)
          : lastGuard.reloaded(catalog);
    } catch (PolicyException unmatched) {
      if (Inspector.isPartial(catalog, dataSource, deadline)) {
        return SqlGuard.ofPartial(catalog, policy, lastGuard);
      }
      throw unmatched;
    }
  }

  private SqlGuard guardFor(Catalog catalog, Deadline deadline) {
    try {
      lastGuard = newGuard(catalog, deadline);
      return lastGuard;
    } catch (PolicyException e) {
      current = null;
      // The rule and its near matches can name denied tables, so they stay out of the reply.
      var failure =
          new SqlveilException(
              "policy_error",
              "A rule of the policy does not fit the database's schema, so nothing is answered.",
              "The owner must correct the policy or the schema.");
      failure.initCause(e);
      throw failure;
    }
  }
}
