package dev.sqlveil.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sqlveil.cli.jdbc.SavedUrl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a client starts the server. Clients run it from any folder and without the shell's variables,
 * so every path is absolute. No password is part of it.
 */
final class ServerEntry {
  private final Terminal terminal;
  private final List<String> arguments = new ArrayList<>(List.of("serve"));
  private final List<String> notes = new ArrayList<>();
  private @Nullable Path passwordFile;
  private String password = "";

  ServerEntry(DatabaseOptions options, Terminal terminal) throws IOException {
    this.terminal = terminal;
    Path config = options.configFile(terminal);
    String url = options.address(terminal);
    if (config == null && !options.demo && url.isEmpty()) {
      config = new UserFolders(terminal).defaultConfig();
    }
    options.requireConsistent(config);
    if (config != null) {
      addConfig(config, options.expose);
    } else if (options.demo) {
      arguments.add("--demo");
    } else {
      addUrl(SavedUrl.of(url), options.passwordFile);
    }
    options.policy();
    addPath("--policy", options.policy);
    addPath("--audit", options.audit);
  }

  private void addConfig(Path file, List<String> expose) throws IOException {
    var config = new ConfigFile(file, terminal);
    config.check();
    if (config.exposed(expose).isEmpty()) {
      notes.add("no connection is exposed yet; run `sqlveil connections add NAME --expose`");
    } else if (new String(Files.readAllBytes(file), UTF_8).contains("${env:")) {
      notes.add("the client may not see your shell's variables; add the config's to its `env`");
    }
    addPath("--config", file);
    expose.forEach(name -> arguments.add("--expose=" + name));
  }

  private void addUrl(SavedUrl url, @Nullable Path givenFile) {
    arguments.addAll(List.of("--url", url.text()));
    if (givenFile == null && !url.password().isEmpty()) {
      password = url.password();
      passwordFile = PasswordFiles.locate(terminal, "url", url.text());
    }
    addPath("--password-file", givenFile == null ? passwordFile : givenFile);
  }

  private void addPath(String option, @Nullable Path path) {
    if (path != null) {
      arguments.addAll(List.of(option, path.toAbsolutePath().normalize().toString()));
    }
  }

  ObjectNode json(McpClient client) {
    ObjectNode entry = JsonNodeFactory.instance.objectNode();
    if (client.namesTransport()) {
      entry.put("type", "stdio");
    }
    List<String> command = Invocation.of(arguments);
    entry.put("command", command.get(0));
    command.subList(1, command.size()).forEach(entry.putArray("args")::add);
    if (Invocation.hasLauncher()) {
      entry.withObjectProperty("env").put("JAVA_HOME", System.getProperty("java.home"));
    }
    // So that `history` in this shell finds the server's audit log.
    if (!terminal.variable("XDG_STATE_HOME").isEmpty()) {
      entry.withObjectProperty("env").put("XDG_STATE_HOME", terminal.variable("XDG_STATE_HOME"));
    }
    return entry;
  }

  /** What the user should know about this entry. */
  List<String> notes() {
    return notes;
  }

  /** Where the entry expects the password that was taken out of the URL. */
  Optional<Path> passwordFile() {
    return Optional.ofNullable(passwordFile);
  }

  void savePassword() {
    passwordFile().ifPresent(file -> PasswordFiles.write(file, password));
  }
}
