package dev.sqlveil.cli;

import static dev.sqlveil.cli.Run.sqlveil;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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
  void linesThatEndInCrAloneAreCheckedOrNamedAsTheCause() {
    String script = "SELECT 1; -- then\rDROP TABLE t;\r";

    assertThat(Run.withInput(script, "check", "--dialect=postgresql").status()).isEqualTo(1);
    Run sqlite = Run.withInput(script, "check", "--dialect=sqlite");
    assertThat(sqlite.status()).isEqualTo(2);
    assertThat(sqlite.err()).contains("CR alone");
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

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          postgresql | SELECT $q$;$q$, E'\\';' /* ; /* ; */ ; */; SELECT 2
          mysql      | SELECT '\\';', `;` FROM t; SELECT 2 # ; DROP TABLE t
          sqlite     | SELECT '\\', [;] FROM t; SELECT 2 -- ; DROP TABLE t
          """)
  void splitsAsTheDialectDoes(String dialect, String script) {
    assertThat(Run.withInput(script, "check", "--dialect", dialect))
        .isEqualTo(new Run(0, "2 statements checked, 0 refused\n", ""));
  }

  @ParameterizedTest
  @ValueSource(strings = {"?", "$1", ":id"})
  void aPlaceholderIsAValueAndNoWayAroundAMask(String placeholder) {
    String script =
        "SELECT id FROM orders WHERE id=%s LIMIT %1$s; SELECT id FROM customers WHERE email = %1$s"
            .formatted(placeholder);

    assertThat(Run.withInput(script, "check", "--demo", "--format=json").jsonLines())
        .extracting(line -> line.at("/violations/0/code").asText())
        .containsExactly("", "masked_column_use");
  }

  @Test
  void eachCaretOnALineStandsUnderItsOwnPlace() {
    Run run = Run.withInput("SELECT '日😀',\tnope; SELECT other", "check", "--demo");

    assertThat(run.out())
        .contains("<stdin>:1:14: ", "<stdin>:1:27: ")
        .contains("\n" + " ".repeat(20) + "^\n", "\n" + " ".repeat(33) + "^\n");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aFileIsCheckedOnceHoweverItIsReached() throws IOException {
    Files.writeString(folder.resolve("a.sql"), "SELECT 1");
    Files.createSymbolicLink(folder.resolve("loop"), folder);

    assertThat(sqlveil("check", folder, folder.resolve("./a.sql")))
        .isEqualTo(new Run(0, "1 statement checked, 0 refused\n", ""));
  }

  @Test
  void sarifPointsAtEachViolation() throws IOException {
    Path file = Files.writeString(folder.resolve("my #1 report.sql"), SCRIPT + "SELECT \"{0}\";");
    Path relative = Path.of("").toAbsolutePath().relativize(file);
    Run run = sqlveil("check", "--demo", "--format=sarif", relative);
    JsonNode results = validSarif(run).get("results");
    JsonNode place = results.at("/0/locations/0/physicalLocation");

    assertThat(run.status()).isEqualTo(1);
    assertThat(results.findValuesAsText("ruleId")).containsOnly("unknown_column").hasSize(2);
    assertThat(URI.create(place.at("/artifactLocation/uri").asText()).getPath())
        .isEqualTo(relative.toString().replace(File.separatorChar, '/'));
    assertThat(place.get("region")).hasToString("{\"startLine\":4,\"startColumn\":19}");
    assertThat(results.at("/1/message/text").asText()).contains("{{0}}");
  }

  @Test
  void sarifIsValidWithNoFindingsWithStandardInputAndWithAnUnreadableFile() {
    assertThat(validSarif(Run.withInput("SELECT 1", "check", "--format=sarif")).get("results"))
        .isEmpty();
    Run run = Run.withInput("DROP TABLE t", "check", "--format=sarif", "-", folder.resolve("no"));
    JsonNode log = validSarif(run);

    assertThat(run.status()).isEqualTo(2);
    assertThat(log.at("/tool/driver/rules/0/id").asText()).isEqualTo("not_a_query");
    assertThat(log.at("/invocations/0/executionSuccessful")).hasToString("false");
    assertThat(log.at("/invocations/0/toolExecutionNotifications")).hasSize(1);
  }

  private static JsonNode validSarif(Run run) {
    Schema schema =
        SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
            .getSchema(
                CheckCommandTest.class.getResourceAsStream("/schema/sarif-schema-2.1.0.json"));
    assertThat(schema.validate(Run.parse("{\"runs\":[]}"))).isNotEmpty();
    assertThat(schema.validate(run.json())).isEmpty();
    return run.json().at("/runs/0");
  }
}
