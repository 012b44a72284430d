package dev.sqlveil.cli;

import dev.sqlveil.cli.jdbc.Pool;
import dev.sqlveil.database.SqlveilException;
import dev.sqlveil.database.WritableDatabase;
import dev.sqlveil.mcp.DatabaseSetup;
import dev.sqlveil.mcp.NamedDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Opens the databases of a server, at its start and while it runs, and closes their pools. */
final class ServedDatabases implements DatabaseSetup, AutoCloseable {
  private static final int CONCURRENT_WRITES = 4;

  private final NewConnections additions;
  private final Terminal terminal;
  private final List<Runnable> closers = new CopyOnWriteArrayList<>();

  ServedDatabases(NewConnections additions, Terminal terminal) {
    this.additions = additions;
    this.terminal = terminal;
  }

  List<NamedDatabase> open(Settings settings) {
    List<NamedDatabase> opened = new ArrayList<>();
    for (Settings.Connection connection : settings.connections()) {
      var database = new OpenDatabase(settings, connection, /* exclusivePool= */ true);
      closers.add(database::close);
      opened.add(
          new NamedDatabase(
              connection.name(), connection.endpoint().dialect(), database.guarded()));
      Thread warmUp = new Thread(() -> warmUp(database), "sqlveil-warm-up");
      warmUp.setDaemon(true);
      warmUp.start();
    }
    return opened;
  }

  WritableDatabase openForWrites(
      Settings settings, Settings.Connection connection, WritePermit permit) {
    Pool pool = Pool.forWrites(connection.endpoint(), CONCURRENT_WRITES);
    closers.add(pool::close);
    return WritableDatabase.builder(pool, connection.policy())
        .name(connection.name())
        .redactor(settings.redactor())
        .audit(settings.audit())
        .unattended(permit.unattended())
        .maxAffectedRows(permit.maxAffectedRows())
        .build();
  }

  /** Runs while the client is still listing tools, and the model is writing its first call. */
  private void warmUp(OpenDatabase database) {
    try {
      database.guarded().warmUp();
    } catch (SqlveilException unavailable) {
      if (!database.isClosed()) {
        terminal.note(
            "`" + database.connection().name() + "` is not ready; each call tries it again");
        terminal.err().print(Diagnostics.of(unavailable, ""));
      }
    }
  }

  @Override
  public String command(String name) {
    return additions.command(name);
  }

  @Override
  public List<NamedDatabase> poll() {
    return additions.poll().map(this::open).orElse(List.of());
  }

  @Override
  public void close() {
    closers.forEach(Runnable::run);
  }
}
