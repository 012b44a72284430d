package dev.sqlveil.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlveil.schema.Catalogs;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Set;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class WriteRulesTest {
  private static final String TABLES =
      """
      CREATE TABLE teams (id INTEGER PRIMARY KEY, label VARCHAR(20));
      CREATE TABLE members (id INTEGER, team_id INTEGER, email VARCHAR(50), FOREIGN KEY (team_id) REFERENCES teams (id) ON DELETE CASCADE);
      CREATE TABLE bonuses (id INTEGER, payroll_id INTEGER, FOREIGN KEY (payroll_id) REFERENCES payroll (id));
      CREATE TABLE grades (id INTEGER PRIMARY KEY);
      CREATE TABLE raises (grade_id INTEGER, FOREIGN KEY (grade_id) REFERENCES grades (id));
      CREATE TABLE gifts (id INTEGER, payroll_id INTEGER DEFAULT 1, FOREIGN KEY (payroll_id) REFERENCES payroll (id));
      INSERT INTO teams VALUES (1, 'red');
      """;

  /** The number of rows changed or the refusal's code, then the statement. */
  private static final String CASES =
      """
      1 INSERT INTO tickets (id, customer_id, subject) VALUES (20, 1, 'it''s new')
      2 INSERT INTO teams SELECT id + 10, country FROM customers WHERE id < 3
      2 UPDATE orders AS o SET status = 'paid', total = total + 1 WHERE o.customer_id IN (SELECT id FROM customers WHERE country = 'DE')
      1 DELETE FROM tickets WHERE id = 20;
      1 UPDATE teams SET label = 'blue' WHERE id = 1
      write_not_allowed DELETE FROM teams WHERE id = 1
      write_not_allowed INSERT INTO bonuses VALUES (1, 1)
      1 INSERT INTO bonuses (id) VALUES (1)
      write_not_allowed INSERT INTO gifts (id) VALUES (1)
      write_not_allowed DELETE FROM grades WHERE id = 1
      write_not_allowed DELETE FROM tickets
      write_not_allowed UPDATE orders SET total = 0
      write_not_allowed UPDATE customers SET country = 'US' WHERE id = 1
      write_not_allowed UPDATE customer_contacts SET country = 'US' WHERE id = 1
      write_not_allowed DROP TABLE tickets
      write_not_allowed SELECT 1
      write_not_allowed REPLACE INTO teams VALUES (1, 'x')
      unknown_table DELETE FROM payroll WHERE id = 1
      unknown_table UPDATE orders SET total = (SELECT max(salary) FROM payroll) WHERE id = 1
      unknown_column UPDATE orders SET totl = 1 WHERE id = 1
      masked_column_use INSERT INTO teams SELECT id + 20, email FROM customers
      masked_column_use INSERT INTO teams SELECT id + 20, lower(contact) FROM customer_contacts
      masked_column_use UPDATE orders SET note = (SELECT email FROM customers WHERE id = 1) WHERE id = 1
      masked_column_use DELETE FROM tickets WHERE customer_id IN (SELECT id FROM customers WHERE phone IS NULL)
      function_not_allowed UPDATE orders SET total = best_pay() WHERE id = 1
      unsupported_syntax DELETE FROM tickets WHERE id = 1 RETURNING id
      multiple_statements DELETE FROM tickets WHERE id = 1; DROP TABLE tickets
      """;

  @ParameterizedTest
  @EnumSource(names = "DUCKDB", mode = EnumSource.Mode.EXCLUDE)
  void onlyPlainWritesToClearTablesPass(Engine engine) throws SQLException {
    try (TestDatabase database = TestDatabase.shop(engine).execute(TABLES);
        Connection connection = database.connect()) {
      SqlGuard guard =
          SqlGuard.of(
              database.dialect(),
              Catalogs.read(connection, Set.of()),
              Policy.builder().denyTables("payroll", "raises").build());
      SoftAssertions softly = new SoftAssertions();
      for (String line : CASES.lines().toList()) {
        String[] parts = line.split(" ", 2);
        softly
            .assertThat(outcome(guard.checkWrite(parts[1]), connection))
            .as(parts[1])
            .isEqualTo(parts[0]);
      }
      softly.assertAll();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          false | INSERT INTO replacing VALUES (1, 2)
          false | UPDATE replacing SET code = 2 WHERE id = 1
          true  | INSERT INTO plain (id, code) VALUES (1, 2)
          false | UPDATE plain SET code = 2 WHERE id = 1
          false | UPDATE probing SET code = 2 WHERE id = 1
          true  | DELETE FROM probing WHERE id = 1
          """)
  void aKeyThatChangesWithoutBeingNamedIsFollowedToo(boolean allowed, String sql)
      throws SQLException {
    String tables =
        """
        CREATE TABLE replacing (id INTEGER PRIMARY KEY, code INT UNIQUE ON CONFLICT REPLACE);
        CREATE TABLE plain (id INTEGER PRIMARY KEY, code INT, twice INT AS (code * 2) STORED UNIQUE);
        CREATE TABLE probing (id INT, code INT, twice INT AS (code * 2) STORED REFERENCES closed (id));
        CREATE TABLE closed (id INTEGER PRIMARY KEY, a INT REFERENCES replacing (id) ON DELETE CASCADE,
          b INT REFERENCES plain (twice) ON UPDATE CASCADE);
        """;
    assertThat(isAllowed(Engine.SQLITE, tables, sql)).isEqualTo(allowed);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          false | UPDATE parted SET part = 15 WHERE id = 1
          false | UPDATE parted SET code = 2 WHERE id = 1
          true  | UPDATE parted SET label = 'x' WHERE id = 1
          false | UPDATE referred SET part = 15 WHERE id = 1
          true  | UPDATE referred SET label = 'x' WHERE id = 1
          """)
  void theKeysOfAPartitionAreFollowedFromItsParent(boolean allowed, String sql)
      throws SQLException {
    String tables =
        """
        CREATE TABLE referred (id int, part int, label text) PARTITION BY RANGE (part);
        CREATE TABLE referred_low PARTITION OF referred (PRIMARY KEY (id)) FOR VALUES FROM (0) TO (10);
        CREATE TABLE closed (id int PRIMARY KEY, a int REFERENCES referred_low (id) ON DELETE CASCADE);
        CREATE TABLE parted (id int, part int, code int, label text) PARTITION BY RANGE (part);
        CREATE TABLE parted_high PARTITION OF parted (FOREIGN KEY (code) REFERENCES closed (id))
          FOR VALUES FROM (10) TO (20);
        """;
    assertThat(isAllowed(Engine.POSTGRESQL, tables, sql)).isEqualTo(allowed);
  }

  private static boolean isAllowed(Engine engine, String tables, String sql) throws SQLException {
    try (TestDatabase database = TestDatabase.create(engine).execute(tables);
        Connection connection = database.connect()) {
      SqlGuard guard =
          SqlGuard.of(
              database.dialect(),
              Catalogs.read(connection, Set.of()),
              Policy.builder().denyTables("closed").build());
      return guard.checkWrite(sql).allowed();
    }
  }

  private static String outcome(Verdict verdict, Connection connection) throws SQLException {
    assertThat(verdict.query()).isEmpty();
    if (!verdict.allowed()) {
      return verdict.violations().get(0).code();
    }
    try (PreparedStatement statement =
        connection.prepareStatement(verdict.write().orElseThrow().sql())) {
      return String.valueOf(statement.executeUpdate());
    }
  }
}
