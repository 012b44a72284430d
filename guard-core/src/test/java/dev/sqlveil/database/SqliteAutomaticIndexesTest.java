package dev.sqlveil.database;

import static dev.sqlveil.database.Fixtures.direct;
import static dev.sqlveil.database.Fixtures.oneConnection;
import static dev.sqlveil.database.Fixtures.openPolicy;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqliteAutomaticIndexesTest {
  private static final Policy POLICY = openPolicy().mask("ssn").build();

  /** Rows are stored in the order of their ids, and sorted the other way by the other columns. */
  private static TestDatabase database() {
    return TestDatabase.create(Engine.SQLITE)
        .execute(
            """
            CREATE TABLE people (twice AS (id * 2), id INTEGER PRIMARY KEY, city, ssn, team);
            INSERT INTO people VALUES (1, 'z', 'c', 7), (2, 'y', 'b', 7), (3, 'x', 'a', 7);
            CREATE TABLE keyed (ssn, team, id PRIMARY KEY) WITHOUT ROWID;
            INSERT INTO keyed SELECT ssn, team, id FROM people;
            CREATE TABLE teams (team, ssn);
            INSERT INTO teams VALUES (7, 'd');
            CREATE VIEW listed AS SELECT ssn, id, team FROM people LIMIT 9;
            """);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT p.id, p.ssn FROM teams LEFT JOIN people p USING (team)",
        "SELECT p.id, lower(p.ssn) FROM teams LEFT JOIN people p USING (team)",
        "SELECT p.id, p.ssn IS NULL FROM teams LEFT JOIN listed p USING (team)",
        "WITH w AS MATERIALIZED (SELECT p.id, p.ssn FROM teams LEFT JOIN people p USING (team)) SELECT id FROM w",
        "SELECT p.id, p.ssn FROM teams LEFT JOIN (SELECT ssn, id, team FROM keyed LIMIT 9) p USING (team)"
      })
  void rowsDoNotComeInTheOrderOfAMaskedColumn(String sql) throws SQLException {
    try (TestDatabase database = database();
        HikariDataSource pool = oneConnection(database.jdbcUrl())) {
      assertThat(direct(pool, sql).get(0)).as("unguarded").isEqualTo("3");

      assertThat(ids(GuardedDatabase.of(pool, POLICY), sql)).containsExactly(1L, 2L, 3L);
      assertThat(direct(pool, "PRAGMA automatic_index")).containsExactly("1");
    }
  }

  @ParameterizedTest
  @CsvSource({"people", "'(SELECT city, id, team FROM people LIMIT 9)'"})
  void anIndexOfClearColumnsIsStillBuilt(String source) {
    try (TestDatabase database = database()) {
      String sql = "SELECT p.id, p.city, t.ssn FROM teams t LEFT JOIN %s p USING (team)";

      assertThat(ids(GuardedDatabase.of(database.dataSource(), POLICY), sql.formatted(source)))
          .containsExactly(3L, 2L, 1L);
    }
  }

  private static List<Object> ids(GuardedDatabase guarded, String sql) {
    return guarded.select(sql).rows().stream().map(row -> row.get(0)).toList();
  }
}
