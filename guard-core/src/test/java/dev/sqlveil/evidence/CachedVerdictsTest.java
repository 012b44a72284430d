package dev.sqlveil.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlveil.guard.CheckedQuery;
import dev.sqlveil.guard.SqlGuard;
import dev.sqlveil.guard.Verdict;
import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.Catalogs;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A guard that has seen a query must judge it with other constants as a new guard does. */
class CachedVerdictsTest {
  private static final int QUERIES = Integer.getInteger("sqlveil.queries", 1_000);
  private static final int VARIANTS = 4;
  private static final Pattern CONSTANT = Pattern.compile("'[^']*'|\\b\\d+\\b");
  private static final List<String> NUMBERS =
      List.of("0", "1", "2", "3", "17", "2.5", "99999999999");
  private static final List<String> STRINGS =
      List.of("''", "'email'", "'?'", "'$1'", "'--'", "'é'", "'a\nb'");
  private static final List<String> ODD =
      List.of(
          "'\\'",
          "'a''b'",
          "'\0'",
          "'😀'",
          "'\uD83D'",
          "1e1",
          "1.",
          ".5",
          "0x1",
          "1 + email",
          "'a' 'b'",
          "'1'",
          "1",
          "'");

  @ParameterizedTest
  @EnumSource(Engine.class)
  @SuppressWarnings(
      "ReferenceEquality") // Sharing the list of columns shows that the cache was hit.
  void cachedAndFreshVerdictsAgree(Engine engine) throws SQLException {
    Catalog catalog;
    try (TestDatabase database = World.FIRST.create(engine);
        Connection connection = database.connect()) {
      catalog = Catalogs.read(connection, Set.of());
    }
    SqlGuard guard = SqlGuard.of(engine.dialect(), catalog, World.LOOKUP_POLICY);
    Dice dice = new Dice(engine, Long.getLong("sqlveil.seed", 1));
    List<Supplier<String>> generators =
        List.of(
            new QueryGenerator(dice)::next,
            new ShapeGenerator(dice)::next,
            new TextGenerator(dice)::next);
    int hits = 0;
    for (int i = 0; i < QUERIES; i++) {
      String sql = dice.pick(generators).get();
      for (int variant = 0; variant < VARIANTS; variant++) {
        Verdict first = guard.check(sql);
        String other = withOtherConstants(sql, dice);
        Verdict cached = guard.check(other);
        // A script is always judged afresh.
        var fresh = guard.checkScript(other);
        if (fresh.size() == 1) {
          assertThat(describe(cached)).as(other).isEqualTo(describe(fresh.get(0).verdict()));
        } else {
          assertThat(cached.allowed()).as(other).isFalse();
        }
        hits +=
            cached.allowed() && !other.equals(sql) && cached.columns() == first.columns() ? 1 : 0;
      }
    }
    assertThat(hits).isGreaterThan(QUERIES / 20);
  }

  private static String withOtherConstants(String sql, Dice dice) {
    return CONSTANT
        .matcher(sql)
        .replaceAll(
            found -> {
              List<String> others =
                  dice.chance(15) ? ODD : found.group().startsWith("'") ? STRINGS : NUMBERS;
              return Matcher.quoteReplacement(dice.chance(30) ? dice.pick(others) : found.group());
            });
  }

  private static List<Object> describe(Verdict verdict) {
    if (!verdict.allowed()) {
      return List.of();
    }
    CheckedQuery query = verdict.query().orElseThrow();
    return List.of(
        query.sql(),
        query.columns(),
        query.relations(),
        query.functions(),
        query.maskedColumns(),
        query.readsMaskedRelation(),
        query.withholdsErrors(),
        query.parameterOrder(),
        query.checkParameters(Collections.nCopies(query.parameterCount(), 1)),
        query.checkParameters(List.of()),
        query.locate(query.sql().length()));
  }
}
