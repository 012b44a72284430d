package dev.sqlveil.cli;

import static dev.sqlveil.cli.output.TerminalText.escape;

import dev.sqlveil.database.SchemaGuide;
import dev.sqlveil.database.SearchResult;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.guard.SqlGuard;
import dev.sqlveil.redaction.Redactor;
import dev.sqlveil.schema.Catalog;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "search", description = "Find tables, as an agent does.", sortOptions = false)
final class SearchCommand implements Action {
  @Parameters(paramLabel = "WORD", arity = "1..*", description = "Keywords, or a whole question.")
  List<String> words = new ArrayList<>();

  @Option(names = "--limit", paramLabel = "TABLES", description = "Default: 10; at most 50.")
  int limit = SchemaGuide.DEFAULT_HITS;

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
  TextOrJson format = TextOrJson.TEXT;

  @Option(
      names = "--schema",
      paramLabel = "FILE",
      description = "A snapshot, in place of a database.")
  @Nullable Path schema;

  @Mixin OneDatabase target = new OneDatabase();

  @Override
  public int run(Terminal terminal) throws IOException {
    if (limit < 1) {
      throw new CommandException("--limit must be 1 or more");
    }
    SearchResult result = search(String.join(" ", words), terminal);
    if (format == TextOrJson.JSON) {
      terminal.print(result.json() + "\n");
      return FINE;
    }
    for (SearchResult.Hit hit : result.results()) {
      terminal.print(text(hit));
    }
    terminal.out().flush();
    result.warnings().forEach(terminal::note);
    return FINE;
  }

  private SearchResult search(String query, Terminal terminal) throws IOException {
    if (schema == null) {
      try (OpenDatabase database = target.open(terminal)) {
        return database.forCommand("schema search").searchSchema(query, limit);
      }
    }
    Catalog catalog = SnapshotFiles.readInsteadOf(target.options, schema);
    Policy policy = target.options.policy();
    SqlGuard guard = SqlGuard.of(catalog.dialect(), catalog, policy);
    return SchemaGuide.of(catalog, guard, policy, Redactor.defaults(), null).search(query, limit);
  }

  private static String text(SearchResult.Hit hit) {
    List<String> details = new ArrayList<>(hit.columns());
    if (hit.moreColumns() > 0) {
      details.add("(" + Words.count(hit.moreColumns(), "more column") + ")");
    }
    details.addAll(hit.foreignKeys());
    String title =
        hit.name()
            + (hit.kind() == null ? "" : " (" + hit.kind() + ")")
            + (hit.comment() == null ? "" : " -- " + hit.comment());
    StringBuilder text = new StringBuilder(escape(title)).append('\n');
    details.forEach(detail -> text.append("  ").append(escape(detail)).append('\n'));
    return text.toString();
  }
}
