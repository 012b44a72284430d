package dev.sqlveil.cli.jdbc;

import dev.sqlveil.cli.files.FileDatabase;
import dev.sqlveil.cli.files.FileOptions;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.schema.Dialect;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.PatternSyntaxException;

/** A folder of data files, one such file, or a DuckDB database. */
final class FilesEndpoint extends Endpoint {
  private final Path place;
  private final FileOptions options;

  private FilesEndpoint(Path place, FileOptions options) {
    this.place = place.toAbsolutePath();
    this.options = options;
  }

  /** Reads what follows {@code files:}: a plain path or {@code //PATH}, and then options. */
  static FilesEndpoint parse(String text, Path folder) {
    String[] parts = text.split("\\?(?=\\w+=)", 2);
    String path =
        parts[0].startsWith("//") ? ServerUrl.percentDecode(parts[0].substring(2)) : parts[0];
    if (path.isEmpty()) {
      throw new UrlException("a files URL names a folder or a file, as in files:exports");
    }
    try {
      Path place = folder.resolve(path);
      return new FilesEndpoint(
          place, parts.length == 1 ? FileOptions.defaults() : options(parts[1], place));
    } catch (InvalidPathException | PatternSyntaxException invalid) {
      throw new UrlException("the files URL holds no valid path or pattern");
    }
  }

  private static FileOptions options(String query, Path place) {
    List<PathMatcher> headers = new ArrayList<>();
    boolean sampleAll = false;
    String memoryLimit = FileOptions.defaults().memoryLimit();
    for (String option : query.split("&", -1)) {
      String value = ServerUrl.percentDecode(option.substring(option.indexOf('=') + 1));
      if (option.startsWith("header=")) {
        headers.add(place.getFileSystem().getPathMatcher("glob:" + value));
      } else if (option.equals("sample=all")) {
        sampleAll = true;
      } else if (option.matches("memory_limit=[1-9]\\d{0,6}[MG]i?B")) {
        memoryLimit = value;
      } else {
        throw new UrlException(
            "a files URL takes the options header=FILE, sample=all and memory_limit, as in 4GB");
      }
    }
    return new FileOptions(headers, sampleAll, memoryLimit);
  }

  @Override
  public Dialect dialect() {
    return Dialect.DUCKDB;
  }

  @Override
  public List<String> secrets() {
    return List.of();
  }

  @Override
  public List<String> identifiers() {
    return List.of(place.toString());
  }

  @Override
  public void requireReachable() {
    if (!FileDatabase.isAt(place)) {
      throw new UrlException(
          Files.exists(place)
              ? "the file's name must end in .csv, .tsv, .parquet, .json, .jsonl, .ndjson or .duckdb"
              : "the folder or file does not exist; write files:relative/path or files:/absolute/path");
    }
  }

  @Override
  Optional<FileDatabase> files(Policy policy) {
    return Optional.of(FileDatabase.at(place, options, policy));
  }

  @Override
  String jdbcUrl() {
    return "jdbc:duckdb:";
  }

  @Override
  Properties options() {
    return new Properties();
  }

  @Override
  Connection connect(Properties settings) throws SQLException {
    try (FileDatabase files = FileDatabase.at(place, options, Policy.defaults())) {
      return files.connect();
    }
  }
}
