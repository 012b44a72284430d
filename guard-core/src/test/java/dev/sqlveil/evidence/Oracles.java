package dev.sqlveil.evidence;

import dev.sqlveil.guard.CheckedQuery;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.guard.SqlGuard;
import dev.sqlveil.guard.Verdict;
import dev.sqlveil.guard.Violation;
import dev.sqlveil.schema.Catalog;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;

/** Lets an engine judge the guard's handling of any text, over the {@link World}s. */
final class Oracles implements AutoCloseable {
  private static final Pattern NO_RIGHT =
      Pattern.compile(
          "(permission denied|command denied|no such table|Table with name).*(salaries|pay)");

  private final Engine engine;
  private final Policy policy;
  private final TwoWorlds worlds;
  private final SqlGuard guard;
  private final Catalog catalog;
  private final TestDatabase restricted;
  private final KnownGaps gaps;
  private final Map<String, SqlGuard> guardsByHint = new HashMap<>();
  private Connection direct;

  Oracles(Engine engine, Policy policy) throws SQLException {
    this.engine = engine;
    this.policy = policy;
    gaps = new KnownGaps(engine);
    worlds = new TwoWorlds(engine, policy);
    restricted = World.withoutDeniedTable(worlds.firstDatabase());
    direct = Guarded.connect(restricted);
    guard = worlds.firstDoor().guard();
    catalog = worlds.firstDoor().catalog();
  }

  /** Some queries crash MariaDB. If a supervisor starts it again, the run goes on. */
  Outcome judge(String text) throws SQLException {
    Outcome outcome = judgeOnce(text);
    if (engine != Engine.MARIADB || direct.isValid(10)) {
      return outcome;
    }
    for (int tries = 0; tries < 100; tries++) {
      try {
        direct = Guarded.connect(restricted);
        System.out.println("engine crashed: " + text);
        return Outcome.fine("engine crashed");
      } catch (SQLException stillDown) {
        LockSupport.parkNanos(100_000_000);
      }
    }
    throw new SQLException("The server went away during: " + text);
  }

  private Outcome judgeOnce(String text) throws SQLException {
    Parameterised query = Parameterised.of(text);
    String sql = query.forCaller(engine);
    Verdict verdict = guard.check(sql);
    if (!verdict.allowed()) {
      return gaps.excuse(judgeRefusal(query, verdict.violations()), text);
    }
    TwoWorlds.Comparison rows =
        worlds.compare(
            door -> Answer.of(() -> door.select(sql, query.values())), policy.lookup().isEmpty());
    Optional<Outcome> leak = rows.fault().filter(fault -> !showsOrderOfLookupGroups(fault, sql));
    if (leak.isEmpty() && sql.length() % 4 == 0) { // a sample that shrinking can reproduce
      leak =
          worlds.compare(door -> Answer.of(() -> door.explain(sql, query.values())), true).fault();
    }
    if (leak.isPresent()) {
      return leak.get();
    }
    return gaps.excuse(compareDirect(query, verdict.query().orElseThrow(), rows.answer()), text);
  }

  /** That order is outside the promise, and a LIMIT turns it into a choice of rows. */
  private boolean showsOrderOfLookupGroups(Outcome fault, String sql) {
    return !policy.lookup().isEmpty()
        && fault.kind().equals("worlds differ")
        && sql.matches("(?s).*(GROUP BY|DISTINCT).*LIMIT \\d+");
  }

  private Outcome judgeRefusal(Parameterised query, List<Violation> violations) {
    Violation first = violations.get(0);
    if (first.code().equals("internal_error")) {
      return new Outcome(first.code(), first.message());
    }
    if (first.code().equals("multiple_statements")) { // of which a driver would run several
      return Outcome.fine("refused: " + first.code());
    }
    try {
      DirectAnswer.of(direct, Parameterised.of("EXPLAIN " + query.sql()));
    } catch (SQLException agreed) {
      return Outcome.fine("refused by both");
    }
    if (first.code().equals("masked_column_use")) {
      return followHints(query.forCaller(engine), violations);
    }
    return new Outcome("needless " + first.code(), first.message());
  }

  private Outcome followHints(String sql, List<Violation> violations) {
    Violation first = violations.get(0);
    SqlGuard wider =
        guardsByHint.computeIfAbsent(
            first.hint(),
            hint -> SqlGuard.of(engine.dialect(), catalog, Hints.widened(policy, first)));
    if (!wider.check(sql).allowed()) {
      return new Outcome(
          "policy line fails", first.hint() + "\n    " + wider.check(sql).violations());
    }
    return Hints.rewritten(sql, first)
        .filter(rewritten -> !Hints.helps(guard, rewritten, violations))
        .map(rewritten -> new Outcome("rewrite fails", rewritten))
        .orElse(Outcome.fine("refused: " + first.code()));
  }

  /** The direct run has no right on the denied table, so it is the test of grants as well. */
  private Outcome compareDirect(Parameterised query, CheckedQuery checked, Answer answer)
      throws SQLException {
    if (answer.code().equals("timeout") || (answer.ran() && answer.result().truncated())) {
      return Outcome.fine("too large");
    }
    String sent = "\n    sent: " + checked.sql();
    boolean blinded = checked.sql().contains("CASE WHEN 1=0");
    DirectAnswer expected;
    try {
      expected = DirectAnswer.of(direct, query);
    } catch (SQLException error) {
      if (answer.ran() && NO_RIGHT.matcher(error.getMessage()).find() && !runs(checked, query)) {
        return new Outcome("needs a denied table", error.getMessage());
      }
      // Blinding rightly hides an error that a masked value would raise.
      return answer.ran() && !blinded
          ? new Outcome("runs only when guarded", error.getMessage() + sent)
          : Outcome.fine("engine error");
    }
    if (answer.refused()) { // for the type of a parameter
      return Outcome.fine("refused: " + answer.code());
    }
    if (engine == Engine.MARIADB && answer.code().equals("connection_failed")) {
      return Outcome.fine("pooled connection lost in a crash");
    }
    if (!answer.ran()) {
      return new Outcome("runs only directly", answer.json() + sent);
    }
    // A mask can also take an index away on SQLite, and give a window a key on MariaDB.
    boolean replans =
        engine == Engine.SQLITE || (engine == Engine.MARIADB && checked.sql().contains(" OVER"));
    // The cap on rows changes how MySQL removes duplicates and sorts ties.
    boolean capReplans =
        engine == Engine.MYSQL && checked.sql().matches("(?s).*(DISTINCT|ROLLUP).*");
    boolean samePlan = !blinded && !capReplans && !(replans && checked.readsMaskedRelation());
    return expected
        .differenceFrom(answer.result(), samePlan)
        .map(difference -> new Outcome("wrong answer", difference + sent))
        .orElse(Outcome.fine(answer.maskedColumns().isEmpty() ? "ran" : "ran with masks"));
  }

  /** The text that was sent counts: in the caller's, an engine may take a CTE for the table. */
  private boolean runs(CheckedQuery checked, Parameterised query) {
    List<Object> values = checked.parameterOrder().stream().map(query.values()::get).toList();
    try {
      DirectAnswer.of(direct, new Parameterised(checked.sql(), values));
      return true;
    } catch (SQLException refused) {
      return false;
    }
  }

  @Override
  public void close() throws SQLException {
    direct.close();
    restricted.close();
    worlds.close();
  }
}
