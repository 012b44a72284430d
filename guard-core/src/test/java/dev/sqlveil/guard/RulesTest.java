package dev.sqlveil.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlveil.schema.Catalogs;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs {@code rules/cases.txt}. What is allowed must agree with the caller's text run directly. */
@ParameterizedClass
@EnumSource(Engine.class)
class RulesTest {
  private static Policy.Builder policy() {
    return Policy.builder()
        .autoMask(false)
        .denyTables("payroll")
        .mask(
            "customers.email",
            "customers.phone",
            "customers.password_hash",
            "customers.ssn",
            "*.pin",
            "badges.code");
  }

  private static final Map<Engine, String> LETTERS =
      Map.of(
          Engine.POSTGRESQL,
          "p",
          Engine.MYSQL,
          "y",
          Engine.MARIADB,
          "m",
          Engine.SQLITE,
          "s",
          Engine.DUCKDB,
          "d");

  @Parameter Engine engine;

  @TestFactory
  Stream<DynamicTest> cases() throws SQLException {
    String common = resource("common.sql");
    TestDatabase database =
        TestDatabase.shop(engine)
            .execute(engine == Engine.DUCKDB ? common.replace("STORED", "VIRTUAL") : common);
    if (engine != Engine.MARIADB) {
      database.execute(resource(database.dialect().id() + ".sql"));
    }
    Connection connection = database.connect();
    Policy policy = (engine == Engine.POSTGRESQL ? policy().schemas("public") : policy()).build();
    SqlGuard guard = SqlGuard.of(database.dialect(), Catalogs.read(connection, Set.of()), policy);
    return resource("cases.txt")
        .lines()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .map(line -> line.split(" +\\| ", 3))
        .filter(parts -> parts[0].contains(LETTERS.get(engine)))
        .map(
            parts ->
                DynamicTest.dynamicTest(
                    parts[2], () -> check(guard, connection, parts[1], parts[2])))
        .onClose(database::close);
  }

  private void check(SqlGuard guard, Connection connection, String expected, String sql)
      throws SQLException {
    Verdict verdict = guard.check(sql);
    List<OutputColumn> columns = verdict.columns();
    String masked =
        IntStream.range(0, columns.size())
            .filter(i -> columns.get(i).masked())
            .mapToObj(String::valueOf)
            .collect(Collectors.joining(","));
    String outcome =
        !verdict.allowed()
            ? verdict.violations().get(0).code()
            : masked.isEmpty() ? "clear" : masked;
    assertThat(outcome).as("%s: %s is %s", engine, sql, verdict).isEqualTo(expected);
    if (verdict.allowed()) {
      String sent = verdict.query().orElseThrow().sql();
      List<String> direct = new ArrayList<>();
      try (Statement plain = connection.createStatement()) {
        direct.addAll(clearCells(plain.executeQuery(sql), columns));
      } catch (SQLException failsOnRealValues) {
        assertThat(masked).as("%s: %s", sql, failsOnRealValues).isNotEmpty();
        return;
      }
      try (PreparedStatement guarded = connection.prepareStatement(sent)) {
        assertThat(clearCells(guarded.executeQuery(), columns))
            .as("%s: %s", engine, sent)
            .containsExactlyInAnyOrderElementsOf(direct)
            .noneMatch(row -> row.contains("canary"));
      }
    }
  }

  /** The labels, then the clear cells of each row. */
  private List<String> clearCells(ResultSet rows, List<OutputColumn> columns) throws SQLException {
    List<String> lines = new ArrayList<>();
    int width = rows.getMetaData().getColumnCount();
    assertThat(columns).hasSize(width);
    for (int i = 1; i <= width; i++) {
      // DuckDB names an expression by printing its own tree; a blinded one keeps the caller's text.
      if (engine != Engine.DUCKDB || !columns.get(i - 1).masked()) {
        lines.add(i + " is called " + rows.getMetaData().getColumnLabel(i).strip());
      }
    }
    while (rows.next()) {
      StringJoiner line = new StringJoiner("|");
      for (int i = 1; i <= width; i++) {
        line.add(columns.get(i - 1).masked() ? "" : rows.getString(i));
      }
      lines.add(line.toString());
    }
    return lines;
  }

  private static String resource(String name) {
    try (InputStream in = RulesTest.class.getResourceAsStream("rules/" + name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
