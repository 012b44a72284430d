package dev.sqlveil.cli.files;

import static java.util.stream.Collectors.joining;

import dev.sqlveil.schema.Dialect;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;

/** An instance of DuckDB that can open the given files and nothing else. Security-critical. */
final class Duckdb implements AutoCloseable {
  private static final Map<String, String> OFFLINE =
      Map.of(
          "autoinstall_known_extensions", "false",
          "autoload_known_extensions", "false",
          "allow_community_extensions", "false",
          "allow_persistent_secrets", "false",
          "enable_external_file_cache", "false",
          // Or the driver would hand out an earlier instance, with the file as it was.
          "jdbc_instance_cache", "false");

  private static final String SCRATCH_TIMEOUT_MILLIS = "60000";

  private final DuckDBConnection root;

  private Duckdb(DuckDBConnection root) {
    this.root = root;
  }

  /** On {@code small} data more threads gain little, and give groups in another order each time. */
  static Duckdb readOnly(
      Path database, Collection<DataFile> files, boolean small, FileOptions options)
      throws SQLException {
    return open(
        database.toString(), true, small ? Map.of("threads", "1") : Map.of(), files, options);
  }

  /** For sqlveil's own statements. An empty name is a database in memory. */
  static Duckdb scratch(String database, Collection<DataFile> files, FileOptions options)
      throws SQLException {
    return open(
        database, false, Map.of("max_execution_time", SCRATCH_TIMEOUT_MILLIS), files, options);
  }

  private static Duckdb open(
      String database,
      boolean readOnly,
      Map<String, String> own,
      Collection<DataFile> files,
      FileOptions options)
      throws SQLException {
    var settings = new Properties();
    settings.putAll(OFFLINE);
    settings.put("memory_limit", options.memoryLimit());
    settings.putAll(own);
    var engine = new Duckdb(connect(database, readOnly, settings));
    String paths =
        files.stream()
            .flatMap(file -> Stream.of(file.target().toString(), file.pattern()))
            .distinct()
            .map(Duckdb::literal)
            .collect(joining(", ", "[", "]"));
    try {
      engine.execute(
          "SET temp_directory = ''; SET allowed_configs = ['explain_output']; "
              + (files.isEmpty() ? "" : "SET allowed_paths = " + paths + "; ")
              + "SET enable_external_access = false; SET lock_configuration = true");
      return engine;
    } catch (SQLException e) {
      engine.close();
      throw e;
    }
  }

  /** Not through the driver's front door, which reads what follows a `;` in a path as options. */
  private static DuckDBConnection connect(String database, boolean readOnly, Properties settings)
      throws SQLException {
    try {
      return DuckDBConnection.newConnection("jdbc:duckdb:" + database, readOnly, settings);
    } catch (Exception e) {
      throw e instanceof SQLException refusal ? refusal : new SQLException(e);
    }
  }

  static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  static String name(String name) {
    return Dialect.DUCKDB.quote(name);
  }

  /** Keeps the instance alive until it is closed, even if this object is. */
  Connection connect() throws SQLException {
    return root.duplicate();
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = root.createStatement()) {
      statement.execute(sql);
    }
  }

  /** NULL comes as the empty string. */
  List<List<String>> rows(String sql) throws SQLException {
    try (Statement statement = root.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      List<List<String>> rows = new ArrayList<>();
      int width = result.getMetaData().getColumnCount();
      while (result.next()) {
        List<String> row = new ArrayList<>(width);
        for (int i = 1; i <= width; i++) {
          String cell = result.getString(i);
          row.add(cell == null ? "" : cell);
        }
        rows.add(row);
      }
      return rows;
    }
  }

  String cell(String sql) throws SQLException {
    return rows(sql).get(0).get(0);
  }

  /** The type of each column of a query, by name and in order. */
  Map<String, String> describe(String sql) throws SQLException {
    Map<String, String> types = new LinkedHashMap<>();
    rows("DESCRIBE " + sql).forEach(row -> types.put(row.get(0), row.get(1)));
    return types;
  }

  @Override
  public void close() {
    try {
      root.close();
    } catch (SQLException e) {
      // It wrote nothing that is still needed.
    }
  }
}
