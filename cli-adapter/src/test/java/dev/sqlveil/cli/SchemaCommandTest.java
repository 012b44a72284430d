package dev.sqlveil.cli;

import static dev.sqlveil.cli.Run.sqlveil;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SchemaCommandTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(Engine.class)
  void aDatabaseDiffersFromItsSnapshotOnlyAfterAChange(Engine engine) {
    Path snapshot = folder.resolve("schema.json");
    try (TestDatabase shop = TestDatabase.shop(engine)) {
      shop.execute(
          "CREATE TABLE hooks (target varchar(99) DEFAULT 'https://bot:canary@example.com/')");
      assertThat(sqlveil("schema", "snapshot", "--url", shop.url(), "-o", snapshot))
          .isEqualTo(new Run(0, "", ""));
      assertThat(snapshot).content().contains("hooks").doesNotContain("canary");
      assertThat(sqlveil("schema", "diff", snapshot, shop.url())).isEqualTo(new Run(0, "", ""));

      shop.execute("ALTER TABLE hooks ADD COLUMN retries integer");
      Run diff = sqlveil("schema", "diff", snapshot, "--url", shop.url(), "--format=json");

      assertThat(diff.status()).isEqualTo(1);
      assertThat(diff.jsonLines()).hasSize(1);
      assertThat(diff.json().get("name").asText()).endsWith("hooks.retries");
    }
  }

  @Test
  void searchesADatabaseOrASnapshotUnderThePolicy() throws IOException {
    Path snapshot = folder.resolve("schema.json");
    Path policy = Files.writeString(folder.resolve("policy.yaml"), "deny_tables: [payroll]");
    sqlveil("schema", "snapshot", "--demo", "-o", snapshot);

    Run live = sqlveil("schema", "search", "--demo", "ticket", "subject", "salary");

    assertThat(live.out()).startsWith("tickets\n  id ").doesNotContain("payroll");
    assertThat(
            sqlveil(
                    "schema",
                    "search",
                    "--schema",
                    snapshot,
                    "--policy",
                    policy,
                    "ticket subject salary")
                .out())
        .startsWith("tickets\n  id ")
        .doesNotContain("payroll");
  }

  @Test
  void aFileThatIsNoSnapshotIsNamed() throws IOException {
    Path file = Files.writeString(folder.resolve("other.json"), "{");
    Run run = sqlveil("schema", "diff", file, file);

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("other.json: not a schema snapshot");
  }
}
