package dev.sqlveil.redaction;

import java.util.List;

/**
 * The end of a log, redacted.
 *
 * @param entries oldest first
 * @param redacted how many values were hidden in them
 * @param truncated whether a limit on characters cut or left out an entry
 * @param warnings what was cut or not searched, in words for the caller
 */
public record LogTail(
    List<String> entries, int redacted, boolean truncated, List<String> warnings) {
  public LogTail {
    entries = List.copyOf(entries);
    warnings = List.copyOf(warnings);
  }
}
