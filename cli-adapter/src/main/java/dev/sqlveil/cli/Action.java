package dev.sqlveil.cli;

import java.io.IOException;

/** A command whose options picocli has filled in. */
interface Action {
  int FINE = 0;
  int FINDINGS = 1;
  int COULD_NOT_RUN = 2;

  /** Returns the exit status. */
  int run(Terminal terminal) throws IOException;
}
