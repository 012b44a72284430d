package dev.sqlveil.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlveil.guard.Policy;
import dev.sqlveil.guard.SourceColumn;
import dev.sqlveil.guard.SqlGuard;
import dev.sqlveil.guard.Verdict;
import dev.sqlveil.guard.Violation;
import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.snapshot.Snapshots;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Checks an application's SQL with no database, against a file from {@code schema snapshot}. */
class SqlFilesTest {
  private static final Path DB = Path.of("src/test/resources/db");

  private final SqlGuard guard;

  SqlFilesTest() throws IOException {
    Catalog catalog = Snapshots.read(DB.resolve("schema.json"));
    guard = SqlGuard.of(catalog.dialect(), catalog, Policy.read(DB.resolve("policy.yaml")));
  }

  static List<Path> queries() throws IOException {
    try (Stream<Path> files = Files.list(DB.resolve("queries"))) {
      return files.sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("queries")
  void isAllowed(Path file) throws IOException {
    assertThat(guard.checkScript(Files.readString(file)))
        .isNotEmpty()
        .flatMap(statement -> statement.verdict().violations())
        .isEmpty();
  }

  @Test
  void aVerdictSaysWhatIsReadOrWhyNot() {
    Verdict allowed = guard.check("SELECT lower(email) AS contact FROM customers");
    assertThat(allowed.tables()).map(QualifiedName::name).containsExactly("customers");
    assertThat(allowed.columns().get(0).sources()).map(SourceColumn::column).containsOnly("email");

    Verdict refused = guard.check("SELECT id FROM customers ORDER BY email");
    assertThat(refused.violations()).map(Violation::code).containsExactly("masked_column_use");
  }
}
