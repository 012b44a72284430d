package dev.sqlveil.testing;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;

/**
 * The installed PgBouncer in transaction mode. All its clients share one server connection, so a
 * setting or a prepared statement that one leaves behind meets the next.
 */
public final class PgBouncer implements AutoCloseable {
  private final TestDatabase database;
  private final int port = Scratch.freePort();
  private final Path folder = Scratch.folder();
  private final Process process;

  private PgBouncer(TestDatabase database, Path program) {
    this.database = database;
    String settings =
        """
        [databases]
        * = host=%1$s port=%2$d user=%3$s password=%4$s
        [pgbouncer]
        listen_addr = %1$s
        listen_port = %5$d
        unix_socket_dir =
        auth_type = any
        pool_mode = transaction
        default_pool_size = 1
        ignore_startup_parameters = extra_float_digits
        """
            .formatted(Scratch.HOST, database.port(), database.user(), database.password(), port);
    Path file = Unchecked.get(() -> Files.writeString(folder.resolve("pgbouncer.ini"), settings));
    List<String> command = new ArrayList<>(List.of(program.toString(), file.toString()));
    if (System.getProperty("user.name").equals("root")) {
      command.add(1, "--user=nobody");
    }
    process =
        Unchecked.get(
            new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(folder.resolve("log").toFile())
                ::start);
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    Unchecked.run(() -> TestServer.awaitConnections(jdbcUrl()));
  }

  public static PgBouncer before(TestDatabase database) {
    Optional<Path> program =
        Arrays.stream(
                (System.getenv("PATH") + File.pathSeparator + "/usr/sbin")
                    .split(File.pathSeparator))
            .map(directory -> Path.of(directory, "pgbouncer"))
            .filter(Files::isExecutable)
            .findFirst();
    Prerequisites.require(program.isPresent(), "pgbouncer is not installed");
    return new PgBouncer(database, program.orElseThrow());
  }

  public String url() {
    return rerouted(database.url());
  }

  public String jdbcUrl() {
    return rerouted(database.jdbcUrl());
  }

  private String rerouted(String url) {
    return url.replace(":" + database.port() + "/", ":" + port + "/");
  }

  public DataSource dataSource() {
    return Unchecked.get(() -> database.server().administration().dataSource(jdbcUrl()));
  }

  @Override
  public void close() {
    Unchecked.run(process.destroyForcibly()::waitFor);
    Unchecked.run(() -> Scratch.delete(folder));
  }
}
