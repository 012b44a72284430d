package dev.sqlveil.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sqlveil.cli.output.SourceText;
import dev.sqlveil.guard.SqlGuard;
import dev.sqlveil.guard.StatementVerdict;
import dev.sqlveil.guard.Violation;
import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.Dialect;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Check SQL files against the guard, and run nothing.", sortOptions = false)
final class CheckCommand implements Action {
  private static final Path STANDARD_INPUT = Path.of(TextFiles.STANDARD_INPUT);

  @Parameters(
      paramLabel = "PATH",
      description = "Files, folders of .sql files, or - for standard input (the default).")
  List<Path> paths = new ArrayList<>();

  @Option(
      names = "--dialect",
      paramLabel = "DIALECT",
      description =
          "postgresql (the default), mysql, mariadb or sqlite. Alone, it checks no names.")
  @Nullable Dialect dialect;

  @Option(
      names = "--schema",
      paramLabel = "FILE",
      description = "A snapshot from `schema snapshot`, in place of a database.")
  @Nullable Path schema;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text (the default), or json: one line a statement.")
  TextOrJson format = TextOrJson.TEXT;

  @Mixin OneDatabase target = new OneDatabase();

  @Override
  public int run(Terminal terminal) throws IOException {
    Set<Path> files = files();
    SqlGuard guard = guard(terminal);
    int statements = 0;
    int refused = 0;
    boolean unreadable = false;
    for (Path file : files) {
      boolean standardInput = file.equals(STANDARD_INPUT);
      String name = standardInput ? "<stdin>" : file.toString();
      String text;
      try {
        text = standardInput ? TextFiles.read(terminal.in()) : TextFiles.read(file);
      } catch (IOException failure) {
        terminal.note(name + ": " + CommandException.reason(failure));
        unreadable = true;
        continue;
      }
      SourceText source = new SourceText(text);
      for (StatementVerdict statement : guard.checkScript(text)) {
        statements++;
        refused += statement.verdict().allowed() ? 0 : 1;
        terminal.print(
            format == TextOrJson.JSON ? json(name, statement) : text(name, statement, source));
      }
    }
    if (statements == 0 && !unreadable) {
      throw new CommandException("no SQL found; in a folder, only files ending in .sql are read");
    }
    if (format == TextOrJson.TEXT) {
      terminal.print(Words.count(statements, "statement") + " checked, " + refused + " refused\n");
    }
    return unreadable ? COULD_NOT_RUN : refused > 0 ? FINDINGS : FINE;
  }

  private Set<Path> files() {
    Set<Path> files = new LinkedHashSet<>();
    for (Path path : paths.isEmpty() ? List.of(STANDARD_INPUT) : paths) {
      if (!Files.isDirectory(path)) {
        files.add(path);
        continue;
      }
      try (Stream<Path> tree = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
        tree.filter(file -> file.toString().toLowerCase(Locale.ROOT).endsWith(".sql"))
            .filter(file -> !Files.isDirectory(file))
            .sorted()
            .forEach(files::add);
      } catch (UncheckedIOException failure) {
        throw CommandException.of(path, Objects.requireNonNull(failure.getCause()));
      } catch (IOException failure) {
        throw CommandException.of(path, failure);
      }
    }
    return files;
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

  private static String text(String file, StatementVerdict statement, SourceText source) {
    StringBuilder text = new StringBuilder();
    for (Violation violation : statement.verdict().violations()) {
      text.append(Diagnostics.of(violation, file, source));
    }
    return text.toString();
  }

  private static String json(String file, StatementVerdict statement) {
    ObjectNode line =
        JsonNodeFactory.instance
            .objectNode()
            .put("file", file)
            .put("line", statement.line())
            .put("allowed", statement.verdict().allowed());
    ArrayNode violations = line.putArray("violations");
    for (Violation violation : statement.verdict().violations()) {
      violations
          .addObject()
          .put("code", violation.code())
          .put("message", violation.message())
          .put("hint", violation.hint())
          .put("line", violation.line())
          .put("column", violation.column());
    }
    return line + "\n";
  }
}
