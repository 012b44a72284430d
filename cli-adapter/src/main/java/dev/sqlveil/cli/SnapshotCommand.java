package dev.sqlveil.cli;

import dev.sqlveil.schema.snapshot.Snapshots;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "snapshot",
    description = "Write the whole schema as JSON, with no rows or credentials.",
    sortOptions = false)
final class SnapshotCommand implements Action {
  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Default: standard output.")
  @Nullable Path output;

  @Mixin OneDatabase target = new OneDatabase();

  @Override
  public int run(Terminal terminal) throws IOException {
    String json;
    try (OpenDatabase database = target.open(terminal)) {
      json = Snapshots.toJson(database.guarded().catalog(), database.redactor()::redact);
    }
    if (output == null) {
      terminal.print(json);
      return FINE;
    }
    try {
      Files.writeString(output, json);
    } catch (IOException unwritable) {
      throw CommandException.of(output, unwritable);
    }
    return FINE;
  }
}
