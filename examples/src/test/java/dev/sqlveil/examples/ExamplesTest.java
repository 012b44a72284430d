package dev.sqlveil.examples;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.sqlveil.guard.Violation;
import dev.sqlveil.schema.Catalogs;
import dev.sqlveil.schema.snapshot.Snapshots;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExamplesTest {
  @Test
  void theModelReadsMaskedRowsAndTheApplicationStillWrites() throws Exception {
    try (TestDatabase shop = TestDatabase.shop(Engine.SQLITE);
        HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(shop.jdbcUrl());
      pool.setMaximumPoolSize(1);
      GuardedPool assistant = new GuardedPool(pool);

      assertThat(assistant.answer("SELECT id, ssn FROM customers WHERE id = ?", List.of(1)))
          .contains("[[1,\"<redacted>\"]]");
      assertThat(assistant.answer("DELETE FROM payroll", List.of())).contains("\"error\"");
      try (Connection connection = pool.getConnection();
          Statement statement = connection.createStatement()) {
        assertThat(statement.executeUpdate("DELETE FROM payroll")).isPositive();
      }
    }
  }

  @Test
  void aSnapshotIsEnoughToCheckSql(@TempDir Path folder) throws Exception {
    Path snapshot = folder.resolve("schema.json");
    try (TestDatabase shop = TestDatabase.shop(Engine.SQLITE);
        Connection connection = shop.connect()) {
      Files.writeString(snapshot, Snapshots.toJson(Catalogs.read(connection, Set.of())));
    }
    SnapshotCheck check = new SnapshotCheck(snapshot);

    assertThat(check.violations("SELECT id, email FROM customers")).isEmpty();
    assertThat(check.violations("SELECT id FROM customers ORDER BY email"))
        .extracting(Violation::code)
        .containsExactly("masked_column_use");
  }
}
