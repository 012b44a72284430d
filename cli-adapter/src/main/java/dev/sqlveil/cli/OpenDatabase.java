package dev.sqlveil.cli;

import dev.sqlveil.cli.jdbc.Pool;
import dev.sqlveil.database.Call;
import dev.sqlveil.database.Cancellation;
import dev.sqlveil.database.GuardedDatabase;
import dev.sqlveil.database.IndexCache;
import dev.sqlveil.mcp.ToolServer;
import dev.sqlveil.redaction.Redactor;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;

/** A guarded database and the pool under it, which connects at its first use. */
final class OpenDatabase implements AutoCloseable {
  private final Settings.Connection connection;
  private final Redactor redactor;
  private final Pool pool;
  private final GuardedDatabase guarded;
  private final Cancellation cancellation = new Cancellation();
  private final CountDownLatch closed = new CountDownLatch(1);

  OpenDatabase(Settings settings, Settings.Connection connection) {
    this(settings, connection, /* exclusivePool= */ false);
  }

  /** With {@code exclusivePool}, nobody may use {@link #pool}. */
  OpenDatabase(Settings settings, Settings.Connection connection, boolean exclusivePool) {
    this.connection = connection;
    redactor = settings.redactor();
    LogStream.hide(connection.endpoint().secrets());
    LogStream.hide(connection.endpoint().identifiers());
    pool = new Pool(connection.endpoint(), ToolServer.CONCURRENT_CALLS, connection.policy());
    guarded =
        GuardedDatabase.builder(pool, connection.policy())
            .name(connection.name())
            .exclusivePool(exclusivePool)
            .redactor(redactor)
            .indexCache(IndexCache.inUserFolder(connection.name()))
            .audit(settings.audit())
            .build();
  }

  Settings.Connection connection() {
    return connection;
  }

  Redactor redactor() {
    return redactor;
  }

  /** Unguarded: for the owner's commands only. */
  DataSource pool() {
    return pool;
  }

  GuardedDatabase guarded() {
    return guarded;
  }

  /** The database as a command calls it: audited under the command's name. */
  GuardedDatabase forCommand(String command) {
    return guarded.with(Call.of("cli").tool(command).cancellation(cancellation));
  }

  /** Cancels the command's call, and gives its query a moment to stop in the database. */
  void cancel() {
    cancellation.cancel();
    try {
      boolean unused = closed.await(2, TimeUnit.SECONDS);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  boolean isClosed() {
    return pool.isClosed();
  }

  @Override
  public void close() {
    pool.close();
    closed.countDown();
  }
}
