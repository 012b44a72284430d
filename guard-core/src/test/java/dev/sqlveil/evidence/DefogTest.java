package dev.sqlveil.evidence;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.sqlveil.database.GuardedDatabase;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.guard.SqlGuard;
import dev.sqlveil.guard.Violation;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Defog's analytical queries, with masks off and with the default policy's masks. */
class DefogTest {
  private static final Policy MASKING = Guarded.wholeAnswers().build();

  /** The MySQL queries were written for MariaDB. */
  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MARIADB", "SQLITE"})
  void answersEqualThoseOfPlainJdbc(Engine engine) throws IOException, SQLException {
    Map<String, List<String>> queries =
        Resources.jsonLines(Corpus.text("defog/queries." + engine.family() + ".jsonl")).stream()
            .collect(
                groupingBy(
                    line -> line.get("db").asText(),
                    TreeMap::new,
                    mapping(line -> line.get("sql").asText(), toList())));
    Tally tally = new Tally("defog on " + engine);
    for (String name : queries.keySet()) {
      String dump = Corpus.text("defog/" + name + "/" + engine.family() + ".sql");
      try (Guarded guarded = new Guarded(TestDatabase.create(engine).execute(dump));
          Connection connection = Guarded.connect(guarded.database())) {
        GuardedDatabase open = guarded.under(MASKING.toBuilder().autoMask(false).build());
        GuardedDatabase masking = guarded.under(MASKING);
        for (String text : queries.get(name)) {
          // A MySQL query may name its database.
          String sql =
              engine == Engine.MARIADB
                  ? text.replaceAll("\\b" + name + "\\.(?=\\w)", guarded.database().name() + ".")
                  : text;
          DirectAnswer direct = DirectAnswer.of(connection, sql);
          compare(tally, "no masks", sql, Answer.of(() -> open.select(sql)), direct);
          Answer answer = Answer.of(() -> masking.select(sql));
          if (answer.code().equals("masked_column_use")) {
            tally.count("default policy: refused");
            followHints(tally, guarded, masking.guard(), sql, direct);
          } else {
            compare(tally, "default policy", sql, answer, direct);
          }
        }
      }
    }
    tally.report();
  }

  private static void compare(
      Tally tally, String label, String sql, Answer answer, DirectAnswer direct) {
    if (!answer.ran()) {
      tally.fault(sql, label + ": " + answer.json());
      return;
    }
    boolean clear = answer.maskedColumns().isEmpty();
    tally.count(label + (clear ? ": ran" : ": ran with masks"));
    direct
        .differenceFrom(answer.result(), clear)
        .or(() -> direct.renaming(answer.result()))
        .ifPresent(difference -> tally.fault(sql, label + ": " + difference));
  }

  /** Follows the policy line as an owner would, and the rewrite as an agent would. */
  private static void followHints(
      Tally tally, Guarded guarded, SqlGuard guard, String sql, DirectAnswer direct) {
    List<Violation> violations = guard.check(sql).violations();
    GuardedDatabase wider = guarded.under(Hints.widened(MASKING, violations.get(0)));
    compare(tally, "with the policy line", sql, Answer.of(() -> wider.select(sql)), direct);
    for (Violation violation : violations) {
      Hints.rewritten(sql, violation)
          .filter(rewritten -> !Hints.helps(guard, rewritten, violations))
          .ifPresent(rewritten -> tally.fault(rewritten, "a rewrite that does not work"));
    }
  }
}
