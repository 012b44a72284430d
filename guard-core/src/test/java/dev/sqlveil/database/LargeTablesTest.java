package dev.sqlveil.database;

import static dev.sqlveil.database.Fixtures.cell;
import static dev.sqlveil.database.Fixtures.failure;
import static dev.sqlveil.database.Fixtures.openPolicy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On PostgreSQL the row limit of a query on a large table is part of its text. */
class LargeTablesTest {
  private static TestDatabase database;
  private static GuardedDatabase guarded;

  @BeforeAll
  static void create() {
    database = TestDatabase.create(Engine.POSTGRESQL);
    database.execute(
        """
        CREATE TABLE small (n int, word text);
        INSERT INTO small SELECT n, 'canary' FROM generate_series(1, 300) n;
        CREATE TABLE large (n int, word text) PARTITION BY HASH (n);
        CREATE TABLE one PARTITION OF large FOR VALUES WITH (MODULUS 2, REMAINDER 0);
        CREATE TABLE two PARTITION OF large FOR VALUES WITH (MODULUS 2, REMAINDER 1);
        INSERT INTO large SELECT n, 'canary' FROM generate_series(1, 110000) n;
        CREATE FUNCTION worker() RETURNS int PARALLEL SAFE LANGUAGE plpgsql
          AS 'BEGIN RETURN pg_backend_pid(); END';
        CREATE TABLE people AS TABLE large; ANALYZE people;
        ANALYZE one; ANALYZE two;
        ALTER DATABASE %1$s SET parallel_leader_participation = off;
        ALTER DATABASE %1$s SET parallel_setup_cost = 0;
        ALTER DATABASE %1$s SET min_parallel_table_scan_size = 0
        """
            .formatted(database.name()));
    guarded =
        GuardedDatabase.of(
            database.dataSource(),
            openPolicy()
                .mask("people.word")
                .timeout(Duration.ofSeconds(20))
                .allowFunctions("worker")
                .build());
  }

  @AfterAll
  static void drop() {
    database.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT n, n, -n, 'a', NULL, word, lower(word) FROM % WHERE n <= 300 ORDER BY 3",
        "SELECT * FROM % WHERE n <= 300 ORDER BY n DESC LIMIT 250 OFFSET 3; -- end",
        "WITH sqlveil AS (SELECT n FROM % WHERE n <= 300) TABLE sqlveil ORDER BY 1 LIMIT 100",
        "(SELECT n FROM % WHERE n < 3) UNION VALUES (9) ORDER BY 1 FETCH FIRST 2 ROWS WITH TIES",
        "SELECT FROM % WHERE n <= 300"
      })
  void theReplyIsThatOfASmallTable(String sql) {
    assertThat(guarded.select(sql.replace("%", "large")).json())
        .isEqualTo(guarded.select(sql.replace("%", "small")).json());
  }

  @Test
  void anErrorPointsIntoTheCallersText() {
    String sql = "SELECT n\nFROM % WHERE n = $1 AND n = 'x'";
    assertThat(failure(() -> guarded.select(sql.replace("%", "large"), List.of(1))).json())
        .isEqualTo(failure(() -> guarded.select(sql.replace("%", "small"), List.of(1))).json())
        .contains("\"line\":2");
  }

  @Test
  void parallelWorkersAreUsedOnlyWhereNoMaskedValueCanSteerThem() {
    String sql = "SELECT max(worker() + n - n) <> worker() FROM ";
    assertThat(cell(guarded.select(sql + "large"))).isEqualTo(true);
    assertThat(cell(guarded.select(sql + "people"))).isEqualTo(false);
  }

  @Test
  void thePlannerDoesNotBetOnEarlyRows() {
    String sql = "SELECT a.n FROM large a JOIN large b ON a.word = upper(b.word)";
    assertThat(guarded.select(sql).rows()).isEmpty();
  }
}
