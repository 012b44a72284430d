package dev.sqlveil.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.duckdb.DuckDBDataSource;

/**
 * DuckDB's "server" is a folder of files. One connection keeps each database open, since opening
 * takes longer than most tests.
 */
final class DuckdbAdministration implements EmbeddedAdministration {
  /** With several threads, groups come in another order each time. */
  private static final String SETTINGS =
      ";threads=1;autoinstall_known_extensions=false;autoload_known_extensions=false";

  private final Path folder;
  private final Map<String, Connection> keepers = new ConcurrentHashMap<>();

  DuckdbAdministration(Path folder) {
    this.folder = folder;
  }

  private Path file(String database) {
    return folder.resolve(database + ".duckdb");
  }

  @Override
  public String url(String database, Login login) {
    return "files:" + file(database);
  }

  @Override
  public String jdbcUrl(String database, Login login) {
    return "jdbc:duckdb:" + file(database) + SETTINGS;
  }

  @Override
  public DataSource dataSource(String jdbcUrl) {
    return new DuckDBDataSource(jdbcUrl);
  }

  @Override
  public void run(String jdbcUrl, String script) throws SQLException {
    try (Connection connection = DriverManager.getConnection(jdbcUrl);
        Statement statement = connection.createStatement()) {
      statement.execute(script.isEmpty() ? "SELECT 1" : script);
    }
  }

  @Override
  public void create(String database, Login admin) throws SQLException {
    keepers.put(database, DriverManager.getConnection(jdbcUrl(database, admin)));
  }

  @Override
  public void release(String database) throws SQLException {
    Connection keeper = keepers.remove(database);
    if (keeper != null) {
      keeper.close();
    }
  }

  @Override
  public void drop(String database, List<Login> logins, Login admin)
      throws SQLException, IOException {
    release(database);
    Files.deleteIfExists(file(database));
  }
}
