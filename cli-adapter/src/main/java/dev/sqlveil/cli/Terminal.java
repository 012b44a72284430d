package dev.sqlveil.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sqlveil.cli.output.TerminalText;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Map;

/** A command's standard streams and environment. */
record Terminal(
    InputStream in, OutputStream out, PrintStream err, Map<String, String> environment) {

  /** Writes results. Unlike a PrintStream's, a failure is thrown, so a full disk is noticed. */
  void print(String text) throws IOException {
    out.write(TerminalText.escapeKeepingLines(text).getBytes(UTF_8));
  }

  /** Writes one line that is not a result to standard error. */
  void note(String message) {
    err.println("sqlveil: " + TerminalText.escape(message));
  }

  /** An empty variable counts as unset. */
  String variable(String name) {
    return environment.getOrDefault(name, "");
  }
}
