package dev.sqlveil.benchmarks;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.guard.SqlGuard;
import dev.sqlveil.schema.Catalogs;
import dev.sqlveil.schema.Dialect;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Defog's analytical queries for PostgreSQL, each with a guard that knows its database. */
final class Defog {
  private static final String SCRATCH = "sqlveil_bench_" + ProcessHandle.current().pid();

  record Query(SqlGuard guard, String sql) {}

  private Defog() {}

  static List<Query> load() throws IOException, SQLException {
    Path folder = Environment.corpus().resolve("defog");
    Map<String, SqlGuard> guards = new HashMap<>();
    List<Query> queries = new ArrayList<>();
    try (Connection server = connect("postgres");
        Statement administration = server.createStatement()) {
      administration.execute("CREATE DATABASE " + SCRATCH);
      try (Connection scratch = connect(SCRATCH)) {
        scratch.setAutoCommit(false);
        for (String line : Files.readAllLines(folder.resolve("queries.postgresql.jsonl"))) {
          Map<String, String> fields = fields(line);
          String database = fields.get("db");
          if (!guards.containsKey(database)) {
            guards.put(database, guard(scratch, folder.resolve(database + "/postgresql.sql")));
          }
          queries.add(new Query(guards.get(database), fields.get("sql")));
        }
      } finally {
        administration.execute("DROP DATABASE " + SCRATCH + " WITH (FORCE)");
      }
    }
    return queries;
  }

  private static SqlGuard guard(Connection scratch, Path dump) throws IOException, SQLException {
    try (Statement statement = scratch.createStatement()) {
      statement.execute(Files.readString(dump));
      return SqlGuard.of(Dialect.POSTGRESQL, Catalogs.read(scratch, Set.of()), Policy.defaults());
    } finally {
      scratch.rollback();
    }
  }

  private static Connection connect(String database) throws SQLException {
    URI server = URI.create(Environment.required("SQLVEIL_TEST_POSTGRESQL_URL"));
    String[] login = server.getUserInfo().split(":", 2);
    return DriverManager.getConnection(
        "jdbc:postgresql://" + server.getRawAuthority().replaceFirst(".*@", "") + "/" + database,
        login[0],
        login.length > 1 ? login[1] : "");
  }

  private static Map<String, String> fields(String line) throws IOException {
    Map<String, String> fields = new HashMap<>();
    try (JsonParser parser = new JsonFactory().createParser(line)) {
      parser.nextToken();
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        fields.put(name, parser.nextTextValue());
      }
    }
    return fields;
  }
}
