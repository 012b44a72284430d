package dev.sqlveil.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import javax.sql.DataSource;
import org.sqlite.SQLiteDataSource;

/** SQLite's "server" is a folder of files. */
record SqliteAdministration(Path folder) implements EmbeddedAdministration {
  private Path file(String database) {
    return folder.resolve(database + ".db");
  }

  @Override
  public String url(String database, Login login) {
    return "sqlite:" + file(database);
  }

  @Override
  public String jdbcUrl(String database, Login login) {
    return "jdbc:" + url(database, login);
  }

  @Override
  public DataSource dataSource(String jdbcUrl) {
    var source = new SQLiteDataSource();
    source.setUrl(jdbcUrl);
    return source;
  }

  @Override
  public void run(String jdbcUrl, String script) throws SQLException {
    try (Connection connection = DriverManager.getConnection(jdbcUrl);
        Statement statement = connection.createStatement()) {
      statement.executeUpdate("PRAGMA synchronous = OFF; PRAGMA busy_timeout = 30000;" + script);
    }
  }

  @Override
  public void create(String database, Login admin) throws IOException {
    Files.createFile(file(database));
  }

  @Override
  public void drop(String database, List<Login> logins, Login admin) throws IOException {
    Files.deleteIfExists(file(database));
  }
}
