package dev.sqlveil.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlveil.schema.Catalogs;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import org.junit.jupiter.api.Test;

class AutoMaskTest {
  @Test
  void masksNamesButNotTheTextKeysOfPeople() throws SQLException {
    try (TestDatabase database = TestDatabase.shop(Engine.SQLITE)) {
      database.execute(
          """
          CREATE TABLE logins (id TEXT PRIMARY KEY, name TEXT, email TEXT);
          CREATE TABLE pages (created_by TEXT REFERENCES logins (id), edited_by TEXT);
          """);
      try (Connection connection = database.connect()) {
        SqlGuard guard =
            SqlGuard.of(database.dialect(), Catalogs.read(connection, Set.of()), Policy.defaults());

        Verdict verdict =
            guard.check(
                "SELECT id, created_by, name, edited_by FROM pages JOIN logins ON id = created_by");

        assertThat(verdict.columns())
            .extracting(OutputColumn::masked)
            .containsExactly(false, false, true, true);
      }
    }
  }
}
