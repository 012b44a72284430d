package dev.sqlveil.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlveil.guard.Policy;
import dev.sqlveil.testing.Engine;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Puts generated SQL before the {@link Oracles}. System properties: {@code sqlveil.queries} (how
 * many on each engine), {@code sqlveil.seed}, {@code sqlveil.engines}, {@code sqlveil.grown} (the
 * percentage that is grown from the grammar rather than filled into a shape) and {@code
 * sqlveil.shrink} (how many faults of each kind to shorten).
 */
@ParameterizedClass
@MethodSource("engines")
class GeneratedQueriesTest {
  private static final long SEED = Long.getLong("sqlveil.seed", 1);
  private static final int QUERIES = Integer.getInteger("sqlveil.queries", 1_000);
  private static final int SHRUNK = Integer.getInteger("sqlveil.shrink", 3);
  private static final int GROWN_PERCENT = Integer.getInteger("sqlveil.grown", 50);

  @Parameter Engine engine;

  static List<Engine> engines() {
    String wanted = System.getProperty("sqlveil.engines", "postgresql,mysql,mariadb,sqlite,duckdb");
    return List.of(Engine.values()).stream()
        .filter(each -> wanted.contains(each.dialect().id()))
        .toList();
  }

  @Test
  void queries() throws SQLException {
    run("queries", World.POLICY, QUERIES * 3 / 4, mixed(SEED));
  }

  @Test
  void queriesWithLookupAndTokens() throws SQLException {
    run("queries with lookup", World.LOOKUP_POLICY, QUERIES / 4, mixed(-SEED));
  }

  @Test
  void quotesEscapesAndComments() throws SQLException {
    run("texts", World.POLICY, QUERIES / 4, new TextGenerator(new Dice(engine, SEED))::next);
  }

  @Test
  void earlierFindings() throws SQLException {
    Tally tally = new Tally("findings on " + engine);
    for (Policy policy : List.of(World.POLICY, World.LOOKUP_POLICY)) {
      try (Oracles oracles = new Oracles(engine, policy)) {
        for (String line : Resources.lines("findings.txt")) {
          for (String sql : Dice.forEngine(engine, line.replace("<LF>", "\n")).stream().toList()) {
            Outcome outcome = oracles.judge(sql);
            tally.count(outcome.kind());
            if (outcome.isFault()) {
              tally.fault(outcome.kind() + ": " + sql, outcome.evidence());
            }
          }
        }
      }
    }
    tally.report();
  }

  private Supplier<String> mixed(long seed) {
    Dice dice = new Dice(engine, seed);
    QueryGenerator grown = new QueryGenerator(dice);
    ShapeGenerator shaped = new ShapeGenerator(dice);
    return () -> dice.chance(GROWN_PERCENT) ? grown.next() : shaped.next();
  }

  private void run(String title, Policy policy, int count, Supplier<String> generator)
      throws SQLException {
    Tally tally = new Tally("%s %s on %s, seed %s".formatted(count, title, engine, SEED));
    Map<String, List<String>> faults = new TreeMap<>();
    try (Oracles oracles = new Oracles(engine, policy)) {
      for (int i = 0; i < count; i++) {
        String sql = generator.get();
        Outcome outcome = oracles.judge(sql);
        tally.count(outcome.kind());
        if (outcome.isFault()) {
          faults.computeIfAbsent(outcome.kind(), kind -> new ArrayList<>()).add(sql);
        }
      }
      for (String kind : faults.keySet()) {
        List<String> texts = faults.get(kind);
        texts.sort(Comparator.comparingInt(String::length));
        for (int i = 0; i < texts.size(); i++) {
          String sql = i < SHRUNK ? Shrinker.shrink(texts.get(i), kind, oracles) : texts.get(i);
          tally.fault(kind + ": " + sql, oracles.judge(sql).evidence());
        }
      }
    }
    tally.report();
    assertThat(tally.of("ran") + tally.of("ran with masks"))
        .as("a guard that refuses everything proves nothing")
        .isGreaterThanOrEqualTo(count / 4);
  }
}
