package dev.sqlveil.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.Catalogs;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A guard that is reloaded keeps masks and denials on the data, whatever it is now called. */
class SchemaChangeTest {
  private static final String TABLES =
      """
      CREATE TABLE users (id INTEGER PRIMARY KEY, email VARCHAR(50), city_code VARCHAR(50), visits INTEGER);
      CREATE TABLE secret_plans (id INTEGER, plan VARCHAR(50));
      CREATE TABLE secret_notes (id INTEGER, note VARCHAR(50));
      """;

  private static Catalog catalog(TestDatabase database) throws SQLException {
    try (Connection connection = database.connect()) {
      return Catalogs.read(connection, Set.of());
    }
  }

  private static SqlGuard after(Engine engine, String change) throws SQLException {
    try (TestDatabase database = TestDatabase.create(engine).execute(TABLES)) {
      SqlGuard guard =
          SqlGuard.of(
              database.dialect(),
              catalog(database),
              Policy.builder().denyTables("secret_*").build());
      return guard.reloaded(catalog(database.execute(change)));
    }
  }

  private static List<String> masked(SqlGuard guard, String table) {
    return guard.check("SELECT * FROM " + table).columns().stream()
        .filter(OutputColumn::masked)
        .map(OutputColumn::name)
        .toList();
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void aRenamedColumnStaysMasked(Engine engine) throws SQLException {
    assertThat(masked(after(engine, "ALTER TABLE users RENAME COLUMN email TO x;"), "users"))
        .containsExactly("x");
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void aColumnThatMakesWayForANewOneStaysMasked(Engine engine) throws SQLException {
    SqlGuard guard =
        after(
            engine,
            "ALTER TABLE users RENAME COLUMN email TO x; ALTER TABLE users ADD COLUMN email VARCHAR(50);");
    assertThat(masked(guard, "users")).containsExactly("x", "email");
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void swappedNamesUnmaskNothing(Engine engine) throws SQLException {
    SqlGuard guard =
        after(
            engine,
            """
        ALTER TABLE users RENAME COLUMN email TO x;
        ALTER TABLE users RENAME COLUMN city_code TO email;
        ALTER TABLE users RENAME COLUMN x TO city_code;
        """);
    assertThat(masked(guard, "users")).containsExactly("city_code", "email");
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void aRenamedTableStaysDeniedAndOtherChangesMaskNothing(Engine engine) throws SQLException {
    SqlGuard guard =
        after(
            engine,
            """
        ALTER TABLE secret_plans RENAME TO plans;
        ALTER TABLE users ADD COLUMN extra VARCHAR(50);
        CREATE TABLE fresh (id INTEGER);
        """);
    assertThat(guard.check("SELECT * FROM plans").violations())
        .extracting(Violation::code)
        .containsExactly("unknown_table");
    assertThat(guard.check("SELECT * FROM fresh").allowed()).isTrue();
    assertThat(masked(guard, "users")).containsExactly("email");
  }
}
