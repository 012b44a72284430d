package dev.sqlveil.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.zaxxer.hikari.HikariDataSource;
import dev.sqlveil.database.audit.AuditRecord;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB", "SQLITE"})
class WritableDatabaseTest {
  private static TestDatabase database;
  private static HikariDataSource pool;

  @Parameter Engine engine;

  private final List<AuditRecord> audit = new ArrayList<>();
  private final Policy.Builder policy = Policy.builder().denyTables("payroll");

  @BeforeParameterizedClassInvocation
  static void create(Engine engine) {
    database =
        TestDatabase.create(engine)
            .execute(
                """
                CREATE TABLE lists (id int PRIMARY KEY, label varchar(40) NOT NULL);
                CREATE TABLE items (id int PRIMARY KEY, list_id int, pinned_in int,
                  FOREIGN KEY (list_id) REFERENCES lists (id) ON DELETE CASCADE,
                  FOREIGN KEY (pinned_in) REFERENCES lists (id) ON DELETE SET NULL);
                CREATE TABLE people (id int PRIMARY KEY, email varchar(40));
                CREATE TABLE payroll (id int);
                CREATE TABLE vault (list_id int, FOREIGN KEY (list_id) REFERENCES lists (id));
                """);
    pool = new HikariDataSource();
    pool.setDataSource(database.dataSource());
    // One connection, so that each test also shows that it went back clean.
    pool.setMaximumPoolSize(1);
    pool.setConnectionInitSql(engine == Engine.SQLITE ? "PRAGMA foreign_keys = on" : null);
  }

  @AfterParameterizedClassInvocation
  static void drop() {
    pool.close();
    database.close();
  }

  @BeforeEach
  void fill() {
    database.execute(
        """
        DELETE FROM vault; DELETE FROM items; DELETE FROM lists;
        INSERT INTO lists VALUES (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd');
        INSERT INTO items VALUES (1, 1, NULL), (2, 1, NULL), (3, 2, 1);
        INSERT INTO vault VALUES (4);
        """);
  }

  @Test
  void commitsEachKindOfStatementAndAuditsIt() throws SQLException {
    WritableDatabase writable = builder().unattended(true).build();
    String values = engine == Engine.POSTGRESQL ? "($1, $2)" : "(?, ?)";

    assertThat(writable.execute("INSERT INTO lists VALUES " + values, List.of(5, "it's ?")).json())
        .isEqualTo("{\"committed\":true,\"affected_rows\":1}");
    assertThat(writable.execute("UPDATE lists SET label = 'x' WHERE id < 3").affectedRows())
        .isEqualTo(2);
    assertThat(writable.execute("DELETE FROM lists WHERE id = 3").affectedRows()).isEqualTo(1);

    assertThat(labels()).containsExactly("x", "x", "d", "it's ?");
    assertThat(audit)
        .extracting(record -> record.tool() + " " + record.outcome() + " " + record.rows())
        .containsExactly("execute ok 1", "execute ok 2", "execute ok 1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          DELETE FROM lists
          DROP TABLE items
          SELECT 1
          DELETE FROM payroll WHERE id = 4
          DELETE FROM people WHERE id = 1
          INSERT INTO lists SELECT id, email FROM people
          UPDATE lists SET label = 'x' WHERE id = 1; UPDATE lists SET label = 'x' WHERE id = 2
          """)
  void theGuardRefusesBeforeTheUserIsAsked(String sql) throws SQLException {
    List<Consent.Request> asked = new ArrayList<>();

    assertThat(failure(builder().consent(asked::add), sql).refused()).isTrue();
    assertThat(asked).isEmpty();
  }

  @Test
  void runsOnlyWhatTheUserConfirms() throws SQLException {
    String sql = "DELETE FROM lists WHERE id = 3";
    List<Consent.Request> asked = new ArrayList<>();

    assertThat(failure(builder(), sql).code()).isEqualTo("confirmation_unavailable");
    assertThat(failure(builder().consent(request -> false), sql).code()).isEqualTo("not_confirmed");
    builder().consent(asked::add).build().execute(sql);

    String schema = database.defaultSchema();
    assertThat(asked).extracting(Consent.Request::sql).containsExactly(sql);
    assertThat(asked.get(0).changes()).containsExactly(schema + ".lists", schema + ".items");
    assertThat(labels()).containsExactly("a", "b", "d");
  }

  @Test
  void rollsBackOneRowPastTheLimit() throws SQLException {
    String sql = "UPDATE lists SET label = 'x' WHERE id <= 3";

    assertThat(failure(builder().unattended(true).maxAffectedRows(2), sql).code())
        .isEqualTo("too_many_rows");
    assertThat(builder().unattended(true).maxAffectedRows(3).build().execute(sql))
        .isEqualTo(new WriteResult(3, 0));
  }

  @Test
  void countsTheRowsThatForeignKeysChange() throws SQLException {
    String sql = "DELETE FROM lists WHERE id = 1";

    assertThat(failure(builder().unattended(true).maxAffectedRows(3), sql).code())
        .isEqualTo("too_many_rows");
    assertThat(builder().unattended(true).maxAffectedRows(4).build().execute(sql))
        .isEqualTo(new WriteResult(1, 3));
  }

  @Test
  void aRandomWriteIsCommittedWholeWithinTheLimitOrNotAtAll() throws SQLException {
    var random = new Random(6);
    WritableDatabase writable = builder().unattended(true).maxAffectedRows(2).build();
    List<String> expected = new ArrayList<>(List.of("a", "b", "c", "d"));
    for (int round = 0; round < 20; round++) {
      int from = random.nextInt(5);
      int to = from + random.nextInt(5 - from);
      String sql =
          "UPDATE lists SET label = 'r%d' WHERE id > %d AND id <= %d".formatted(round, from, to);
      if (to - from > 2) {
        assertThatThrownBy(() -> writable.execute(sql)).hasMessageContaining("rolled back");
      } else {
        assertThat(writable.execute(sql).affectedRows()).isEqualTo(to - from);
        Collections.fill(expected.subList(from, to), "r" + round);
      }
      assertThat(labels()).isEqualTo(expected);
    }
  }

  @Test
  void aLoginThatMayOnlyReadChangesNothing() throws SQLException {
    assumeTrue(engine != Engine.SQLITE, "SQLite has no logins");
    WritableDatabase.Builder reader =
        WritableDatabase.builder(database.asReader().dataSource(), policy.build()).unattended(true);

    assertThat(failure(reader, "DELETE FROM lists WHERE id = 3").code())
        .isEqualTo("database_error");
  }

  @Test
  void commitsNothingThatTheAuditDidNotRecord() throws SQLException {
    WritableDatabase.Builder unrecorded =
        builder()
            .unattended(true)
            .audit(
                record -> {
                  throw new IOException("full");
                });

    assertThat(failure(unrecorded, "DELETE FROM lists WHERE id = 3").code())
        .isEqualTo("audit_failed");
  }

  @Test
  void anErrorNamesNoOtherTableAndIsRedacted() throws SQLException {
    WritableDatabase.Builder builder = builder().unattended(true);

    assertThat(failure(builder, "DELETE FROM lists WHERE id = 4").json())
        .contains("database_error")
        .containsIgnoringCase("foreign key")
        .doesNotContain("vault");
    assertThat(
            failure(builder, "INSERT INTO lists VALUES (9, 'x'), ('ada@example.com', NULL)").json())
        .contains("database_error")
        .doesNotContain("ada@");
  }

  @Test
  void underSendRowsNeverNeitherCountsNorErrorTextsComeBack() throws SQLException {
    policy.sendRows(Policy.SendRows.NEVER);
    WritableDatabase.Builder builder = builder().unattended(true).maxAffectedRows(1);

    assertThat(failure(builder, "INSERT INTO lists VALUES (1, 'x')").getMessage())
        .startsWith("The database reported an error (");
    assertThat(failure(builder, "UPDATE lists SET label = 'x' WHERE id > 0").getMessage())
        .doesNotContain("4");
    assertThat(builder.build().execute("DELETE FROM lists WHERE id = 3").json())
        .isEqualTo("{\"committed\":true}");
  }

  @Test
  void aColumnMaskedWhileTheUserDecidesStopsTheWrite() throws SQLException {
    Consent slow =
        request -> {
          database.execute("ALTER TABLE lists ADD COLUMN password varchar(40)");
          return true;
        };
    try {
      assertThat(failure(builder().consent(slow), "DELETE FROM lists WHERE id = 3").code())
          .isEqualTo("write_not_allowed");
    } finally {
      database.execute("ALTER TABLE lists DROP COLUMN password");
    }
  }

  @Test
  void aSlowStatementIsStoppedAndUndone() throws SQLException {
    policy.timeout(Duration.ofMillis(200));
    var endless = new StringBuilder("SELECT sum(t0.id + t17.id) FROM (SELECT id FROM items) t0");
    for (int i = 1; i < 24; i++) {
      endless.append(", items t").append(i);
    }
    String sql = "UPDATE lists SET label = 'x' WHERE id < (" + endless + ")";

    assertThat(failure(builder().unattended(true), sql).code()).isEqualTo("timeout");
  }

  @Test
  void refusesATableThatCannotRollBack() throws SQLException {
    assumeTrue(engine == Engine.MYSQL || engine == Engine.MARIADB);
    database.execute("CREATE TABLE old_notes (id int) ENGINE = MyISAM");

    assertThat(failure(builder().unattended(true), "INSERT INTO old_notes VALUES (1)").code())
        .isEqualTo("write_not_allowed");
  }

  private WritableDatabase.Builder builder() {
    return WritableDatabase.builder(pool, policy.build()).audit(audit::add);
  }

  /** Also checks that nothing was changed, nor left open for the pool's next user to commit. */
  private SqlveilException failure(WritableDatabase.Builder builder, String sql)
      throws SQLException {
    SqlveilException failure =
        catchThrowableOfType(SqlveilException.class, () -> builder.build().execute(sql));
    assertThat(failure).isNotNull();
    try (Connection connection = pool.getConnection()) {
      assertThat(connection.getAutoCommit()).isTrue();
      assertThat(labels(connection)).containsExactly("a", "b", "c", "d");
    }
    return failure;
  }

  /** On another connection, which sees only what was committed. */
  private static List<String> labels() throws SQLException {
    try (Connection connection = database.connect()) {
      return labels(connection);
    }
  }

  private static List<String> labels(Connection connection) throws SQLException {
    List<String> labels = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("SELECT label FROM lists ORDER BY id")) {
      while (rows.next()) {
        labels.add(rows.getString(1));
      }
    }
    return labels;
  }
}
