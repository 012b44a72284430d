package dev.sqlveil.cli.jdbc;

import dev.sqlveil.schema.Dialect;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.sqlite.SQLiteOpenMode;

/** A SQLite file, opened for reading and never created. */
sealed class SqliteEndpoint extends Endpoint permits DemoShop {
  private final Path file;

  SqliteEndpoint(Path file) {
    this.file = file.toAbsolutePath();
  }

  /** Reads what follows {@code sqlite:}: a plain path, {@code //PATH} or {@code file:PATH}. */
  static SqliteEndpoint parse(String text, Path folder) {
    String path = text.replaceFirst("\\?mode=ro$", "");
    if (path.matches(".*\\?\\w+=.*")) {
      throw new UrlException("a SQLite URL takes no options; write sqlite:PATH");
    }
    if (path.startsWith("file:") || path.startsWith("//")) {
      path = ServerUrl.percentDecode(path.replaceFirst("^(file:)?(//)?", ""));
    }
    if (path.isEmpty() || path.endsWith(":memory:")) {
      throw new UrlException("a SQLite URL names a file, as in sqlite:shop.db");
    }
    try {
      return new SqliteEndpoint(folder.resolve(path));
    } catch (InvalidPathException invalid) {
      throw new UrlException("the SQLite URL holds no valid path");
    }
  }

  @Override
  public Dialect dialect() {
    return Dialect.SQLITE;
  }

  @Override
  public List<String> secrets() {
    return List.of();
  }

  @Override
  public List<String> identifiers() {
    return List.of(file.toString());
  }

  @Override
  public void requireReachable() {
    if (!Files.isRegularFile(file)) {
      throw new UrlException(
          "the SQLite file does not exist; write sqlite:relative/path or sqlite:/absolute/path");
    }
  }

  /** As a URI, so that the driver reads nothing in the file's name as an option. */
  @Override
  String jdbcUrl() {
    return "jdbc:sqlite:" + file.toUri().toASCIIString();
  }

  @Override
  Properties options() {
    Properties properties = new Properties();
    int mode = SQLiteOpenMode.READONLY.flag | SQLiteOpenMode.OPEN_URI.flag;
    properties.setProperty("open_mode", String.valueOf(mode));
    return properties;
  }

  /** SQLite would otherwise leave rows that refer to nothing. */
  @Override
  Map<String, String> writeOptions() {
    int mode = SQLiteOpenMode.READWRITE.flag | SQLiteOpenMode.OPEN_URI.flag;
    return Map.of("open_mode", String.valueOf(mode), "foreign_keys", "true");
  }

  @Override
  Connection connect(Properties settings) throws SQLException {
    return org.sqlite.JDBC.createConnection(jdbcUrl(), settings);
  }
}
