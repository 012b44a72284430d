package dev.sqlveil.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** MySQL from the {@code mysqld} that SQLVEIL_TEST_MYSQLD names; no Maven artifact holds one. */
final class InstalledMysql implements ServerProcess {
  private final Path folder;
  private final List<String> command = new ArrayList<>();
  private Process running;

  InstalledMysql(Path folder, int port, List<String> arguments) {
    String program = System.getenv("SQLVEIL_TEST_MYSQLD");
    Prerequisites.require(
        program != null && Files.isExecutable(Path.of(program)),
        "MySQL needs Docker, or the path of a mysqld in SQLVEIL_TEST_MYSQLD");
    this.folder = folder;
    command.addAll(
        List.of(
            program,
            "--no-defaults",
            "--datadir=" + folder.resolve("data"),
            "--socket=" + folder.resolve("socket"),
            "--port=" + port,
            "--mysqlx=OFF"));
    command.addAll(arguments);
  }

  @Override
  public void start() throws IOException, InterruptedException {
    if (!Files.exists(folder.resolve("data"))) {
      // The server's options come too, as lower_case_table_names is fixed at this point.
      List<String> initialize = new ArrayList<>(command);
      initialize.removeIf(argument -> argument.startsWith("--init-file="));
      initialize.add("--initialize-insecure");
      if (launch(initialize).waitFor() != 0) {
        throw new IOException("mysqld failed:\n" + Files.readString(folder.resolve("log")));
      }
    }
    running = launch(command);
  }

  private Process launch(List<String> arguments) throws IOException {
    return new ProcessBuilder(arguments)
        .redirectErrorStream(true)
        .redirectOutput(folder.resolve("log").toFile())
        .start();
  }

  @Override
  public void stop() throws InterruptedException {
    if (running != null) {
      running.destroy();
      running.waitFor();
      running = null;
    }
  }
}
