package dev.sqlveil.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sqlveil.redaction.Redactor;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Runs the shell command of a {@code ${command:...}} reference, for what it prints. */
final class SecretCommand {
  private static final int TIMEOUT_SECONDS = 20;
  private static final int MAX_BYTES = 64 << 10;

  private SecretCommand() {}

  /** A failure's message holds the last line of the command's standard error, redacted. */
  static String run(String command, Path folder, Map<String, String> environment)
      throws IOException {
    var builder =
        UserFolders.onWindows()
            ? new ProcessBuilder("cmd", "/c", command)
            : new ProcessBuilder("/bin/sh", "-c", command);
    builder.directory(folder.toFile()).environment().putAll(environment);
    Process process = builder.start();
    try {
      process.getOutputStream().close();
      Future<byte[]> output = readInBackground(process.getInputStream());
      Future<byte[]> errors = readInBackground(process.getErrorStream());
      byte[] printed = output.get(TIMEOUT_SECONDS, TimeUnit.SECONDS);
      if (printed.length > MAX_BYTES) {
        throw new IOException("it printed more than 64 KiB");
      }
      String secret = PasswordFiles.withoutLineEnds(new String(printed, UTF_8));
      int status = process.onExit().get(2, TimeUnit.SECONDS).exitValue();
      if (status != 0) {
        String complaint = new String(errors.get(2, TimeUnit.SECONDS), UTF_8);
        throw new IOException("it exited with status " + status + lastLine(complaint, secret));
      }
      if (secret.isEmpty() || secret.contains("\n")) {
        throw new IOException("it must print one line, the secret alone");
      }
      return secret;
    } catch (TimeoutException late) {
      throw new IOException("it did not end in time; the limit is " + TIMEOUT_SECONDS + " s", late);
    } catch (ExecutionException unreadable) {
      throw new IOException("its output could not be read", unreadable);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new IOException("it was interrupted", interrupted);
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }

  private static Future<byte[]> readInBackground(InputStream stream) {
    var reading = new FutureTask<>(() -> stream.readNBytes(MAX_BYTES + 1));
    Thread reader = new Thread(reading, "sqlveil-secret-command");
    reader.setDaemon(true);
    reader.start();
    return reading;
  }

  private static String lastLine(String complaint, String secret) {
    Redactor redactor = Redactor.defaults().withSecrets(secret.lines().toList());
    return complaint
        .strip()
        .lines()
        .reduce((earlier, later) -> later)
        .map(line -> ": " + redactor.redact(line))
        .orElse("");
  }
}
