package dev.sqlveil.cli.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;

/** A SQLite file in the temporary folder, filled at its first use and deleted at exit. */
final class DemoShop extends SqliteEndpoint {
  private boolean filled;

  private DemoShop(Path file) {
    super(file);
  }

  static DemoShop create() throws IOException {
    Path file = Files.createTempFile("sqlveil-demo-", ".db");
    file.toFile().deleteOnExit();
    return new DemoShop(file);
  }

  @Override
  synchronized Connection connect(Properties settings) throws SQLException {
    if (!filled) {
      fill();
      filled = true;
    }
    return super.connect(settings);
  }

  private void fill() throws SQLException {
    try (InputStream script = DemoShop.class.getResourceAsStream("demo.sql");
        Connection connection = super.connect(new Properties());
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(
          "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN;\n"
              + new String(script.readAllBytes(), UTF_8)
              + "ANALYZE; COMMIT;");
    } catch (IOException unreadable) {
      throw new SQLException("The demo's script cannot be read", unreadable);
    }
  }
}
