package dev.sqlveil.mcp;

import java.util.List;

/**
 * How the user adds a database to a running server, behind {@code add_database}. The assistant
 * gives only a name; the URL and the password never pass through it. Must be thread-safe.
 */
public interface DatabaseSetup {
  /**
   * The command that the user runs in a terminal.
   *
   * @param name untrusted; throw {@code SqlveilException} to turn it down
   */
  String command(String name);

  /** The databases added since the last call. A name that is served already is left as it is. */
  List<NamedDatabase> poll();
}
