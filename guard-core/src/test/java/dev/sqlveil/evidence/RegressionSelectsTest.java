package dev.sqlveil.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sqlveil.guard.SqlGuard;
import dev.sqlveil.guard.Violation;
import dev.sqlveil.schema.Dialect;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The SELECTs of PostgreSQL's own regression tests, judged on syntax alone. */
class RegressionSelectsTest {
  private static final Set<String> SYNTAX = Set.of("syntax_error", "unsupported_syntax");

  @Test
  void nearlyAllPassOnSyntax() throws IOException {
    List<JsonNode> selects = Resources.jsonLines(Corpus.text("postgres-regress/selects.jsonl"));
    SqlGuard guard = SqlGuard.of(Dialect.POSTGRESQL);
    Tally tally = new Tally("PostgreSQL's regression SELECTs");
    for (JsonNode select : selects) {
      String sql = select.get("sql").asText();
      List<Violation> violations = guard.check(sql).violations();
      String code =
          violations.stream()
              .map(Violation::code)
              .filter(SYNTAX::contains)
              .findFirst()
              .orElse(violations.isEmpty() ? "allowed" : violations.get(0).code());
      tally.count(code);
      if (code.equals("internal_error")) {
        tally.fault(sql, code);
      }
      if (SYNTAX.contains(code)) {
        System.out.println(violations.get(0).message() + " " + sql.replaceAll("\\s+", " "));
      }
    }
    tally.report();
    assertThat(SYNTAX.stream().mapToInt(tally::of).sum()).isLessThanOrEqualTo(selects.size() / 50);
  }
}
