package dev.sqlveil.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Set;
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
    Path file = options.configFile(terminal);
    if (file == null) {
      Settings settings = options.settings(terminal);
      Settings.Connection only = settings.connections().get(0);
      choose(Set.of(only.name()));
      return new OpenDatabase(settings, only);
    }
    options.requireConsistent(file);
    var config = new ConfigFile(file, terminal);
    Settings settings = options.audited(config.settingsOf(Set.of(chosen(config))));
    return new OpenDatabase(settings, settings.connections().get(0));
  }

  /** The name of the config's connection that the command is about. */
  String chosen(ConfigFile config) {
    return choose(config.exposed(options.expose));
  }

  private String choose(Set<String> exposed) {
    Collection<String> meant =
        name != null ? List.of(name) : options.expose.isEmpty() ? exposed : options.expose;
    if (meant.size() == 1 && exposed.containsAll(meant)) {
      return meant.iterator().next();
    }
    if (exposed.isEmpty()) {
      throw new CommandException(
          "the config exposes no connection; add `expose: [NAME]` to it, or --expose NAME");
    }
    throw new CommandException(
        "set --connection to one of the exposed connections: " + String.join(", ", exposed));
  }
}
