package dev.sqlveil.database;

import static dev.sqlveil.database.Fixtures.failure;
import static dev.sqlveil.database.Fixtures.guardedShop;
import static dev.sqlveil.database.Fixtures.openPolicy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class DuckdbSessionTest {
  private static final GuardedDatabase SHOP = guardedShop(Engine.DUCKDB);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          1e20::DOUBLE                         | 1e+20
          0.1::FLOAT                           | 0.1
          'inf'::DOUBLE                        | "inf"
          0.00000001::DECIMAL(18, 10)          | 0.0000000100
          9007199254740993                     | "9007199254740993"
          -.25                                 | -0.25
          1 < 2                                | true
          NULL                                 | null
          TIMESTAMP '2024-01-01 10:00:00'      | "2024-01-01 10:00:00"
          'infinity'::DATE                     | "infinity"
          TIME '10:00'                         | "10:00:00"
          'a\\x00'::BLOB                       | "a\\\\x00"
          [1, NULL]                            | "[1, NULL]"
          {'a': 'x, y', 'b': DATE '2024-01-01'} | "{'a': 'x, y', 'b': 2024-01-01}"
          """)
  void aCellIsWhatTheEnginePrints(String expression, String json) {
    assertThat(SHOP.select("SELECT " + expression).json()).contains("\"rows\":[[" + json + "]]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1e-50", "1e30", "1e50", "0.001", "12.5"})
  void aNumberOfAnySizeIsBoundAsItself(String number) {
    assertThat(SHOP.select("SELECT ? = " + number, List.of(new BigDecimal(number))).rows())
        .containsExactly(List.of(true));
  }

  @ParameterizedTest
  @ValueSource(strings = {"list_filter([1], x -> x > 1)", "list_reduce([1], (a, b) -> a + b)"})
  void theOldWayToWriteALambdaIsAnsweredWithTheNew(String call) {
    assertThat(failure(() -> SHOP.select("SELECT " + call)).json()).contains("lambda x: x + 1");
  }

  @Test
  void theOrderOfALargeResultSurvivesTheCapOnRows() {
    assertThat(
            SHOP.select("FROM range(500000) r(n) ORDER BY n % 1000 DESC, n", List.of(), 2).rows())
        .containsExactly(List.of(999L), List.of(1999L));
  }

  @Test
  void anErrorEchoesNeitherTheStatementNorOtherNames() {
    assertThat(failure(() -> SHOP.select("SELECT status::INT FROM orders WHERE id = 1")))
        .hasMessageStartingWith("Could not convert string 'shipped' to INT32")
        .hasMessageNotContainingAny("LINE", "sqlveil");
  }

  @Test
  void theEngineItselfRefusesAllButAQuery() throws SQLException {
    TestDatabase shop = Fixtures.sharedShop(Engine.DUCKDB);
    var never = new Cancellation();
    Schema schema = new SchemaKeeper(shop.dataSource(), openPolicy().build()).current(never);
    for (String write : List.of("DELETE FROM tickets", "SELECT nextval('invoice_seq')")) {
      var query =
          new Query(
              write,
              List.of(),
              1,
              Set.of(),
              schema,
              schema.watched.fingerprint(Set.of(), Set.of()));
      try (Session session =
          Session.borrow(shop.dataSource(), new Deadline(Duration.ofSeconds(30), never))) {
        assertThatThrownBy(() -> session.run(query, rows -> null))
            .hasMessageFindingMatch("Parser Error|read-only");
      }
    }
    assertThat(Fixtures.direct(shop.dataSource(), "SELECT count(*) FROM tickets"))
        .containsExactly("12");
  }

  @Test
  void aViewOverAStarFollowsItsTable() {
    try (TestDatabase database = TestDatabase.create(Engine.DUCKDB)) {
      database.execute(
          """
          CREATE TABLE t AS SELECT 'Oslo' AS city, 'canary' AS ssn; CREATE VIEW v AS SELECT * FROM t;
          CREATE OR REPLACE TABLE t AS SELECT 'canary' AS ssn, 'Oslo' AS city""");
      GuardedDatabase guarded =
          GuardedDatabase.of(database.dataSource(), openPolicy().mask("t.ssn").build());

      assertThat(guarded.select("SELECT city, ssn FROM v").rows())
          .containsExactly(List.of("Oslo", "<redacted>"));
    }
  }

  @Test
  void workThatHeedsNoCancelIsLeftBehindAndCleanedUpLater() throws InterruptedException {
    var worker = new Worker(new Deadline(Duration.ofMillis(100), new Cancellation()));
    var release = new Semaphore(0);
    var cleaned = new CountDownLatch(1);
    Worker.Work<String> deaf =
        () -> {
          release.acquireUninterruptibly();
          return "late";
        };

    assertThatThrownBy(() -> worker.call(deaf)).hasMessageContaining("did not stop");
    worker.whenIdle(() -> {}, cleaned::countDown);
    assertThat(cleaned.getCount()).isOne();
    release.release();
    cleaned.await();
  }
}
