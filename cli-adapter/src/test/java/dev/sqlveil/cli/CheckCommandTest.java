package dev.sqlveil.cli;

import static dev.sqlveil.cli.Run.sqlveil;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckCommandTest {
  private static final String SCRIPT =
      "SELECT id FROM orders;\n\nSELECT id\nFROM orders WHERE nope = 1;\n";

  @TempDir Path folder;

  @Test
  void showsFileLineColumnCaretAndHint() throws IOException {
    Path file = Files.writeString(folder.resolve("report.sql"), SCRIPT);
    Run run = sqlveil("check", "--demo", file);

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out())
        .startsWith(file + ":4:19: refused [")
        .contains("\n  FROM orders WHERE nope = 1;\n                    ^\n  hint: ")
        .endsWith("2 statements checked, 1 refused\n");
  }

  @Test
  void printsAJsonLineForEachStatement() {
    List<JsonNode> lines = Run.withInput(SCRIPT, "check", "--demo", "--format=json").jsonLines();

    assertThat(lines).hasSize(2);
    assertThat(lines.get(0))
        .hasToString("{\"file\":\"<stdin>\",\"line\":1,\"allowed\":true,\"violations\":[]}");
    assertThat(lines.get(1).get("line").asInt()).isEqualTo(3);
    assertThat(lines.get(1).at("/violations/0/column").asInt()).isEqualTo(19);
  }

  @Test
  void aByteOrderMarkAndCrLfChangeNothing() {
    assertThat(Run.withInput("\ufeff" + SCRIPT.replace("\n", "\r\n"), "check", "--demo"))
        .isEqualTo(Run.withInput(SCRIPT, "check", "--demo"));
  }

  @Test
  void withoutASchemaItJudgesTheStatementButNoNames() {
    assertThat(Run.withInput("SELECT `a` FROM b", "check", "--dialect=mysql").status()).isZero();
    assertThat(Run.withInput("DELETE FROM b", "check", "--dialect=mysql").status()).isEqualTo(1);
  }

  @Test
  void aSnapshotGivesTheSameVerdictsAsItsDatabase() throws IOException {
    Path snapshot =
        Files.writeString(
            folder.resolve("schema.json"), sqlveil("schema", "snapshot", "--demo").out());
    Path policy = Files.writeString(folder.resolve("policy.yaml"), "deny_tables: [payroll]");
    String sql = SCRIPT + "SELECT 1 FROM payroll; SELECT 1 FROM customer_spend WHERE email = '';";

    Run offline = Run.withInput(sql, "check", "--schema", snapshot, "--policy", policy);

    assertThat(offline).isEqualTo(Run.withInput(sql, "check", "--demo"));
    assertThat(offline.out()).endsWith("4 statements checked, 3 refused\n");
  }

  @Test
  void readsTheSqlFilesOfAFolder() throws IOException {
    Files.writeString(Files.createDirectory(folder.resolve("deep")).resolve("B.SQL"), "SELECT 1");
    Files.writeString(folder.resolve("a.sql"), "SELECT 2");
    Files.writeString(folder.resolve("notes.txt"), "DROP TABLE x");

    assertThat(sqlveil("check", folder))
        .isEqualTo(new Run(0, "2 statements checked, 0 refused\n", ""));
  }

  @Test
  void findingNoSqlIsAnError() {
    assertThat(List.of(sqlveil("check", folder), Run.withInput("-- later\n", "check")))
        .allSatisfy(run -> assertThat(run.status()).isEqualTo(2))
        .allSatisfy(run -> assertThat(run.err()).contains("no SQL found"));
  }

  @Test
  void anUnreadableFileFailsTheRunButNotTheOtherFiles() throws IOException {
    Files.writeString(folder.resolve("a.sql"), "SELECT 1", UTF_16);
    Files.writeString(folder.resolve("b.sql"), "SELECT 1");
    Run run = sqlveil("check", folder);

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("a.sql: not UTF-8");
    assertThat(run.out()).isEqualTo("1 statement checked, 0 refused\n");
  }
}
