package dev.sqlveil.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Results far larger than the heap, read by a JVM that has 128 MB. */
@Timeout(180)
class SmallHeapTest {
  @ParameterizedTest
  @EnumSource
  void eachEndsInAFlaggedCutOrAClearErrorAndTheNextCallWorks(Engine engine) throws Exception {
    try (TestDatabase database = TestDatabase.create(engine)) {
      database.execute(
          """
          CREATE TABLE digits (d INTEGER);
          INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
          CREATE VIEW ten_million AS SELECT a.d AS a, b.d AS b, c.d AS c, d.d AS d, e.d AS e, f.d AS f,
            g.d AS g FROM digits a, digits b, digits c, digits d, digits e, digits f, digits g;
          """);
      database.release();
      Process child = Fixtures.childJvm(Child.class, engine.name(), database.jdbcUrl()).start();
      try {
        String output = new String(child.getInputStream().readAllBytes(), UTF_8);

        assertThat(output.lines().filter(line -> line.startsWith("= ")))
            .as(output)
            .satisfiesExactly(
                all -> assertThat(all).isEqualTo("= cut at 100"),
                ownLimit -> assertThat(ownLimit).isEqualTo("= cut at 100"),
                largeCells -> assertThat(largeCells).isEqualTo("= cut at 9"),
                hugeCell ->
                    assertThat(hugeCell)
                        .isEqualTo(engine == Engine.DUCKDB ? "= cut at 1" : "= result_too_large"),
                // The servers of MySQL and MariaDB end a recursion themselves.
                runaway -> assertThat(runaway).matches("= (timeout|database_error|cut at \\d+)"),
                hugeCellUncapped ->
                    assertThat(hugeCellUncapped).matches("= (result_too_large|cut at 1)"));
        assertThat(child.waitFor()).as(output).isZero();
        Fixtures.await("nothing runs", () -> Fixtures.runningQueries(database) == 0);
      } finally {
        child.destroyForcibly();
      }
    }
  }

  static final class Child {
    private Child() {}

    public static void main(String[] arguments) {
      Engine engine = Engine.valueOf(arguments[0]);
      String url = arguments[1];
      try (var pool = new HikariDataSource(Fixtures.ownPool(url, 1))) {
        GuardedDatabase database = GuardedDatabase.of(pool, Policy.defaults());
        report(database, "SELECT * FROM ten_million");
        report(database, "SELECT * FROM ten_million LIMIT 10000000");
        report(database, "SELECT " + text(engine, 2_000_000) + " AS t FROM ten_million");
        report(database, hugeRow(engine));
        report(
            GuardedDatabase.of(pool, Policy.builder().timeout(Duration.ofMillis(500)).build()),
            "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT max(n) FROM r");
      }
      try (var uncapped = Fixtures.oneConnection(url)) {
        report(GuardedDatabase.of(uncapped, Policy.defaults()), hugeRow(engine));
      }
    }

    /** MySQL and MariaDB make no single value larger than max_allowed_packet. */
    private static String hugeRow(Engine engine) {
      boolean mysql = engine == Engine.MYSQL || engine == Engine.MARIADB;
      return mysql
          ? "SELECT " + (text(engine, 10_000_000) + ", ").repeat(20) + "1"
          : "SELECT " + text(engine, 200_000_000);
    }

    private static String text(Engine engine, int length) {
      return engine == Engine.SQLITE
          ? "hex(zeroblob(%s))".formatted(length / 2)
          : "repeat('lorem ipsum dolor sit amet, consectetur ', %s)".formatted(length / 40);
    }

    private static void report(GuardedDatabase database, String sql) {
      try {
        QueryResult result = database.select(sql);
        System.out.println(result.truncated() ? "= cut at " + result.rowCount() : "= " + result);
      } catch (SqlveilException e) {
        System.out.println("= " + e.code() + System.lineSeparator() + e.json());
      }
      assertThat(database.select("SELECT count(*) FROM digits").rows())
          .containsExactly(List.of(10L));
    }
  }
}
