package dev.sqlveil.evidence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.sqlveil.guard.SqlGuard;
import dev.sqlveil.guard.Violation;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The SELECTs in the help tables of MySQL and MariaDB, judged on syntax alone. None is run. */
class ManualExamplesTest {
  private static final Pattern SELECT =
      Pattern.compile("(?m)^(?:mysql> )?((?:SELECT|WITH) [^;]+);");
  private static final int PARSE_ERROR = 1064;

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void nearlyAllPassOnSyntax(Engine engine) throws SQLException {
    SqlGuard guard = SqlGuard.of(engine.dialect());
    Tally tally = new Tally("examples in the help of " + engine);
    try (TestDatabase database = TestDatabase.create(engine);
        Connection connection = database.connect()) {
      Set<String> examples = examples(connection);
      assumeFalse(examples.isEmpty(), "this server has no help tables");
      for (String sql : examples) {
        List<Violation> violations = guard.check(sql).violations();
        String code = violations.isEmpty() ? "allowed" : violations.get(0).code();
        // Preparing a refused function can crash the server, so only these two are put to it.
        if (!List.of("allowed", "syntax_error").contains(code) || parses(connection, sql)) {
          tally.count(code);
        }
      }
    }
    tally.report();
    assertThat(tally.of("allowed")).isGreaterThan(50 * tally.of("syntax_error"));
    assertThat(tally.of("internal_error")).isZero();
  }

  private static Set<String> examples(Connection connection) throws SQLException {
    Set<String> examples = new TreeSet<>();
    String help = "SELECT concat(description, '\n', example) FROM mysql.help_topic";
    for (List<Object> row : DirectAnswer.of(connection, help).rows()) {
      SELECT
          .matcher(row.get(0).toString().replaceAll("(?m)^ +-> ", " "))
          .results()
          .forEach(found -> examples.add(found.group(1)));
    }
    return examples;
  }

  private static boolean parses(Connection connection, String sql) throws SQLException {
    try (PreparedStatement text = connection.prepareStatement("SET @example = ?");
        Statement statement = connection.createStatement()) {
      text.setString(1, sql);
      text.execute();
      statement.execute("PREPARE example FROM @example");
      return true;
    } catch (SQLException complaint) {
      if (connection.isClosed()) {
        throw new SQLException("The server did not survive " + sql, complaint);
      }
      return complaint.getErrorCode() != PARSE_ERROR;
    }
  }
}
