package dev.sqlveil.cli;

import static dev.sqlveil.cli.Run.sqlveil;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryCommandTest {
  @TempDir static Path folder;

  @BeforeAll
  static void makeTwoCalls() {
    sqlveil("query", "--demo", audit(), "SELECT email FROM customers WHERE country = 'canary'");
    sqlveil("query", "--demo", audit(), "DELETE FROM canary");
  }

  @Test
  void showsWhatWasTouchedButNoSql() {
    assertThat(sqlveil("history", audit()).out()).contains("cli", "customers", "(2 calls)");
    assertThat(folder.resolve("audit.jsonl"))
        .content()
        .contains("customers.email")
        .doesNotContain("canary");
  }

  @Test
  void filters() {
    assertThat(refusals("--refused")).containsExactly(true);
    assertThat(refusals("--limit=1")).containsExactly(true);
    assertThat(refusals("--mcp")).isEmpty();
    assertThat(refusals("--since=1h")).containsExactly(false, true);
    assertThat(refusals("--since=2001-02-03T04:05+01:00")).hasSize(2);
    assertThat(refusals("--since=2999-01-01")).isEmpty();
  }

  @Test
  void isEmptyBeforeTheFirstCall() {
    assertThat(sqlveil("history", "--format=json", "--audit", folder.resolve("new/none.jsonl")))
        .isEqualTo(new Run(0, "", ""));
  }

  private static List<Boolean> refusals(String filter) {
    Run run = sqlveil("history", audit(), "--format=json", filter);
    assertThat(run.status()).isZero();
    return run.jsonLines().stream()
        .map(line -> !line.get("outcome").asText().equals("ok"))
        .toList();
  }

  private static String audit() {
    return "--audit=" + folder.resolve("audit.jsonl");
  }
}
