package dev.sqlveil.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlveil.guard.syntax.Limits;
import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.Column;
import dev.sqlveil.schema.Dialect;
import dev.sqlveil.schema.Extensions;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class LimitsTest {
  private static final Relation TABLE =
      Relation.table(
          new QualifiedName("main", "t"),
          List.of(Column.of("id", "integer"), Column.of("email", "text")),
          List.of());

  private static SqlGuard guard(Dialect dialect, List<Relation> relations) {
    return SqlGuard.of(
        dialect,
        new Catalog(dialect, "1", "main", List.of("main"), true, relations, Extensions.NONE),
        Policy.defaults());
  }

  private static String outcome(Dialect dialect, String sql) {
    return outcome(guard(dialect, List.of(TABLE)).check(sql));
  }

  private static String outcome(Verdict verdict) {
    return verdict.allowed() ? "allowed" : verdict.violations().get(0).code();
  }

  private static String joined(int count, String separator, IntFunction<String> part) {
    return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining(separator));
  }

  @ParameterizedTest
  @EnumSource(Dialect.class)
  void textIsLimitedAtItsSize(Dialect dialect) {
    String longest = "SELECT '" + "x".repeat(Limits.CHARACTERS - 14) + "' AS a";
    assertThat(longest).hasSize(Limits.CHARACTERS);
    assertThat(outcome(dialect, longest)).isEqualTo("allowed");
    assertThat(outcome(dialect, longest + " ")).isEqualTo("limit_exceeded");
  }

  @ParameterizedTest
  @EnumSource(Dialect.class)
  void tokensAreLimitedAtTheirNumber(Dialect dialect) {
    String most = "SELECT 1" + "+1".repeat(Limits.TOKENS / 2 - 1);
    assertThat(outcome(dialect, most)).isEqualTo("allowed");
    assertThat(outcome(dialect, most + " a")).isEqualTo("limit_exceeded");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(@)",
        "lower(@)",
        "(SELECT @)",
        "NOT @",
        "- @",
        "@::int",
        "@ IS NULL",
        "CASE WHEN @ THEN 1 END",
        "ARRAY[@]",
        "@[1]",
        "1 IN (SELECT 1 FROM (SELECT @) d)",
        "(WITH w AS (SELECT @) SELECT 1)",
        "@ BETWEEN 1 AND 2 = true"
      })
  void everyWayToNestIsLimited(String level) {
    String[] sides = level.split("@", -1);
    IntFunction<String> nested =
        depth -> "SELECT " + sides[0].repeat(depth) + "id" + sides[1].repeat(depth) + " FROM t";
    assertThat(outcome(Dialect.POSTGRESQL, nested.apply(40))).isEqualTo("allowed");
    assertThat(outcome(Dialect.POSTGRESQL, nested.apply(10_000))).isEqualTo("limit_exceeded");
  }

  @Test
  void theDeepestQueryGetsAVerdictOnASmallStack() throws InterruptedException {
    String sql =
        "SELECT "
            + "lower(".repeat(Limits.NESTING - 2)
            + "email"
            + ")".repeat(Limits.NESTING - 2)
            + " FROM t";
    assertThat(outcome(Dialect.POSTGRESQL, sql)).isEqualTo("allowed");
    List<String> outcomes = new ArrayList<>();
    Thread small =
        new Thread(null, () -> outcomes.add(outcome(Dialect.POSTGRESQL, sql)), "small", 64 * 1024);
    small.start();
    small.join();
    assertThat(outcomes).singleElement().isIn("allowed", "limit_exceeded");
  }

  @ParameterizedTest
  @EnumSource(Dialect.class)
  void longFlatQueriesPass(Dialect dialect) {
    assertThat(
            List.of(
                "SELECT id FROM t WHERE id IN (" + joined(10_000, ",", String::valueOf) + ")",
                "SELECT id FROM t WHERE " + joined(10_000, " OR ", i -> "id = " + i),
                joined(500, " UNION ALL ", i -> "SELECT id, email FROM t WHERE id = " + i),
                "SELECT t0.id FROM t t0 "
                    + joined(
                        200,
                        " ",
                        i -> "JOIN t t" + (i + 1) + " ON t" + (i + 1) + ".id = t" + i + ".id"),
                "WITH c0 AS (SELECT id, email FROM t), "
                    + joined(
                        60,
                        ", ",
                        i ->
                            "c"
                                + (i + 1)
                                + " AS (SELECT a.id, b.email FROM c"
                                + i
                                + " a JOIN c"
                                + i
                                + " b ON a.id = b.id)")
                    + " SELECT * FROM c60"))
        .allSatisfy(sql -> assertThat(outcome(dialect, sql)).isEqualTo("allowed"));
  }

  @Test
  void queriesThatMultiplyTheWorkAreCutShort() {
    String doublingStars =
        "WITH c0 AS (SELECT * FROM t), "
            + joined(
                60, ", ", i -> "c" + (i + 1) + " AS (SELECT * FROM c" + i + " a, c" + i + " b)")
            + " SELECT 1 FROM c60";
    String nestedRecursion = "SELECT email FROM t";
    for (int i = 0; i < 40; i++) {
      nestedRecursion =
          "WITH RECURSIVE r(v) AS (SELECT 'a' UNION ALL SELECT ("
              + nestedRecursion
              + ") FROM r) SELECT v FROM r";
    }
    assertThat(outcome(Dialect.POSTGRESQL, doublingStars)).isEqualTo("limit_exceeded");
    assertThat(outcome(Dialect.POSTGRESQL, nestedRecursion)).isEqualTo("limit_exceeded");
  }

  @Test
  void viewsAreLimitedAtTheirDepth() {
    List<Relation> relations = new ArrayList<>(List.of(TABLE));
    for (int depth = 1; depth <= 5000; depth++) {
      relations.add(
          view("v" + depth, "SELECT id, email FROM " + (depth == 1 ? "t" : "v" + (depth - 1))));
    }
    relations.add(view("loop", "SELECT id, email FROM loop"));
    SqlGuard guard = guard(Dialect.POSTGRESQL, relations);
    assertThat(outcome(guard.check("SELECT * FROM v5000"))).isEqualTo("limit_exceeded");
    assertThat(guard.check("SELECT * FROM v" + Limits.VIEW_DEPTH).columns())
        .extracting(OutputColumn::masked)
        .containsExactly(false, true);
    assertThat(outcome(guard.check("SELECT * FROM v" + (Limits.VIEW_DEPTH + 1))))
        .isEqualTo("limit_exceeded");
    assertThat(outcome(guard.check("SELECT * FROM loop"))).isEqualTo("unreadable_view");
  }

  private static Relation view(String name, String body) {
    return new Relation(
        new QualifiedName("main", name),
        0,
        Relation.Kind.VIEW,
        false,
        TABLE.columns(),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        false,
        null,
        body,
        null,
        -1);
  }
}
