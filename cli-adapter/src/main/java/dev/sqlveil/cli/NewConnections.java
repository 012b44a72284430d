package dev.sqlveil.cli;

import dev.sqlveil.database.SqlveilException;
import dev.sqlveil.guard.PolicyException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the connections that the user exposes while a server runs. A name is given out once and is
 * not looked at again, so nothing here changes the policy of a connection in use. Thread-safe.
 */
final class NewConnections {
  private final Path file;
  private final Terminal terminal;
  private final Settings started;
  private final List<String> alsoExposed;

  /** A server that was given one database takes from the config only what it was asked to add. */
  private final boolean servesConfig;

  private final Set<String> served = new HashSet<>();
  private final Set<String> requested = new HashSet<>();
  private String lastSeen = "";

  NewConnections(DatabaseOptions options, Settings started, Terminal terminal) {
    Path config = options.configFile(terminal);
    this.servesConfig = config != null;
    this.file = config == null ? new UserFolders(terminal).defaultConfig() : config;
    this.alsoExposed = List.copyOf(options.expose);
    this.started = started;
    this.terminal = terminal;
    started.connections().forEach(connection -> served.add(connection.name()));
  }

  /** What the user runs to add a connection. It is the same whether or not the name is taken. */
  synchronized String command(String name) {
    if (!ConfigFile.isNewName(name)) {
      throw new SqlveilException(
          "invalid_arguments",
          "That is not a name for a connection.",
          "Give only a name, of " + ConfigFile.NAME_RULE + ". Never send a URL or a password.");
    }
    if (!servesConfig && requested.size() < 1_000 && !isAlreadyExposed(name)) {
      requested.add(name);
    }
    return Invocation.line(
        "connections", "add", name, "--expose", "--config", file.toAbsolutePath().toString());
  }

  private boolean isAlreadyExposed(String name) {
    try {
      return new ConfigFile(file, terminal).exposed(List.of()).contains(name);
    } catch (PolicyException unreadable) {
      return true;
    }
  }

  /** Settings that hold only the connections exposed since the last call, if there are any. */
  synchronized Optional<Settings> poll() {
    if (!servesConfig && requested.isEmpty()) {
      return Optional.empty();
    }
    String stamp = stamp();
    if (stamp.equals(lastSeen)) {
      return Optional.empty();
    }
    lastSeen = stamp;
    try {
      return read();
    } catch (PolicyException | CommandException broken) {
      terminal.note("no connection was added: " + broken.getMessage());
      return Optional.empty();
    }
  }

  private Optional<Settings> read() {
    var config = new ConfigFile(file, terminal);
    List<Settings.Connection> added = new ArrayList<>();
    for (String name : config.exposed(alsoExposed)) {
      if (!served.contains(name) && (servesConfig || requested.contains(name))) {
        try {
          added.add(config.profile(name).connection());
          served.add(name);
        } catch (PolicyException unusable) {
          terminal.note("`" + name + "` was not added: " + unusable.getMessage());
        }
      }
    }
    return added.isEmpty() ? Optional.empty() : Optional.of(started.with(added));
  }

  private String stamp() {
    try {
      BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
      return now.fileKey() + " " + now.lastModifiedTime() + " " + now.size();
    } catch (IOException absent) {
      return lastSeen;
    }
  }
}
