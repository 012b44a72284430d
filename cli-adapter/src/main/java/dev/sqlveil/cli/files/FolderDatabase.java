package dev.sqlveil.cli.files;

import dev.sqlveil.guard.Policy;
import dev.sqlveil.schema.FileFault;
import dev.sqlveil.schema.LocalFiles;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Data files as tables. Only a file that is new or has changed is looked into again. */
final class FolderDatabase extends FileDatabase {
  private final Path place;
  private final FileOptions options;
  private final Policy policy;
  private @Nullable Views views;
  private Edition current = new Edition("", List.of());

  private record Edition(String edition, List<FileTable> files) implements LocalFiles {
    List<Relation> relations() {
      return files.stream().map(FileTable::relation).toList();
    }

    @Override
    public Optional<List<Relation>> tables() {
      return Optional.of(relations());
    }

    @Override
    public boolean unchanged(Set<QualifiedName> relations) {
      return files.stream()
          .filter(table -> relations.contains(table.relation().name()))
          .allMatch(table -> table.file().isUnchanged());
    }
  }

  FolderDatabase(Path place, FileOptions options, Policy policy) {
    this.place = place;
    this.options = options;
    this.policy = policy;
  }

  @Override
  Connection open() throws SQLException {
    List<DataFile> files = DataFile.at(place);
    if (views == null || !files.equals(current.files().stream().map(FileTable::file).toList())) {
      List<FileTable> tables = survey(files);
      if (views == null || !views.serve(tables)) {
        Views newer = Views.create(tables, options);
        close();
        views = newer;
      }
      var next = new Edition(UUID.randomUUID().toString(), views.withFailures(tables));
      boolean same = next.relations().equals(current.relations());
      current = same ? new Edition(current.edition(), next.files()) : next;
    }
    return offering(current, views.connect());
  }

  private List<FileTable> survey(List<DataFile> files) throws SQLException {
    Map<DataFile, FileTable> known = new HashMap<>();
    current.files().forEach(table -> known.put(table.file(), table));
    List<DataFile> fresh =
        files.stream().filter(file -> file.problem() == null && !known.containsKey(file)).toList();
    // One bad file can leave an instance unusable, so the files after it get another.
    for (int next = 0; next < fresh.size(); ) {
      try (Duckdb engine = Duckdb.scratch("", fresh, options)) {
        FileTable table;
        do {
          table = survey(engine, fresh.get(next++));
          known.put(table.file(), table);
        } while (next < fresh.size() && table.query() != null);
      }
    }
    List<FileTable> tables = new ArrayList<>();
    for (DataFile file : files) {
      tables.add(
          file.problem() == null ? known.get(file) : FileTable.unreadable(file, file.problem()));
    }
    return tables;
  }

  private FileTable survey(Duckdb engine, DataFile file) {
    String cause;
    try {
      FileTable table = new Survey(engine, file, options, policy).table();
      if (file.isUnchanged()) {
        return table;
      }
      cause = "";
    } catch (SQLException e) {
      cause = String.valueOf(FileFault.of(e).getMessage());
    }
    return FileTable.unreadable(
        file, file.isUnchanged() ? cause : "It is being written. Try again when that is done.");
  }

  @Override
  public synchronized void close() {
    if (views != null) {
      views.close();
      views = null;
    }
  }
}
