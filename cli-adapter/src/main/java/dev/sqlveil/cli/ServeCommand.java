package dev.sqlveil.cli;

import dev.sqlveil.database.SqlveilException;
import dev.sqlveil.mcp.ToolServer;
import dev.sqlveil.redaction.LogReader;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(description = "Run the MCP server on standard input and output.", sortOptions = false)
final class ServeCommand implements Action {
  @Mixin DatabaseOptions options = new DatabaseOptions();

  @Override
  public int run(Terminal terminal) throws IOException {
    Settings settings = options.settings(terminal);
    if (settings.connections().isEmpty()) {
      terminal.note(
          "no connection is exposed; add `expose: [NAME]` to the config, or --expose NAME");
    }
    List<OpenDatabase> databases =
        settings.connections().stream().map(each -> new OpenDatabase(settings, each)).toList();
    ToolServer.Builder builder = ToolServer.builder().version(Main.VERSION).audit(settings.audit());
    for (OpenDatabase database : databases) {
      Settings.Connection connection = database.connection();
      builder.database(connection.name(), connection.endpoint().dialect(), database.guarded());
      Thread warmUp = new Thread(() -> warmUp(database, terminal), "sqlveil-warm-up");
      warmUp.setDaemon(true);
      warmUp.start();
    }
    settings
        .logs()
        .forEach((name, path) -> builder.log(name, LogReader.of(path, settings.redactor())));
    ToolServer server = builder.build();
    OnInterrupt stop = new OnInterrupt(server::close);
    try (stop) {
      server.serve(terminal.in(), terminal.out());
    } finally {
      databases.forEach(OpenDatabase::close);
    }
    return FINE;
  }

  /** Connects and reads the catalog while the client is still listing tools. */
  private static void warmUp(OpenDatabase database, Terminal terminal) {
    try {
      database.guarded().guard().check("SELECT 1");
    } catch (SqlveilException unavailable) {
      if (!database.isClosed()) {
        terminal.note(
            "`" + database.connection().name() + "` is not ready; each call tries it again");
        terminal.err().print(Diagnostics.of(unavailable, ""));
      }
    }
  }
}
