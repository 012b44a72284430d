package dev.sqlveil.cli;

import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.snapshot.Snapshots;
import java.io.IOException;
import java.nio.file.Path;

/** Snapshot files named on the command line. */
final class SnapshotFiles {
  private SnapshotFiles() {}

  static Catalog read(Path file) {
    try {
      return Snapshots.read(file);
    } catch (IOException unreadable) {
      throw CommandException.of(file, unreadable);
    }
  }

  /** For {@code --schema}, which stands in place of a database. */
  static Catalog readInsteadOf(DatabaseOptions options, Path file) {
    if (options.namesDatabase()) {
      throw new CommandException("give --schema or a database, not both");
    }
    return read(file);
  }
}
