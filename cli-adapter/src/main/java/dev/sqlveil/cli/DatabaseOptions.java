package dev.sqlveil.cli;

import dev.sqlveil.cli.jdbc.Endpoint;
import dev.sqlveil.guard.Policy;
import java.io.IOException;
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
          "postgresql://, mysql://, mariadb://, sqlite:PATH or jdbc:... Default: $DATABASE_URL.")
  @Nullable String url;

  @Option(
      names = "--policy",
      paramLabel = "FILE",
      description = "What is denied and masked. Default: masks chosen by column name.")
  @Nullable Path policy;

  @Option(names = "--config", paramLabel = "FILE", description = "A file of named connections.")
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
    return demo || url != null || config != null;
  }

  Policy policy() {
    return policy == null ? Policy.defaults() : Policy.read(policy);
  }

  Settings settings(Terminal terminal) throws IOException {
    if (Stream.of(demo, url != null, config != null).filter(given -> given).count() > 1) {
      throw new CommandException("give only one of --demo, --url and --config");
    }
    if (config != null && policy != null) {
      throw new CommandException("with --config, set `policy` on each connection in the file");
    }
    if (config == null && !expose.isEmpty()) {
      throw new CommandException("--expose names a connection of a --config file");
    }
    Settings settings =
        config == null
            ? Settings.of(connection(terminal))
            : new ConfigFile(config, terminal).settings(expose);
    return audit == null ? settings : settings.auditedIn(audit);
  }

  private Settings.Connection connection(Terminal terminal) throws IOException {
    if (demo) {
      Policy rules = policy == null ? Policy.builder().denyTables("payroll").build() : policy();
      return new Settings.Connection("demo", Endpoint.demo(), rules);
    }
    String address = Objects.requireNonNullElse(url, terminal.variable(URL_VARIABLE));
    if (address.isEmpty()) {
      throw new CommandException(
          "name a database with --url URL, --config FILE or " + URL_VARIABLE + ", or try --demo");
    }
    return connection(address, policy());
  }

  static Settings.Connection connection(String url, Policy policy) {
    Endpoint endpoint = Endpoint.parse(url, null, Path.of(""));
    endpoint.requireReachable();
    return new Settings.Connection("default", endpoint, policy);
  }
}
