package dev.sqlveil.cli.files;

import dev.sqlveil.schema.FileFault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A read-only database with a view over each readable file. It takes a scratch file, because one in
 * memory cannot be read-only. That holds no rows.
 */
final class Views implements AutoCloseable {
  private final Path scratch;
  private final Duckdb engine;
  private final Map<String, String> queries;
  private final Map<String, String> failures;
  private final boolean small;

  private Views(
      Path scratch,
      Duckdb engine,
      Map<String, String> queries,
      Map<String, String> failures,
      boolean small) {
    this.small = small;
    this.scratch = scratch;
    this.engine = engine;
    this.queries = queries;
    this.failures = failures;
  }

  static Views create(List<FileTable> tables, FileOptions options) throws SQLException {
    List<DataFile> readable =
        tables.stream().filter(table -> table.query() != null).map(FileTable::file).toList();
    Map<String, String> queries = queries(tables);
    Map<String, String> failures = new HashMap<>();
    Path scratch = scratch();
    try {
      try (Duckdb builder = Duckdb.scratch(scratch.toString(), readable, options)) {
        for (Map.Entry<String, String> view : queries.entrySet()) {
          try {
            builder.execute("CREATE VIEW " + Duckdb.name(view.getKey()) + " AS " + view.getValue());
          } catch (SQLException e) {
            failures.put(view.getKey(), String.valueOf(FileFault.of(e).getMessage()));
          }
        }
      }
      return new Views(
          scratch,
          Duckdb.readOnly(scratch, readable, isSmall(tables), options),
          queries,
          failures,
          isSmall(tables));
    } finally {
      // Now, where an open file can be deleted, so that even a killed process leaves nothing.
      delete(scratch);
    }
  }

  private static boolean isSmall(List<FileTable> tables) {
    return tables.stream().allMatch(table -> FileOptions.isSmall(table.file()));
  }

  private static Path scratch() throws FileFault {
    try {
      return Files.createTempDirectory("sqlveil-views").resolve("files.duckdb");
    } catch (IOException e) {
      throw new FileFault("Nothing can be written to the system's temporary folder.");
    }
  }

  private static Map<String, String> queries(List<FileTable> tables) {
    Map<String, String> queries = new HashMap<>();
    for (FileTable table : tables) {
      if (table.query() != null) {
        queries.put(table.file().table(), table.query());
      }
    }
    return queries;
  }

  /** Whether these tables need no other views. */
  boolean serve(List<FileTable> tables) {
    return failures.isEmpty() && queries(tables).equals(queries) && isSmall(tables) == small;
  }

  /** The tables, of which those without a view are unreadable. */
  List<FileTable> withFailures(List<FileTable> tables) {
    return tables.stream()
        .map(
            table -> {
              String cause = failures.get(table.file().table());
              return cause == null ? table : FileTable.unreadable(table.file(), cause);
            })
        .toList();
  }

  Connection connect() throws SQLException {
    return engine.connect();
  }

  private static void delete(Path scratch) {
    try {
      Files.deleteIfExists(scratch);
      Files.deleteIfExists(scratch.getParent());
    } catch (IOException stillOpen) {
      // On Windows. Closing tries again.
    }
  }

  @Override
  public void close() {
    engine.close();
    delete(scratch);
  }
}
