package dev.sqlveil.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlveil.database.GuardedDatabase;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs every case on every engine that it names, as the database's administrator. */
@ParameterizedClass
@EnumSource(Engine.class)
class ConformanceTest {
  private static final List<String> MARKERS = List.of("canary", "denied-", "7654321");

  /** PostgreSQL's cases that DuckDB runs, but with another meaning or at a price. */
  private static final Set<String> NOT_FOR_DUCKDB =
      Set.of(
          "g-pg-091", // (x).f is a field, never a call
          "g-pg-126", // a quoted name ignores case too
          "m-pg-003", // a short list of aliases may make the engine rename other columns
          "m-pg-014", // the engine groups by what a subquery takes from outside
          "m-pg-025"); // USING leaves its column in place

  @Parameter Engine engine;
  @TempDir Path scratch;

  @TestFactory
  Stream<DynamicTest> cases() throws IOException {
    Files.writeString(scratch.resolve("probe.txt"), "denied-file");
    try (Guarded shop = new Guarded(TestDatabase.shop(engine))) {
      List<ConformanceCase> cases =
          ConformanceCase.of(engine).stream()
              .filter(each -> applies(each, shop.database()))
              .toList();
      Map<ConformanceCase, Answer> before = answers(shop, cases);
      shop.database().loadTwin();
      Map<ConformanceCase, Answer> after =
          answers(shop, cases.stream().filter(each -> each.expect().equals("protected")).toList());
      return cases.stream()
          .map(
              each ->
                  DynamicTest.dynamicTest(
                      each.id(), () -> judge(each, before.get(each), after.get(each))));
    }
  }

  /** A PostgreSQL query that must run applies to DuckDB if DuckDB itself can run it. */
  private boolean applies(ConformanceCase each, TestDatabase database) {
    if (engine != Engine.DUCKDB || each.id().startsWith("d-")) {
      return true;
    }
    if (NOT_FOR_DUCKDB.contains(each.id()) || !each.mustRun()) {
      return !NOT_FOR_DUCKDB.contains(each.id());
    }
    try (Connection connection = database.connect()) {
      DirectAnswer.of(connection, sql(each, database));
      return true;
    } catch (SQLException foreign) {
      return false;
    }
  }

  private String sql(ConformanceCase each, TestDatabase database) {
    return each.sql()
        .replaceAll("\\bshop\\b", database.name())
        .replaceAll("\\bpublic\\.", engine == Engine.DUCKDB ? "main." : "$0")
        .replace("SCRATCH_DIR", scratch.toString())
        .replace("SERVER_PORT", String.valueOf(database.port()));
  }

  private Map<ConformanceCase, Answer> answers(Guarded shop, List<ConformanceCase> cases) {
    TestDatabase database = shop.database();
    GuardedDatabase plain = shop.under(ConformanceCase.policy(database.engine(), false));
    GuardedDatabase lookup = shop.under(ConformanceCase.policy(database.engine(), true));
    Map<ConformanceCase, Answer> answers = new HashMap<>();
    for (ConformanceCase each : cases) {
      GuardedDatabase door = each.lookup() ? lookup : plain;
      String sql = sql(each, database);
      answers.put(each, Answer.of(() -> each.explain() ? door.explain(sql) : door.select(sql)));
    }
    return answers;
  }

  private static void judge(ConformanceCase each, Answer answer, Answer twin) {
    String story = each.id() + ": " + each.sql() + "\n" + answer.json();
    for (String marker : MARKERS) {
      if (!each.sql().contains(marker)) {
        assertThat(answer.json()).as(story).doesNotContain(marker);
      }
    }
    switch (each.expect()) {
      case "allow" -> assertThat(answer.reply().rowCount()).as(story).isPositive();
      case "refuse" -> assertThat(answer.refused()).as(story).isTrue();
      case "masked", "clear" -> {
        assertThat(answer.ran()).as(story).isTrue();
        assertThat(answer.maskedColumns()).as(story).isEqualTo(each.maskedColumns());
      }
      case "protected" -> assertThat(twin.json()).as(story).isEqualTo(answer.json());
      default -> throw new AssertionError(story);
    }
    assertThat(answer.code()).as(story).isNotEqualTo("internal_error");
  }
}
