package dev.sqlveil.cli.files;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sqlveil.cli.jdbc.Endpoint;
import dev.sqlveil.cli.jdbc.Pool;
import dev.sqlveil.database.GuardedDatabase;
import dev.sqlveil.database.SqlveilException;
import dev.sqlveil.guard.Policy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A folder of files, opened as the command line opens it. */
final class Folder implements AutoCloseable {
  final Path path;
  private final List<Pool> pools = new ArrayList<>();

  Folder(Path path) throws IOException {
    this.path = Files.createDirectories(path);
  }

  Folder write(String name, String text) throws IOException {
    Files.writeString(path.resolve(name), text);
    return this;
  }

  /** Has DuckDB write a query's rows in the format that the name implies. */
  Folder copy(String name, String query) throws SQLException {
    run("", "COPY (" + query + ") TO " + Duckdb.literal(path.resolve(name).toString()));
    return this;
  }

  static void run(Object database, String script) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + database);
        Statement statement = connection.createStatement()) {
      statement.execute(script);
    }
  }

  Pool pool(String suffix, Policy policy) {
    var pool = new Pool(Endpoint.parse("files:" + path + suffix, null, path), 1, policy);
    pools.add(pool);
    return pool;
  }

  GuardedDatabase open(String suffix, Policy policy) {
    return GuardedDatabase.of(pool(suffix, policy), policy);
  }

  GuardedDatabase open() {
    return open("", Policy.defaults());
  }

  static SqlveilException failure(GuardedDatabase database, String sql) {
    return Objects.requireNonNull(
        catchThrowableOfType(SqlveilException.class, () -> database.select(sql)), sql + " ran");
  }

  @Override
  public void close() {
    pools.forEach(Pool::close);
  }
}
