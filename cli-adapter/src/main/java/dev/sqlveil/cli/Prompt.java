package dev.sqlveil.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.Console;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Asks the person at the terminal, or takes the answers line by line from a pipe. */
final class Prompt {
  private final @Nullable Console console;
  private final boolean typed;
  private final BufferedReader lines;

  Prompt(Terminal terminal) {
    typed = terminal.in().equals(System.in) && inputIsTerminal();
    console = typed ? System.console() : null;
    lines = new BufferedReader(new InputStreamReader(terminal.in(), UTF_8));
  }

  /** Without echo. Empty at the end of a pipe. */
  String secret(String question) throws IOException {
    if (console != null) {
      char[] answer = console.readPassword("%s", question);
      if (answer == null) {
        throw new CommandException("cancelled; nothing was saved");
      }
      return new String(answer);
    }
    if (typed) {
      throw new CommandException(
          "cannot hide what you type while standard output is redirected; run it without that");
    }
    return Objects.requireNonNullElse(lines.readLine(), "");
  }

  boolean confirms(String question) throws IOException {
    String answer = console == null ? lines.readLine() : console.readLine("%s [y/N] ", question);
    return answer != null && answer.strip().matches("(?i)y|yes");
  }

  /** Java only tells whether both input and output are one. */
  @SuppressWarnings("SystemConsoleNull") // Where it is never null, it reads a pipe as well.
  private static boolean inputIsTerminal() {
    try {
      return new ProcessBuilder("/bin/sh", "-c", "test -t 0")
              .redirectInput(ProcessBuilder.Redirect.INHERIT)
              .start()
              .onExit()
              .join()
              .exitValue()
          == 0;
    } catch (IOException noShell) {
      return System.console() != null;
    }
  }
}
