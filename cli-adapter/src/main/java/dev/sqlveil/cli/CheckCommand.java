package dev.sqlveil.cli;

import dev.sqlveil.cli.output.SourceText;
import dev.sqlveil.guard.SqlGuard;
import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.Dialect;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Check SQL files against the guard, and run nothing.", sortOptions = false)
final class CheckCommand implements Action {
  enum Format {
    TEXT,
    JSON,
    SARIF
  }

  @Parameters(
      paramLabel = "PATH",
      description = "Files, folders of .sql files, or - for standard input (the default).")
  List<Path> paths = new ArrayList<>();

  @Option(
      names = "--dialect",
      paramLabel = "DIALECT",
      description =
          "postgresql (the default), mysql, mariadb, sqlite or duckdb. Alone, it checks no names.")
  @Nullable Dialect dialect;

  @Option(
      names = "--schema",
      paramLabel = "FILE",
      description = "A snapshot from `schema snapshot`, in place of a database.")
  @Nullable Path schema;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text (the default), json (one line a statement) or sarif.")
  Format format = Format.TEXT;

  @Mixin OneDatabase target = new OneDatabase();

  private int statements;
  private int refused;

  @Override
  public int run(Terminal terminal) throws IOException {
    List<SqlFile> files = SqlFile.under(paths);
    SqlGuard guard = guard(terminal);
    CheckReport report =
        switch (format) {
          case TEXT -> new CheckReport.Text(terminal);
          case JSON -> new CheckReport.JsonLines(terminal);
          case SARIF -> new SarifReport(terminal);
        };
    boolean unreadable = false;
    for (SqlFile file : files) {
      String text;
      try {
        text = file.read(terminal);
        requireLineFeeds(guard, text);
      } catch (IOException failure) {
        terminal.note(file.name() + ": " + CommandException.reason(failure));
        report.unreadable(file, CommandException.reason(failure));
        unreadable = true;
        continue;
      }
      check(guard, file, text, report);
    }
    if (statements == 0 && !unreadable) {
      throw new CommandException("no SQL found; in a folder, only files ending in .sql are read");
    }
    report.end(statements, refused);
    return unreadable ? COULD_NOT_RUN : refused > 0 ? FINDINGS : FINE;
  }

  /** Where only a line feed ends a comment, the rest of such a file would go unchecked. */
  private static void requireLineFeeds(SqlGuard guard, String text) throws IOException {
    boolean crAlone = text.indexOf('\n') < 0 && text.stripTrailing().indexOf('\r') >= 0;
    if (crAlone
        && (text.contains("--") || text.contains("#"))
        && guard.checkScript("-- \rSELECT 1").isEmpty()) {
      throw new IOException("its lines end in CR alone, which ends no comment; save it with LF");
    }
  }

  private void check(SqlGuard guard, SqlFile file, String text, CheckReport report)
      throws IOException {
    SourceText source = new SourceText(text);
    try {
      guard.checkScript(
          text,
          statement -> {
            statements++;
            refused += statement.verdict().allowed() ? 0 : 1;
            try {
              report.add(file, source, statement);
            } catch (IOException unwritable) {
              throw new UncheckedIOException(unwritable);
            }
          });
    } catch (UncheckedIOException unwritable) {
      throw Objects.requireNonNull(unwritable.getCause());
    }
  }

  private SqlGuard guard(Terminal terminal) throws IOException {
    DatabaseOptions options = target.options;
    if (schema != null) {
      Catalog catalog = SnapshotFiles.readInsteadOf(options, schema);
      requireDialect(catalog.dialect());
      return SqlGuard.of(catalog.dialect(), catalog, options.policy());
    }
    if (options.namesDatabase()
        || (dialect == null && !terminal.variable(DatabaseOptions.URL_VARIABLE).isEmpty())) {
      try (OpenDatabase database = target.open(terminal)) {
        requireDialect(database.connection().endpoint().dialect());
        return database.guarded().guard();
      }
    }
    return SqlGuard.of(Objects.requireNonNullElse(dialect, Dialect.POSTGRESQL), options.policy());
  }

  private void requireDialect(Dialect actual) {
    List<Dialect> family = List.of(Dialect.MYSQL, Dialect.MARIADB);
    if (dialect != null && dialect != actual && !family.containsAll(List.of(dialect, actual))) {
      throw new CommandException(
          "--dialect is " + dialect.id() + ", but the schema is " + actual.id());
    }
  }
}
