package dev.sqlveil.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.sqlveil.cli.jdbc.Endpoint;
import dev.sqlveil.redaction.Redactor;
import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.snapshot.Change;
import dev.sqlveil.schema.snapshot.SchemaDiff;
import dev.sqlveil.schema.snapshot.Snapshots;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "diff",
    description = "List what differs between two schemas, and exit with 1 if anything does.",
    sortOptions = false)
final class DiffCommand implements Action {
  @Parameters(index = "0", paramLabel = "A", description = "A snapshot file or a database URL.")
  String before = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "B",
      description = "Likewise. Default: the database that the options name.")
  @Nullable String after;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text (the default), or json: one line a change.")
  TextOrJson format = TextOrJson.TEXT;

  @Mixin OneDatabase target = new OneDatabase();

  @Override
  public int run(Terminal terminal) throws IOException {
    if (after != null && target.options.namesDatabase()) {
      throw new CommandException("give B or a database option, not both");
    }
    SchemaDiff diff =
        SchemaDiff.between(read(before), after == null ? read(target.open(terminal)) : read(after));
    for (Change change : diff.changes()) {
      terminal.print((format == TextOrJson.JSON ? json(change) : change.toString()) + "\n");
    }
    return diff.isEmpty() ? FINE : FINDINGS;
  }

  private Catalog read(String source) {
    if (!Endpoint.looksLikeUrl(source)) {
      return redacted(SnapshotFiles.read(Path.of(source)), Redactor.defaults());
    }
    Settings.Connection connection = DatabaseOptions.connection(source, target.options.policy());
    return read(new OpenDatabase(Settings.of(connection), connection));
  }

  private static Catalog read(OpenDatabase database) {
    try (database) {
      return redacted(database.guarded().catalog(), database.redactor());
    }
  }

  /** As a snapshot would hold it, so that a database does not differ from its own snapshot. */
  private static Catalog redacted(Catalog catalog, Redactor redactor) {
    return Snapshots.parse(Snapshots.toJson(catalog, redactor::redact));
  }

  private static String json(Change change) {
    return JsonNodeFactory.instance
        .objectNode()
        .put("change", change.kind().name().toLowerCase(Locale.ROOT))
        .put("object", change.object())
        .put("name", change.name())
        .put("property", change.property())
        .put("before", change.before())
        .put("after", change.after())
        .toString();
  }
}
