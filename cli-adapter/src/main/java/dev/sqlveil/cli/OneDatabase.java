package dev.sqlveil.cli;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of a command that works on a single database. */
final class OneDatabase {
  @Mixin DatabaseOptions options = new DatabaseOptions();

  @Option(
      names = "--connection",
      paramLabel = "NAME",
      description = "Which exposed connection to use, if there are several.")
  @Nullable String name;

  OpenDatabase open(Terminal terminal) throws IOException {
    Settings settings = options.settings(terminal);
    List<Settings.Connection> exposed = settings.connections();
    for (Settings.Connection connection : exposed) {
      if (name == null ? exposed.size() == 1 : name.equals(connection.name())) {
        return new OpenDatabase(settings, connection);
      }
    }
    if (exposed.isEmpty()) {
      throw new CommandException(
          "the config exposes no connection; add `expose: [NAME]` to it, or --expose NAME");
    }
    throw new CommandException(
        "set --connection to one of the exposed connections: "
            + String.join(", ", exposed.stream().map(Settings.Connection::name).toList()));
  }
}
