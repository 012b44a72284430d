package dev.sqlveil.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code sqlveil serve --http} on a free port, in a process of its own. */
final class HttpProcess implements AutoCloseable {
  final Process process;
  private final Path log;

  HttpProcess(Path folder, Map<String, String> environment, String... options) throws IOException {
    log = Files.createTempFile(folder, "stderr", ".txt");
    ProcessBuilder builder = ServerProcess.command(folder, options).redirectError(log.toFile());
    builder.command().add("--http=0");
    builder.environment().putAll(environment);
    process = builder.start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
  }

  URI uri() throws IOException, InterruptedException {
    return URI.create(awaitLog("listening on (\\S+)\n"));
  }

  /** The first group, once the log has a match. */
  String awaitLog(String regex) throws IOException, InterruptedException {
    while (true) {
      Matcher found = Pattern.compile(regex).matcher(log());
      if (found.find()) {
        return found.group(1);
      }
      assertThat(process.isAlive()).as(log()).isTrue();
      Thread.sleep(20);
    }
  }

  String log() throws IOException {
    return Files.readString(log);
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }
}
