package dev.sqlveil.cli;

import static dev.sqlveil.cli.Run.sqlveil;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a migration does to a policy. */
class DiffCommandTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(Engine.class)
  void reportsWhatBecameExposedMaskedOrDenied(Engine engine) throws IOException {
    Path policy =
        Files.writeString(
            folder.resolve("policy.yaml"),
            "deny_tables: [\"vault*\"]\nmask: [staff.badge, staff.locker]");
    try (TestDatabase before = TestDatabase.create(engine);
        TestDatabase after = TestDatabase.create(engine)) {
      before.execute(
          """
          CREATE TABLE staff (id int, badge int, email text);
          CREATE TABLE vault (code int);
          CREATE VIEW report AS SELECT badge AS a, id AS b FROM staff;
          CREATE VIEW totals AS SELECT id AS n FROM staff;
          """);
      after.execute(
          """
          CREATE TABLE staff (id int, door int, email text, locker int, phone text);
          CREATE TABLE vault (code int, spare int);
          CREATE VIEW report AS SELECT id AS a, locker AS b FROM staff;
          CREATE VIEW totals AS SELECT code AS n FROM vault;
          """);
      Run run =
          sqlveil("schema", "diff", before.url(), after.url(), "--policy", policy, "--format=json");

      assertThat(run.status()).isEqualTo(1);
      assertThat(exposure(run))
          .containsExactlyInAnyOrder(
              "exposed staff.door absent",
              "masked staff.locker absent",
              "masked staff.phone absent",
              "exposed report.a masked",
              "masked report.b clear",
              "denied totals.n clear");
    }
  }

  @Test
  void aRenameOutOfItsRuleIsSpelledOutForALiveDatabase() throws IOException {
    Path snapshot = folder.resolve("schema.json");
    Path policy = Files.writeString(folder.resolve("policy.yaml"), "mask: [staff.badge]");
    try (TestDatabase database = TestDatabase.create(Engine.SQLITE)) {
      database.execute("CREATE TABLE staff (id int, badge int)");
      sqlveil("schema", "snapshot", "--url", database.url(), "-o", snapshot);
      Object[] diff = {"schema", "diff", snapshot, "--url", database.url(), "--policy", policy};
      assertThat(sqlveil(diff)).isEqualTo(new Run(0, "", ""));

      database.execute("ALTER TABLE staff RENAME COLUMN badge TO door");

      assertThat(sqlveil(diff).out())
          .contains("\n! exposed: column main.staff.door, absent -> clear\n")
          .contains("\n! unmatched rule: mask lists staff.badge, ");
    }
  }

  private static List<String> exposure(Run run) {
    return run.jsonLines().stream()
        .filter(line -> line.has("reason") && line.has("before"))
        .map(
            line ->
                String.join(
                    " ",
                    line.get("change").asText(),
                    line.get("name").asText().replaceFirst("^(public|main)\\.", ""),
                    line.get("before").asText()))
        .toList();
  }
}
