package dev.sqlveil.database;

import dev.sqlveil.database.Query.Trait;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The settings that were last pinned on a connection of an exclusive pool, so that the next query
 * need not send them again. They turn autocommit off, and a reset would turn it on again.
 */
final class MysqlPins {
  /** By the driver's connection, which only one session holds at a time. */
  private static final Map<Object, MysqlPins> KNOWN =
      Collections.synchronizedMap(new WeakHashMap<>());

  /** After this, a change of the server's time zone is taken up. */
  private static final long LIFETIME_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final boolean lossWouldShow;
  private long pinnedAtNanos;
  private @Nullable Object schema;
  private int maxRows;
  private long timeoutMillis;

  private MysqlPins(boolean lossWouldShow) {
    this.lossWouldShow = lossWouldShow;
  }

  /** Takes a connection of MariaDB's driver. */
  static MysqlPins of(DriverApi driver) throws SQLException {
    MysqlPins pins = KNOWN.get(driver.target());
    if (pins == null) {
      // The driver's other clients log in anew, unseen, when their server fails.
      String client = driver.get("getClient").getClass().getSimpleName();
      pins = new MysqlPins(client.equals("StandardClient") && autoCommits(driver));
      KNOWN.put(driver.target(), pins);
    }
    return pins;
  }

  private static boolean autoCommits(DriverApi driver) throws SQLException {
    return ((Connection) driver.target()).getAutoCommit();
  }

  /** Whether the connection has the query's settings. Forgets them until {@link #remember}. */
  boolean take(DriverApi driver, Query query, Deadline deadline) throws SQLException {
    long now = System.nanoTime();
    boolean same =
        now - pinnedAtNanos < LIFETIME_NANOS
            && query.schema().identity.equals(schema)
            && query.maxRows() == maxRows
            && deadline.timeoutMillis() == timeoutMillis
            && lossWouldShow
            && !autoCommits(driver);
    schema = null;
    pinnedAtNanos = same ? pinnedAtNanos : now;
    return same;
  }

  /** Call when the query's settings are in force. */
  void remember(Query query, Deadline deadline) {
    // A stored function can SET a variable, and a rollback does not undo that.
    if (!query.has(Trait.MAY_RUN_USERS_CODE)) {
      schema = query.schema().identity;
      maxRows = query.maxRows();
      timeoutMillis = deadline.timeoutMillis();
    }
  }
}
