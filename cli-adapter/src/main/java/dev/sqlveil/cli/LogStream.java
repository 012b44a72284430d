package dev.sqlveil.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sqlveil.cli.output.TerminalText;
import dev.sqlveil.redaction.Redactor;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Redacts, line by line, whatever a logger, a driver or a dying thread prints. */
final class LogStream extends OutputStream {
  private static final List<String> HIDDEN = new CopyOnWriteArrayList<>();

  private final PrintStream target;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();

  LogStream(PrintStream target) {
    this.target = target;
  }

  /** Takes over both system streams, so that a stray print cannot corrupt the output either. */
  static void install(PrintStream target) {
    PrintStream log = new PrintStream(new LogStream(target), false, UTF_8);
    System.setOut(log);
    System.setErr(log);
  }

  /** Keeps these texts out of the logs of this process. */
  static void hide(Collection<String> texts) {
    HIDDEN.addAll(texts);
  }

  @Override
  public synchronized void write(int value) {
    line.write(value);
    if (value == '\n') {
      String text = Redactor.defaults().withSecrets(HIDDEN).redact(line.toString(UTF_8));
      line.reset();
      target.print(TerminalText.escapeKeepingLines(text));
    }
  }
}
