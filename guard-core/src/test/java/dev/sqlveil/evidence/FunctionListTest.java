package dev.sqlveil.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import dev.sqlveil.testing.TestServer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds the function lists against what each engine says of itself. */
class FunctionListTest {
  private static final Set<Integer> NO_SUCH_FUNCTION = Set.of(1305, 1630);

  @Test
  void oldestPostgresql() throws SQLException {
    checkPostgresql(TestServer.shared(Engine.POSTGRESQL));
  }

  @Test
  void newestPostgresql() throws SQLException {
    checkPostgresql(TestServer.newestPostgresql());
  }

  private static void checkPostgresql(TestServer server) throws SQLException {
    Map<String, String> sections = sections(Engine.POSTGRESQL);
    try (TestDatabase database = server.createDatabase();
        Connection connection = database.connect()) {
      String builtIn = "SELECT proname FROM pg_proc WHERE pronamespace = 11";
      Set<String> callable = names(connection, builtIn);
      assertThat(without(callable, sections.keySet())).as("unclassified").isEmpty();
      callable.addAll(names(connection, "SELECT word FROM pg_get_keywords()"));
      callable.addAll(names(connection, "SELECT typname FROM pg_type"));
      assertThat(without(expected(Engine.POSTGRESQL, connection), callable)).as("absent").isEmpty();

      Map<String, String> kinds =
          Map.of(
              "proretset", "[set]",
              "prokind = 'w'", "[window]",
              "prokind = 'a' AND proname !~ 'rank|cume_dist'", "[aggregate]",
              "provolatile = 'v' AND proname <> 'timezone'", "[volatile]");
      for (Map.Entry<String, String> kind : kinds.entrySet()) {
        assertThat(names(connection, builtIn + " AND " + kind.getKey()))
            .allSatisfy(
                name -> assertThat(sections.get(name)).as(name).isIn(kind.getValue(), "[refused]"));
      }
      Set<String> withColumns =
          names(
              connection,
              """
              SELECT proname || '(' || string_agg(name, ',' ORDER BY place) || ')'
              FROM pg_proc p, unnest(proargnames, proargmodes) WITH ORDINALITY a(name, mode, place)
              WHERE pronamespace = 11 AND mode IN ('o', 'b', 't') AND proname <> 'unnest'
              GROUP BY p.oid, proname
              """);
      withColumns.removeIf(entry -> sections.get(nameOf(entry)).equals("[refused]"));
      assertThat(String.join(" ", list(Engine.POSTGRESQL))).contains(withColumns);
      String looksInside = " AND proargtypes::oid[] && '{2205,2281}'"; // regclass, internal
      assertThat(names(connection, builtIn + looksInside))
          .allSatisfy(name -> assertThat(sections.get(name)).as(name).isEqualTo("[refused]"));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void mysqlFamily(Engine engine) throws SQLException {
    try (TestDatabase database = TestDatabase.create(engine);
        Connection connection = database.connect()) {
      // MySQL has no list but its help, whose titles count where they can be called.
      Set<String> builtIn =
          names(
              connection,
              engine == Engine.MARIADB
                  ? "SELECT lower(function) FROM information_schema.sql_functions"
                  : """
                    SELECT regexp_substr(lower(t.name), '^[a-z0-9_]+') FROM mysql.help_topic t
                    JOIN mysql.help_category c USING (help_category_id)
                    WHERE c.name REGEXP 'Functions|Constructors|XML|GTID'
                      AND t.name REGEXP '^[A-Z0-9_]+( FUNCTION|[(][)])?$'
                    """);
      builtIn.removeAll(Set.of("div", "like", "regexp")); // operators
      assertThat(builtIn).hasSizeGreaterThan(200);
      assertThat(without(builtIn, sections(engine).keySet())).as("unclassified").isEmpty();
      Set<String> absent = new TreeSet<>(expected(engine, connection));
      absent.remove("json_table"); // a keyword, and only in FROM
      absent.removeIf(name -> isKnown(connection, name));
      assertThat(absent).as("absent").isEmpty();
    }
  }

  /** Only parses the call: a built-in may complain of its arguments, but not of its name. */
  private static boolean isKnown(Connection connection, String function) {
    for (String arguments : List.of("()", "(1)", "(1, 1)")) {
      try (Statement statement = connection.createStatement()) {
        statement.execute("PREPARE probe FROM 'SELECT " + function + arguments + "'");
        return true;
      } catch (SQLException complaint) {
        if (!NO_SUCH_FUNCTION.contains(complaint.getErrorCode())) {
          return true;
        }
      }
    }
    return false;
  }

  @Test
  void sqlite() throws SQLException {
    Map<String, String> sections = sections(Engine.SQLITE);
    try (TestDatabase database = TestDatabase.create(Engine.SQLITE);
        Connection connection = database.connect()) {
      // These modules register themselves on first use.
      names(connection, "SELECT 1 FROM json_each(1), json_tree(1), jsonb_each(1), jsonb_tree(1)");
      String functions = "SELECT name FROM pragma_function_list WHERE name NOT LIKE '->%'";
      Set<String> builtIn = names(connection, functions);
      builtIn.addAll(
          names(connection, "SELECT name FROM pragma_module_list WHERE name NOT LIKE 'pragma%'"));

      assertThat(without(builtIn, sections.keySet())).as("unclassified").isEmpty();
      assertThat(without(expected(Engine.SQLITE, connection), builtIn)).as("absent").isEmpty();
      assertThat(names(connection, functions + " AND type <> 's'"))
          .allSatisfy(name -> assertThat(sections.get(name)).isIn("[aggregate]", "[window]"));
    }
  }

  /** The collations are functions too, and are left out of the list. */
  @Test
  void duckdb() throws SQLException {
    Map<String, String> sections = sections(Engine.DUCKDB);
    try (TestDatabase database = TestDatabase.create(Engine.DUCKDB);
        Connection connection = database.connect()) {
      String functions =
          "SELECT lower(function_name) FROM duckdb_functions() WHERE function_type <> 'pragma'"
              + " AND function_name ~ '^\\w+$' AND function_name !~ '^(icu_)?collate_'";
      Set<String> builtIn = names(connection, functions);
      Set<String> allowed = expected(Engine.DUCKDB, connection);
      // The engine rewrites these before it looks a function up.
      allowed.removeAll(Set.of("coalesce", "extract", "grouping", "grouping_id", "ifnull"));
      allowed.removeAll(Set.of("percentile_cont", "percentile_disc", "try", "unlist"));

      assertThat(without(builtIn, sections.keySet())).as("unclassified").isEmpty();
      assertThat(without(allowed, builtIn)).as("absent").isEmpty();
      assertThat(names(connection, functions + " AND function_type IN ('aggregate', 'window')"))
          .allSatisfy(
              name ->
                  assertThat(sections.get(name))
                      .as(name)
                      .isIn("[aggregate]", "[window]", "[refused]"));
      assertThat(names(connection, functions + " AND has_side_effects"))
          .allSatisfy(
              name -> assertThat(sections.get(name)).as(name).isIn("[volatile]", "[refused]"));
    }
  }

  private static List<String> list(Engine engine) {
    return Resources.lines("/dev/sqlveil/guard/engine/" + engine.family() + ".functions");
  }

  private static String nameOf(String entry) {
    return entry.replaceFirst("\\(.*", "");
  }

  /** The section of each name in the engine's list. */
  private static Map<String, String> sections(Engine engine) {
    Map<String, String> sections = new HashMap<>();
    String section = "";
    for (String line : list(engine)) {
      if (line.startsWith("[")) {
        section = line;
        continue;
      }
      for (String entry : line.split(" ", -1)) {
        assertThat(sections.put(nameOf(entry), section)).as(entry).isNull();
      }
    }
    return sections;
  }

  /** The allowed names that this server must have. */
  private static Set<String> expected(Engine engine, Connection connection) throws SQLException {
    int[] running = {
      connection.getMetaData().getDatabaseMajorVersion(),
      connection.getMetaData().getDatabaseMinorVersion()
    };
    Map<String, String> allowed = sections(engine);
    allowed.values().removeIf("[refused]"::equals);
    Set<String> elsewhere = new TreeSet<>();
    Set<String> here = new TreeSet<>();
    for (String line : Resources.lines("function-versions.txt")) {
      List<String> words = List.of(line.split(" ", -1));
      Engine owner = Engine.valueOf(words.get(0).toUpperCase(Locale.ROOT));
      int[] bound = Arrays.stream(words.get(2).split("\\.")).mapToInt(Integer::parseInt).toArray();
      boolean inRange = (Arrays.compare(running, bound) >= 0) == words.get(1).equals(">=");
      if (owner.family().equals(engine.family())) {
        (owner == engine && inRange ? here : elsewhere).addAll(words.subList(3, words.size()));
      }
    }
    return without(allowed.keySet(), without(elsewhere, here));
  }

  private static Set<String> names(Connection connection, String sql) throws SQLException {
    Set<String> names = new TreeSet<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        names.add(rows.getString(1));
      }
    }
    return names;
  }

  private static Set<String> without(Set<String> names, Set<String> others) {
    Set<String> rest = new TreeSet<>(names);
    rest.removeAll(others);
    return rest;
  }
}
