package dev.sqlveil.cli;

import dev.sqlveil.cli.jdbc.Endpoint;
import dev.sqlveil.guard.Policy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options by which every command is told its databases. */
final class DatabaseOptions {
  static final String URL_VARIABLE = "DATABASE_URL";

  @Option(names = "--demo", description = "Use the built-in SQLite shop.")
  boolean demo;

  @Option(
      names = "--url",
      paramLabel = "URL",
      description =
          "postgresql://, mysql://, mariadb://, sqlite:PATH, files:FOLDER or jdbc:... Default: $DATABASE_URL.")
  @Nullable String url;

  @Option(
      names = "--password-file",
      paramLabel = "FILE",
      description = "Holds the password for the URL.")
  @Nullable Path passwordFile;

  @Option(
      names = "--policy",
      paramLabel = "FILE",
      description = "What is denied and masked. Default: masks chosen by column name.")
  @Nullable Path policy;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "A file of named connections. Default: the one that `connections add` writes.")
  @Nullable Path config;

  @Option(
      names = "--expose",
      paramLabel = "NAME",
      split = ",",
      description = "A connection of the config to use, besides those under its `expose`.")
  List<String> expose = new ArrayList<>();

  @Option(names = "--audit", paramLabel = "FILE", description = "Where calls are recorded.")
  @Nullable Path audit;

  /** Whether an option, rather than the environment, names a database. */
  boolean namesDatabase() {
    return demo || url != null || config != null || !expose.isEmpty();
  }

  Policy policy() {
    return policy == null ? Policy.defaults() : Policy.read(policy);
  }

  /** The config in use: the one named, or the user's own where nothing else names a database. */
  @Nullable Path configFile(Terminal terminal) {
    if (config != null || demo || url != null) {
      return config;
    }
    Path own = new UserFolders(terminal).defaultConfig();
    return !expose.isEmpty() || (address(terminal).isEmpty() && Files.exists(own)) ? own : null;
  }

  /** Empty if neither the option nor the environment gives a URL. */
  String address(Terminal terminal) {
    return Objects.requireNonNullElse(url, terminal.variable(URL_VARIABLE));
  }

  void requireConsistent(@Nullable Path file) {
    if (Stream.of(demo, url != null, config != null).filter(given -> given).count() > 1) {
      throw new CommandException("give only one of --demo, --url and --config");
    }
    if (file != null && policy != null) {
      throw new CommandException("with a config, set `policy` on each connection in " + file);
    }
    if (file == null && !expose.isEmpty()) {
      throw new CommandException("--expose names a connection of a --config file");
    }
    if (passwordFile != null && (demo || file != null)) {
      throw new CommandException("--password-file goes with --url or " + URL_VARIABLE);
    }
  }

  Settings settings(Terminal terminal) throws IOException {
    Path file = configFile(terminal);
    requireConsistent(file);
    return audited(
        file == null
            ? Settings.of(connection(terminal))
            : new ConfigFile(file, terminal).settings(expose));
  }

  Settings audited(Settings settings) {
    return audit == null ? settings : settings.auditedIn(audit);
  }

  private Settings.Connection connection(Terminal terminal) throws IOException {
    if (demo) {
      Policy rules = policy == null ? Policy.builder().denyTables("payroll").build() : policy();
      return new Settings.Connection("demo", Endpoint.demo(), rules);
    }
    String address = address(terminal);
    if (address.isEmpty()) {
      throw new CommandException(
          "name a database with --url URL, --config FILE or " + URL_VARIABLE + ", or try --demo");
    }
    try {
      return connection(
          address, passwordFile == null ? null : PasswordFiles.read(passwordFile), policy());
    } catch (IOException unreadable) {
      throw CommandException.of("--password-file", unreadable);
    }
  }

  static Settings.Connection connection(String url, Policy policy) {
    return connection(url, null, policy);
  }

  private static Settings.Connection connection(
      String url, @Nullable String password, Policy policy) {
    Endpoint endpoint = Endpoint.parse(url, password, Path.of(""));
    endpoint.requireReachable();
    return new Settings.Connection("default", endpoint, policy);
  }
}
