package dev.sqlveil.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DoctorCommandTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB", "SQLITE"})
  void reportsMasksRulesAndProposalsButNoValue(Engine engine) throws IOException {
    try (TestDatabase shop = TestDatabase.shop(engine)) {
      shop.execute("CREATE TABLE imports (id INTEGER, field3 VARCHAR(99), colour VARCHAR(9))");
      shop.execute(
          "INSERT INTO imports VALUES (1, 'canary@example.com', 'teal'), (2, NULL, 'red')");

      Run run = doctor(shop, "deny_tables: [payroll]\nmask: [orders.id, customers.emial]");

      assertThat(run.status()).as(run.err()).isEqualTo(1);
      assertThat(run.out())
          .containsPattern("masked +\\S+customers.email .*contact details")
          .containsPattern("orders.id +the policy lists orders.id under mask")
          .containsPattern("FINDING +mask lists customers.emial")
          .containsPattern("note +\\S+payroll_summary +is hidden")
          .contains("in 1 of 1 values", "    - imports.field3\n")
          .doesNotContain("imports.colour");
      assertThat(run.out().contains("is a superuser")).isEqualTo(!engine.embedded());
      assertThat(run.toString()).doesNotContain("canary", "teal", shop.password());
      assertThat(doctor(shop, "unmask: [imports.field3]").out()).doesNotContain("field3");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
  void tellsAReaderFromALoginThatCouldWrite(Engine engine) throws IOException {
    try (TestDatabase shop = TestDatabase.create(engine)) {
      shop.execute(
          "CREATE TABLE notes (id INTEGER, stars INTEGER); CREATE TABLE hidden (id INTEGER)");
      if (engine == Engine.POSTGRESQL) {
        shop.execute("REVOKE CREATE ON SCHEMA public FROM PUBLIC");
      }
      TestDatabase reader = shop.asReader();
      assertThat(doctor(reader, "").out()).contains("TLS is", "no right to write", "No findings.");
      assertThat(doctor(reader, "deny_tables: [hidden]").out()).containsPattern("FINDING.*hidden");

      shop.execute("GRANT UPDATE (stars) ON notes TO " + reader.user());
      Run run = doctor(reader, "");
      assertThat(run.status()).isEqualTo(1);
      assertThat(run.out()).contains("not a superuser").containsPattern("could write: .*notes");
    }
  }

  @Test
  void aRemoteServerWithoutTlsIsAFinding() {
    try (TestDatabase shop = TestDatabase.create(Engine.MARIADB)) {
      // A list of hosts is never taken for this machine.
      String url = shop.url().replaceFirst("@([^/]+)/", "@$1,$1/") + "?ssl-mode=DISABLED";

      assertThat(Run.sqlveil("doctor", "--url", url).out()).containsPattern("FINDING +TLS is off");
    }
  }

  @Test
  void showsProgressAndViewsThatCannotBeAnalysed() throws IOException {
    try (TestDatabase large = TestDatabase.create(Engine.SQLITE)) {
      large.execute(
          IntStream.range(0, 100)
              .mapToObj("CREATE TABLE t%s (note TEXT);"::formatted)
              .collect(
                  joining("", "BEGIN;", "CREATE VIEW broken AS SELECT gone FROM t1; COMMIT;")));
      Run run = doctor(large, "");

      assertThat(run.err()).contains("sampled 20 of 100 tables", "sampled 100 of 100 tables");
      assertThat(run.out()).containsPattern("FINDING +main.broken +cannot be analysed");
    }
  }

  @Test
  void aSnapshotFailsTheBuildWhenARuleMatchesNothing() throws IOException {
    Path snapshot = folder.resolve("schema.json");
    Run.sqlveil("schema", "snapshot", "--demo", "-o", snapshot);
    Path config =
        Files.writeString(
            folder.resolve("config.yaml"),
            "connections: {a: {url: '${env:ABSENT}', policy: policy.yaml}}\nexpose: a");

    Path policy = policy("deny_tables: [payroll]");
    assertThat(Run.sqlveil("doctor", "--schema", snapshot, "--policy", policy).status()).isZero();

    policy("deny_tables: [salaries]\nmask: [customers.gone]");
    Run run = Run.sqlveil("doctor", "--schema", snapshot, "--config", config, "--format=json");
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.json().get("findings").asInt()).isEqualTo(2);
  }

  private Path policy(String yaml) throws IOException {
    return Files.writeString(folder.resolve("policy.yaml"), yaml);
  }

  private Run doctor(TestDatabase database, String policy) throws IOException {
    return Run.sqlveil("doctor", "--url", database.url(), "--policy", policy(policy));
  }
}
