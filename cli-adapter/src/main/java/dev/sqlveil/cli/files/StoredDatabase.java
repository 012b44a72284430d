package dev.sqlveil.cli.files;

import dev.sqlveil.schema.LocalFiles;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A DuckDB database file. Nobody can write to it while it is open, so it is closed when idle. */
final class StoredDatabase extends FileDatabase {
  private static final int IDLE_MILLIS = 1000;

  private final Path file;
  private final FileOptions options;
  private @Nullable Duckdb engine;
  private String openedEdition = "";
  private long connections;

  private record Edition(Path file, String edition) implements LocalFiles {
    static Edition of(Path file) {
      return new Edition(file, DataFile.stamp(file) + DataFile.stamp(Path.of(file + ".wal")));
    }

    @Override
    public Optional<List<Relation>> tables() {
      return Optional.empty();
    }

    @Override
    public boolean unchanged(Set<QualifiedName> relations) {
      return equals(of(file));
    }
  }

  StoredDatabase(Path file, FileOptions options) {
    this.file = file;
    this.options = options;
  }

  @Override
  Connection open() throws SQLException {
    Edition now = Edition.of(file);
    if (engine == null || !now.edition().equals(openedEdition)) {
      close();
      engine =
          Duckdb.readOnly(
              file, List.of(), file.toFile().length() <= FileOptions.SMALL_BYTES, options);
      openedEdition = now.edition();
    }
    long number = ++connections;
    CompletableFuture.delayedExecutor(IDLE_MILLIS, TimeUnit.MILLISECONDS, Runnable::run)
        .execute(() -> closeIfLast(number));
    return offering(now, engine.connect());
  }

  private synchronized void closeIfLast(long number) {
    if (number == connections) {
      close();
    }
  }

  @Override
  public synchronized void close() {
    if (engine != null) {
      engine.close();
      engine = null;
    }
  }
}
