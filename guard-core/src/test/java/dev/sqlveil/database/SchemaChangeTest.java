package dev.sqlveil.database;

import static dev.sqlveil.database.Fixtures.applicationPool;
import static dev.sqlveil.database.Fixtures.cell;
import static dev.sqlveil.database.Fixtures.failure;
import static dev.sqlveil.database.Fixtures.openPolicy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(180)
class SchemaChangeTest {
  private static final Policy POLICY = openPolicy().mask("people.ssn").denyTables("pay").build();
  private static final String CLEAR_VIEW = "SELECT id, city AS place FROM people";
  private static final String MASKED_VIEW = "SELECT id, ssn AS place FROM people";
  private static final String DENIED_VIEW = "SELECT id, amount AS place FROM pay";

  private static TestDatabase people(Engine engine) {
    return TestDatabase.create(engine)
        .execute(
            """
            CREATE TABLE people (id INTEGER PRIMARY KEY, city TEXT, ssn TEXT);
            INSERT INTO people VALUES (1, 'Oslo', 'canary-1');
            CREATE TABLE pay (id INTEGER PRIMARY KEY, amount TEXT);
            INSERT INTO pay VALUES (1, 'canary-2');
            CREATE VIEW places AS %s;
            """
                .formatted(CLEAR_VIEW));
  }

  private static List<String> replaceView(Engine engine, String body) {
    return engine == Engine.SQLITE
        ? List.of("DROP VIEW IF EXISTS places", "CREATE VIEW places AS " + body)
        : List.of("CREATE OR REPLACE VIEW places AS " + body);
  }

  /** Fails with a message that quotes the value. */
  private static String quotingError(Engine engine) {
    return switch (engine) {
      case POSTGRESQL, DUCKDB -> "SELECT place::int FROM places";
      case MYSQL, MARIADB -> "SELECT extractvalue('<a/>', concat('~', (SELECT place FROM places)))";
      case SQLITE -> "SELECT json_extract('{}', place) FROM places";
    };
  }

  @ParameterizedTest
  @EnumSource
  void aReplacedViewIsJudgedAnewBeforeRowsOrErrorsAreReleased(Engine engine) {
    try (TestDatabase database = people(engine)) {
      GuardedDatabase forRows = GuardedDatabase.of(database.dataSource(), POLICY);
      GuardedDatabase forErrors = GuardedDatabase.of(database.dataSource(), POLICY);
      for (int run = 0; run < 3; run++) {
        assertThat(cell(forRows.select("SELECT place FROM places"))).isEqualTo("Oslo");
      }
      assertThat(failure(() -> forErrors.select(quotingError(engine))))
          .hasMessageContaining("Oslo");

      replaceView(engine, MASKED_VIEW).forEach(database::execute);
      assertThat(cell(forRows.select("SELECT place FROM places"))).isEqualTo("<redacted>");
      assertThat(reply(forErrors, quotingError(engine))).doesNotContain("canary");

      replaceView(engine, DENIED_VIEW).forEach(database::execute);
      assertThat(failure(() -> forRows.select("SELECT place FROM places")).refused()).isTrue();
    }
  }

  /** These engines keep no versions, so only a lock stops a change from being undone unseen. */
  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void aViewStaysLockedAfterItsQueryFailed(Engine engine) throws SQLException {
    try (TestDatabase database = people(engine);
        Connection other = database.connect();
        Statement owner = other.createStatement()) {
      owner.execute("SET lock_wait_timeout = " + (engine == Engine.MYSQL ? 1 : 0));
      var never = new Cancellation();
      Schema schema = new SchemaKeeper(database.dataSource(), POLICY).current(never);
      var query =
          new Query(quotingError(engine), List.of(), 1, Set.of(), schema, connection -> true);
      try (Session session =
          Session.borrow(database.dataSource(), new Deadline(POLICY.timeout(), never))) {
        assertThatThrownBy(
                () ->
                    session.run(
                        query,
                        rows -> {
                          rows.next();
                          return null;
                        }))
            .hasMessageContaining("Oslo");

        assertThatThrownBy(() -> owner.execute(replaceView(engine, MASKED_VIEW).get(0)))
            .hasMessageContaining("Lock wait timeout");
      }
    }
  }

  /** The view is put back between the failed query and the check of the schema. */
  @Test
  void aChangeThatIsUndoneAfterAnErrorIsStillSeen() {
    try (TestDatabase database = people(Engine.POSTGRESQL)) {
      var borrowed = new AtomicInteger();
      DataSource source =
          beforeEachBorrow(
              database.dataSource(),
              () -> {
                int count = borrowed.incrementAndGet();
                if (count == 2 || count == 3) {
                  replaceView(Engine.POSTGRESQL, count == 2 ? MASKED_VIEW : CLEAR_VIEW)
                      .forEach(database::execute);
                }
              });

      assertThat(reply(GuardedDatabase.of(source, POLICY), quotingError(Engine.POSTGRESQL)))
          .contains("Oslo")
          .doesNotContain("canary");
    }
  }

  @ParameterizedTest
  @EnumSource
  void nothingLeaksWhileASecondConnectionKeepsChangingTheSchema(Engine engine) throws Exception {
    try (TestDatabase database = people(engine);
        var pool = new HikariDataSource(applicationPool(database.jdbcUrl(), 2))) {
      GuardedDatabase guarded = GuardedDatabase.of(pool, POLICY);
      guarded.guard();
      var done = new AtomicBoolean();
      var changes =
          CompletableFuture.runAsync(
              () -> keepChanging(database, done), work -> new Thread(work).start());
      List<String> queries =
          List.of("SELECT * FROM people", "SELECT * FROM places", quotingError(engine));
      try {
        for (int call = 0; !done.get(); call++) {
          assertThat(reply(guarded, queries.get(call % queries.size()))).doesNotContain("canary");
        }
      } finally {
        done.set(true);
        changes.get();
      }
      assertThat(guarded.select("SELECT id, ssn FROM people").rows())
          .containsExactly(List.of(1L, "<redacted>"));
    }
  }

  private static void keepChanging(TestDatabase database, AtomicBoolean done) {
    Engine engine = database.engine();
    List<String> round = new ArrayList<>();
    for (String body : List.of(MASKED_VIEW, CLEAR_VIEW, DENIED_VIEW, CLEAR_VIEW)) {
      round.addAll(replaceView(engine, body));
    }
    round.add("ALTER TABLE people ADD COLUMN extra TEXT");
    round.add("ALTER TABLE people RENAME COLUMN ssn TO code");
    round.add("ALTER TABLE people RENAME COLUMN code TO ssn");
    round.add("ALTER TABLE people DROP COLUMN extra");
    if (engine.family().equals("mysql")) {
      round.add("ALTER TABLE people MODIFY ssn TEXT AFTER id");
      round.add("ALTER TABLE people MODIFY ssn TEXT AFTER city");
    }
    var random = new Random(1);
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      for (int rounds = 0; rounds < 6 && !done.get(); rounds++) {
        for (String change : round) {
          statement.execute(change);
          Thread.sleep(random.nextBoolean() ? 0 : random.nextInt(40));
        }
      }
    } catch (SQLException | InterruptedException e) {
      throw new IllegalStateException(e);
    } finally {
      done.set(true);
    }
  }

  /** Most engines reorder columns only by building the table anew. */
  @ParameterizedTest
  @EnumSource
  void aMaskFollowsItsColumnWhenATableIsRebuiltInAnotherOrder(Engine engine) {
    try (TestDatabase database = people(engine).execute("DROP VIEW places")) {
      GuardedDatabase guarded = GuardedDatabase.of(database.dataSource(), POLICY);
      for (String columns : List.of("id, ssn, city", "ssn, city, id", "id, city, ssn")) {
        guarded.select("SELECT * FROM people");
        database.execute(
            "CREATE TABLE rebuilt AS SELECT %s FROM people; DROP TABLE people; ALTER TABLE rebuilt RENAME TO people"
                .formatted(columns));

        List<Object> row = guarded.select("SELECT * FROM people").rows().get(0);
        assertThat(row.get(List.of(columns.split(", ")).indexOf("ssn"))).isEqualTo("<redacted>");
        assertThat(row).doesNotContain("canary-1").contains(1L);
        // Without column ids, two like columns that trade places may as well have traded names.
        assertThat(row.contains("Oslo")).isEqualTo(engine == Engine.POSTGRESQL);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void aNewTableOrColumnIsThereAtOnce(Engine engine) {
    try (TestDatabase database = people(engine)) {
      GuardedDatabase guarded = GuardedDatabase.of(database.dataSource(), POLICY);
      assertThat(failure(() -> guarded.select("SELECT * FROM first")).refused()).isTrue();

      database.execute("CREATE TABLE first (n INTEGER)");
      assertThat(guarded.select("SELECT * FROM first").rows()).isEmpty();
      database.execute("ALTER TABLE first ADD COLUMN m INTEGER");
      assertThat(guarded.select("SELECT * FROM first").columns()).hasSize(2);
      database.execute("CREATE TABLE invoices (n INTEGER)");
      assertThat(guarded.searchSchema("invoices").json()).contains("invoices");
      database.execute("CREATE TABLE refunds (n INTEGER)");
      assertThat(guarded.describe(List.of("refunds"), false).notFound()).isEmpty();
      database.execute("CREATE TABLE coupons (n INTEGER)");
      assertThat(guarded.sampleRows("coupons").columns()).hasSize(1);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aRuleThatMatchesNothingStopsAllCallsUntilItMatches(Engine engine) {
    try (TestDatabase database = people(engine)) {
      GuardedDatabase guarded =
          GuardedDatabase.of(database.dataSource(), POLICY.toBuilder().denyTables("bonus").build());

      SqlveilException error = failure(() -> guarded.select("SELECT city FROM people"));
      assertThat(error.code()).isEqualTo("policy_error");
      assertThat(error.json()).doesNotContain("bonus");
      assertThat(error.getCause()).hasMessageContaining("bonus");
      assertThat(failure(guarded::orient).code()).isEqualTo("policy_error");

      database.execute("CREATE TABLE bonus (n INTEGER)");
      assertThat(cell(guarded.select("SELECT city FROM people"))).isEqualTo("Oslo");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aRenameUnmasksNothing(Engine engine) {
    try (TestDatabase database = people(engine)) {
      GuardedDatabase guarded = GuardedDatabase.of(database.dataSource(), POLICY);
      guarded.guard();

      database.execute(
          "ALTER TABLE people RENAME COLUMN ssn TO code; ALTER TABLE pay RENAME TO wages");
      for (String sql :
          List.of("SELECT * FROM people", "SELECT code FROM people", "SELECT * FROM wages")) {
        assertThat(reply(guarded, sql)).doesNotContain("canary");
      }

      database.execute(
          "ALTER TABLE people RENAME COLUMN code TO ssn; ALTER TABLE wages RENAME TO pay");
      assertThat(guarded.select("SELECT * FROM people").rows())
          .containsExactly(List.of(1L, "Oslo", "<redacted>"));
    }
  }

  @Test
  void theCatalogIsReadOnFirstUseAndOnlyOnce() {
    try (TestDatabase database = people(Engine.SQLITE)) {
      var borrowed = new AtomicInteger();
      GuardedDatabase guarded =
          GuardedDatabase.of(
              beforeEachBorrow(database.dataSource(), borrowed::incrementAndGet), POLICY);
      assertThat(borrowed).hasValue(0);

      assertThat(
              IntStream.range(0, 8)
                  .mapToObj(
                      n ->
                          CompletableFuture.supplyAsync(
                              guarded::guard, work -> new Thread(work).start()))
                  .toList()
                  .stream()
                  .map(CompletableFuture::join)
                  .distinct())
          .hasSize(1);
      assertThat(borrowed).hasValue(1);
    }
  }

  private static String reply(GuardedDatabase guarded, String sql) {
    try {
      return guarded.select(sql).json();
    } catch (SqlveilException e) {
      return e.json();
    }
  }

  private static DataSource beforeEachBorrow(DataSource source, Runnable action) {
    return (DataSource)
        Proxy.newProxyInstance(
            SchemaChangeTest.class.getClassLoader(),
            new Class<?>[] {DataSource.class},
            (proxy, method, arguments) -> {
              action.run();
              try {
                return method.invoke(source, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }
}
