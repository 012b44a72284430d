package dev.sqlveil.cli;

import dev.sqlveil.mcp.NamedDatabase;
import dev.sqlveil.mcp.ToolServer;
import dev.sqlveil.redaction.LogReader;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    description = "Run the MCP server, on standard input and output or over HTTP.",
    sortOptions = false)
final class ServeCommand implements Action {
  @Mixin DatabaseOptions options = new DatabaseOptions();
  @Mixin HttpOptions httpOptions = new HttpOptions();

  @Override
  public int run(Terminal terminal) throws IOException {
    Path file = options.configFile(terminal);
    options.requireConsistent(file);
    ConfigFile config = file == null ? null : new ConfigFile(file, terminal);
    Settings settings =
        config == null
            ? options.settings(terminal)
            : options.audited(config.settings(options.expose));
    HttpServing http = http(config, terminal);
    if (http != null) {
      settings = settings.hiding(http.secrets());
    }
    Map<String, WritePermit> writes = config == null ? Map.of() : config.writes();
    if (settings.connections().isEmpty()) {
      terminal.note(
          "no connection is exposed; add `expose: [NAME]` to the config, or --expose NAME");
    }
    var additions = new NewConnections(options, settings, terminal);
    try (var databases = new ServedDatabases(additions, terminal)) {
      ToolServer server = server(settings, writes, databases);
      if (http != null) {
        http.serve(server);
      } else {
        OnInterrupt stop = new OnInterrupt(server::close);
        try (stop) {
          server.serve(unbuffered(terminal.in()), terminal.out());
        }
      }
    }
    return FINE;
  }

  /** The server has a buffer. After each read, {@code System.in} asks the system for more. */
  private static InputStream unbuffered(InputStream in) {
    return in.equals(System.in) ? new FileInputStream(FileDescriptor.in) : in;
  }

  /** A mistake in the section is reported on stdio too. */
  private @Nullable HttpServing http(@Nullable ConfigFile config, Terminal terminal) {
    HttpSection section =
        config == null
            ? new HttpSection(null, Set.of(), Set.of(), new References(Path.of(""), terminal))
            : config.http();
    return httpOptions.enabled() ? new HttpServing(httpOptions, section, terminal) : null;
  }

  private static ToolServer server(
      Settings settings, Map<String, WritePermit> writes, ServedDatabases databases) {
    ToolServer.Builder builder =
        ToolServer.builder().version(Main.VERSION).audit(settings.audit()).setup(databases);
    for (NamedDatabase each : databases.open(settings)) {
      builder.database(each.name(), each.dialect(), each.database());
    }
    for (Settings.Connection connection : settings.connections()) {
      WritePermit permit = writes.get(connection.name());
      if (permit != null) {
        builder.allowWrites(
            connection.name(), databases.openForWrites(settings, connection, permit));
      }
    }
    settings
        .logs()
        .forEach((name, path) -> builder.log(name, LogReader.of(path, settings.redactor())));
    return builder.build();
  }
}
