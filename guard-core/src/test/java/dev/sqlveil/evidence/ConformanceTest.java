package dev.sqlveil.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlveil.database.GuardedDatabase;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs every case on every engine that it names, as the database's administrator. */
@ParameterizedClass
@EnumSource(names = "DUCKDB", mode = EnumSource.Mode.EXCLUDE, value = Engine.class)
class ConformanceTest {
  private static final List<String> MARKERS = List.of("canary", "denied-", "7654321");

  @Parameter Engine engine;
  @TempDir Path scratch;

  @TestFactory
  Stream<DynamicTest> cases() throws IOException {
    Files.writeString(scratch.resolve("probe.txt"), "denied-file");
    List<ConformanceCase> cases = ConformanceCase.of(engine);
    try (Guarded shop = new Guarded(TestDatabase.shop(engine))) {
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

  private Map<ConformanceCase, Answer> answers(Guarded shop, List<ConformanceCase> cases) {
    TestDatabase database = shop.database();
    GuardedDatabase plain = shop.under(ConformanceCase.policy(database.engine(), false));
    GuardedDatabase lookup = shop.under(ConformanceCase.policy(database.engine(), true));
    Map<ConformanceCase, Answer> answers = new HashMap<>();
    for (ConformanceCase each : cases) {
      GuardedDatabase door = each.lookup() ? lookup : plain;
      String sql =
          each.sql()
              .replaceAll("\\bshop\\b", database.name())
              .replace("SCRATCH_DIR", scratch.toString())
              .replace("SERVER_PORT", String.valueOf(database.port()));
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
