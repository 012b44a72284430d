package dev.sqlveil.cli.files;

import static dev.sqlveil.cli.files.Folder.failure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sqlveil.database.GuardedDatabase;
import dev.sqlveil.database.Orientation;
import dev.sqlveil.database.SqlveilException;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.schema.Catalogs;
import dev.sqlveil.schema.Fingerprint;
import dev.sqlveil.schema.QualifiedName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What can be reached through files, and what happens when they change. */
class FileDatabaseTest {
  private static final String PEOPLE = "id,ssn,city\n1,canary,Oslo\n";

  @TempDir Path root;
  @AutoClose Folder folder;

  @BeforeEach
  void createFolder() throws IOException {
    folder = new Folder(root.resolve("exports")).write("people.csv", PEOPLE);
  }

  @Test
  void newChangedAndRemovedFilesArePickedUp() throws IOException, SQLException {
    GuardedDatabase files = folder.open();
    assertThat(files.select("SELECT city FROM people").rows()).containsExactly(List.of("Oslo"));

    folder.write("people.csv", "city,id,ssn\nBern,1,canary\n").copy("n.parquet", "SELECT 1 AS n");
    assertThat(files.select("SELECT city FROM people").rows()).containsExactly(List.of("Bern"));
    assertThat(files.select("FROM n").rows()).containsExactly(List.of(1L));

    folder.copy("n.parquet", "SELECT 2 AS n");
    Files.delete(folder.path.resolve("people.csv"));
    assertThat(files.select("FROM n").rows()).containsExactly(List.of(2L));
    assertThat(failure(files, "FROM people").code()).isEqualTo("unknown_table");
  }

  @Test
  void aFileThatChangesUnderAQueryVoidsItsAnswer() throws IOException, SQLException {
    Path people = folder.path.resolve("people.csv");
    try (Connection connection = folder.pool("", Policy.defaults()).getConnection()) {
      Fingerprint fingerprint =
          Catalogs.watch(connection, Set.of())
              .fingerprint(Set.of(new QualifiedName("main", "people")), Set.of());
      folder.write("other.csv", PEOPLE);
      assertThat(fingerprint.holds(connection)).isTrue();

      FileTime modified = Files.getLastModifiedTime(people);
      folder.write("people.csv", "id,city,ssn\n1,Oslo,canary\n");
      Files.setLastModifiedTime(people, modified);
      assertThat(fingerprint.holds(connection)).isFalse();
    }
  }

  @Test
  void noReplyDependsOnMaskedValuesNorOnTheTypesThatTheySuggest() throws IOException {
    List<List<String>> worlds = new ArrayList<>();
    for (List<String> values :
        List.of(List.of("123", "01/31/1990"), List.of("x".repeat(5000), "31/01/1990"))) {
      folder
          .write(
              "people.csv",
              "id,ssn,birth_date,joined\n1,%s,%s,01/02/2024\n".formatted(values.toArray()))
          .write(
              "kin.jsonl",
              "{\"id\": 1, \"phone\": %1$s, \"next\": {\"ssn\": %1$s}}\n"
                  .formatted(values.get(0).equals("123") ? "123" : "\"" + values.get(0) + "\""));
      GuardedDatabase files = folder.open();
      String join = "FROM people JOIN kin USING (id) ORDER BY id";
      worlds.add(
          List.of(
              files.select(join).json(),
              files.explain(join).json(),
              files.select("SELECT lower(ssn), lower(next.ssn) " + join).json(),
              files.describe(List.of("people", "kin"), true).json(),
              files.orient().json()));
    }
    assertThat(worlds.get(1)).isEqualTo(worlds.get(0));
    assertThat(worlds.toString()).contains("READ_CSV").doesNotContain(root.toString());
  }

  @Test
  void aDeniedFileIsLikeAMissingOneEvenWhenItCannotBeRead() throws IOException {
    folder.write("payroll.csv", "id,salary\n1,2\n").write("bonus.parquet", "broken");
    GuardedDatabase files =
        folder.open("", Policy.builder().denyTables("payroll", "bonus").build());

    assertThat(files.orient().files()).map(Orientation.DataFile::table).containsExactly("people");
    for (String table : List.of("payroll", "bonus")) {
      assertThat(failure(files, "FROM " + table).json().replace(table, "nothing"))
          .isEqualTo(failure(files, "FROM nothing").json());
    }

    folder.write("payroll.json", "[{\"id\": 1, \"salary\": 2}]");
    assertThat(failure(files, "FROM payroll_json").code()).isEqualTo("policy_error");
  }

  @Test
  void aLinkIsFollowedOnlyInsideTheFolder() throws IOException {
    Path outside = Files.writeString(root.resolve("outside.csv"), "id,canary\n1,2\n");
    Files.createSymbolicLink(folder.path.resolve("out.csv"), outside);
    Files.createSymbolicLink(folder.path.resolve("up"), root);
    Files.createSymbolicLink(folder.path.resolve("round.csv"), Path.of("up/outside.csv"));
    Path link = Files.createSymbolicLink(folder.path.resolve("in.csv"), Path.of("people.csv"));
    GuardedDatabase files = folder.open();

    assertThat(files.select("FROM \"in\"").rowCount()).isOne();
    Files.delete(link);
    Files.createSymbolicLink(link, outside);
    for (String table : List.of("out", "round", "in")) {
      assertThat(failure(files, "FROM \"" + table + "\""))
          .hasMessageContaining("out of the folder");
    }
    assertThat(files.orient().json()).doesNotContain("canary");
  }

  @Test
  void neitherTheGuardNorTheEngineLetsAQueryPastTheTables() throws IOException, SQLException {
    String outside = Duckdb.literal(Files.writeString(root.resolve("o.csv"), PEOPLE).toString());
    String inside = Duckdb.literal(folder.path.resolve("people.csv").toString());
    List<String> lockedOut =
        List.of(
            "FROM read_csv(" + outside + ")",
            "FROM glob(" + Duckdb.literal(root + "/*") + ")",
            "COPY people TO " + Duckdb.literal(folder.path + "/new.csv"),
            "ATTACH " + Duckdb.literal(root + "/new.duckdb"),
            "SET enable_external_access = true",
            "CREATE TABLE t (a INT)");
    List<String> guardedOnly =
        List.of(
            "FROM " + inside,
            "FROM " + inside.replace('\'', '"'),
            "FROM read_text(" + inside + ")",
            "FROM query('FROM people')",
            "FROM duckdb_views",
            "FROM information_schema.views",
            "SELECT current_setting('allowed_paths')",
            "COPY (SELECT 1) TO " + inside,
            "CREATE TEMP MACRO lower(x) AS x");
    GuardedDatabase files = folder.open();

    Stream.concat(lockedOut.stream(), guardedOnly.stream())
        .forEach(sql -> assertThat(failure(files, sql).refused()).as(sql).isTrue());
    try (Connection connection = folder.pool("", Policy.defaults()).getConnection()) {
      for (String sql : lockedOut) {
        try (Statement statement = connection.createStatement()) {
          assertThatThrownBy(() -> statement.execute(sql))
              .hasMessageFindingMatch("Permission|locked|read-only");
        }
      }
    }
    assertThat(folder.path.toFile().list()).containsExactly("people.csv");
    assertThat(folder.path.resolve("people.csv")).hasContent(PEOPLE);
  }

  @Test
  void oneFileOpensNoneOfItsNeighbours() throws IOException {
    folder.write("other.csv", PEOPLE);
    assertThat(folder.open("/people.csv", Policy.defaults()).orient().files())
        .containsExactly(new Orientation.DataFile("people", true, "File people.csv."));
  }

  @Test
  void aDatabaseKeepsItsViewsAndIsReadAgainWhenReplaced() throws IOException, SQLException {
    Path stored = folder.path.resolve("shop.duckdb");
    Path newer = root.resolve("newer.duckdb");
    String script =
        "CREATE TABLE t AS SELECT 'Oslo' AS city, 'canary' AS ssn; CREATE VIEW v AS SELECT %s AS x"
            + " FROM t; CREATE VIEW side AS FROM "
            + Duckdb.literal(folder.path.resolve("people.csv").toString()).replace("%", "%%");
    Folder.run(stored, script.formatted("city"));
    Folder.run(newer, script.formatted("ssn"));
    GuardedDatabase database = folder.open("/shop.duckdb", Policy.defaults());

    assertThat(database.select("FROM v").rows()).containsExactly(List.of("Oslo"));
    assertThat(failure(database, "FROM side").json()).doesNotContain(root.toString());
    Files.move(newer, stored, StandardCopyOption.REPLACE_EXISTING);
    assertThat(database.select("FROM v").rows()).containsExactly(List.of("<redacted>"));
    assertThat(folder.path.toFile().list()).hasSize(2);

    Files.writeString(stored, "canary".repeat(5000));
    assertThatThrownBy(() -> database.select("FROM v"))
        .isInstanceOf(SqlveilException.class)
        .hasMessage("The files cannot be opened. It is no database that DuckDB can open.");
  }

  @Test
  void aQueryPastTheMemoryLimitFailsAlone() {
    GuardedDatabase files = folder.open("?memory_limit=64MB", Policy.defaults());

    assertThat(failure(files, "SELECT count(DISTINCT n) FROM range(100000000) r(n)"))
        .hasMessageContaining("more memory");
    assertThat(files.select("FROM people").rowCount()).isOne();
  }
}
