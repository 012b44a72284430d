package dev.sqlveil.schema;

import static dev.sqlveil.testing.Engine.DUCKDB;
import static dev.sqlveil.testing.Engine.MARIADB;
import static dev.sqlveil.testing.Engine.MYSQL;
import static dev.sqlveil.testing.Engine.POSTGRESQL;
import static dev.sqlveil.testing.Engine.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class FingerprintTest {
  private static final String SCHEMA =
      """
      CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT); CREATE VIEW v AS SELECT id, a FROM t;
      CREATE TABLE other (id INT PRIMARY KEY, a INT, b INT, c INT);
      """;

  private static final String FUNCTION =
      "CREATE FUNCTION f(int) RETURNS bool LANGUAGE sql AS 'SELECT true';";

  private static Stream<Arguments> on(String script, Engine... engines) {
    return Arrays.stream(engines.length == 0 ? Engine.values() : engines)
        .map(engine -> Arguments.of(engine, script));
  }

  static Stream<Arguments> changes() {
    return Stream.of(
            on("ALTER TABLE t ADD COLUMN c INT"),
            on("ALTER TABLE t DROP COLUMN b"),
            on("ALTER TABLE t RENAME COLUMN b TO c"),
            on("DROP VIEW v; CREATE VIEW v AS SELECT id, b AS a FROM t"),
            on("DROP VIEW v"),
            on("ALTER TABLE t RENAME TO old; ALTER TABLE other RENAME TO t"),
            on("DROP VIEW v; DROP TABLE t; CREATE TABLE t (id INT PRIMARY KEY, b INT, a INT)"),
            on("CREATE OR REPLACE VIEW v AS SELECT id, b AS a FROM t", POSTGRESQL, MYSQL, MARIADB),
            on(
                "ALTER TABLE t ADD FOREIGN KEY (b) REFERENCES other (id)",
                POSTGRESQL,
                MYSQL,
                MARIADB),
            on("CREATE MACRO \"+\"(a, b) AS 1", DUCKDB),
            on("CREATE TYPE level AS ENUM ('a')", DUCKDB),
            on("ALTER TABLE t MODIFY b BIGINT", MYSQL, MARIADB),
            on("ALTER TABLE t MODIFY b INT FIRST", MYSQL, MARIADB),
            on("ALTER TABLE t MODIFY b INT INVISIBLE", MYSQL, MARIADB),
            on("ALTER TABLE t PARTITION BY HASH (id) PARTITIONS 2", MYSQL, MARIADB),
            on(
                "ALTER TABLE t RENAME COLUMN b TO c; ALTER TABLE t RENAME COLUMN c TO b",
                POSTGRESQL,
                SQLITE),
            on("ALTER TABLE t RENAME TO u; ALTER TABLE u RENAME TO t", POSTGRESQL, SQLITE),
            on("ALTER SCHEMA public RENAME TO p; ALTER SCHEMA p RENAME TO public", POSTGRESQL),
            on("ALTER TABLE t ALTER b TYPE bigint", POSTGRESQL),
            on("ALTER TABLE t DROP CONSTRAINT t_pkey", POSTGRESQL),
            on("ALTER TABLE other ADD FOREIGN KEY (b) REFERENCES t (id)", POSTGRESQL),
            on("ALTER TABLE other INHERIT t", POSTGRESQL),
            on("CREATE TABLE parent (); ALTER TABLE t INHERIT parent", POSTGRESQL),
            on(FUNCTION.replace(" f(", " lower("), POSTGRESQL),
            on(FUNCTION.replace(" f(", " \"it's $q$ \\ é?\"("), POSTGRESQL),
            on(FUNCTION + "CREATE OPERATOR ! (RIGHTARG = int, FUNCTION = f)", POSTGRESQL),
            on(
                FUNCTION.replace("(int)", "(date)") + "CREATE CAST (date AS bool) WITH FUNCTION f",
                POSTGRESQL),
            on(FUNCTION + "CREATE DOMAIN d AS int CHECK (f(VALUE))", POSTGRESQL))
        .flatMap(cases -> cases);
  }

  static Stream<Arguments> harmless() {
    return Stream.of(
            on("INSERT INTO t VALUES (1, 2, 3)"),
            on(
                "CREATE TABLE more (a INT); ALTER TABLE other DROP COLUMN c",
                POSTGRESQL,
                MYSQL,
                MARIADB),
            on("TRUNCATE TABLE t", POSTGRESQL, MYSQL, MARIADB),
            on("ANALYZE t; GRANT SELECT ON t TO PUBLIC;" + FUNCTION, POSTGRESQL))
        .flatMap(cases -> cases);
  }

  @ParameterizedTest
  @MethodSource("changes")
  void notices(Engine engine, String change) throws SQLException {
    assertThat(holdsAfter(engine, change)).isFalse();
  }

  @ParameterizedTest
  @MethodSource("harmless")
  void ignores(Engine engine, String change) throws SQLException {
    assertThat(holdsAfter(engine, change)).isTrue();
  }

  private static boolean holdsAfter(Engine engine, String change) throws SQLException {
    try (TestDatabase database = TestDatabase.create(engine).execute(SCHEMA);
        Connection connection = database.connect()) {
      String schema = database.defaultSchema();
      Fingerprint fingerprint =
          Catalogs.watch(connection, Set.of())
              .fingerprint(
                  Set.of(new QualifiedName(schema, "t"), new QualifiedName(schema, "v")),
                  Set.of("lower", "it's $q$ \\ é?"));
      assertThat(fingerprint.holds(connection)).isTrue();
      database.execute(change);
      boolean holds = fingerprint.holds(connection);
      // Each engine has a shortcut for repeated checks.
      for (int i = 0; i < 3; i++) {
        assertThat(fingerprint.holds(connection)).isEqualTo(holds);
      }
      return holds;
    }
  }

  @Test
  void noticesANewGrandchildOnPostgresql() throws SQLException {
    try (TestDatabase database =
            TestDatabase.create(POSTGRESQL).execute(SCHEMA + "CREATE TABLE child () INHERITS (t)");
        Connection connection = database.connect()) {
      Fingerprint fingerprint =
          Catalogs.watch(connection, Set.of())
              .fingerprint(Set.of(new QualifiedName("public", "t")), Set.of());
      database.execute("ALTER TABLE other INHERIT child");
      assertThat(fingerprint.holds(connection)).isFalse();
    }
  }

  @Test
  void eachProbeOfPostgresqlTellsOtherWritesFromAChangeOfSchema() throws SQLException {
    try (TestDatabase database = TestDatabase.create(POSTGRESQL).execute(SCHEMA);
        Connection connection = database.asReader().connect()) {
      Fingerprint fingerprint =
          Catalogs.watch(connection, Set.of())
              .fingerprint(Set.of(new QualifiedName("public", "t")), Set.of());
      Fingerprint.Probe whileQuiet = fingerprint.probe().orElseThrow();
      assertThat(matches(whileQuiet, connection)).isTrue();

      database.execute("CREATE TABLE unrelated (x int)");
      assertThat(matches(whileQuiet, connection)).isTrue();
      Fingerprint.Probe whileBusy = fingerprint.probe().orElseThrow();
      assertThat(matches(whileBusy, connection)).isTrue();

      database.execute("ALTER TABLE t DROP COLUMN b");
      assertThat(matches(whileQuiet, connection)).isFalse();
      assertThat(matches(whileBusy, connection)).isFalse();
    }
  }

  private static boolean matches(Fingerprint.Probe probe, Connection connection)
      throws SQLException {
    return probe.matches(new Queries(connection).cell(probe.sql()), connection);
  }

  @Test
  void aStandbysSnapshotWithAGapIsNoMoment() {
    assertThat(PostgresqlMoment.ifTelling("1.5 700:705:")).isEqualTo(PostgresqlMoment.UNKNOWN);
    assertThat(PostgresqlMoment.ifTelling("1.5 705:705:")).isEqualTo("1.5 705:705:");
    assertThat(PostgresqlMoment.ifTelling("1.5 700:705:700")).isEqualTo("1.5 700:705:700");
  }

  @Test
  void tellsASqliteFileFromAnotherWithTheSameCounter() throws SQLException {
    try (TestDatabase first = TestDatabase.create(SQLITE).execute("CREATE TABLE t (a, b)");
        TestDatabase second = TestDatabase.create(SQLITE).execute("CREATE TABLE t (b, a)");
        Connection old = first.connect();
        Connection replaced = second.connect()) {
      WatchedCatalog watched = Catalogs.watch(old, Set.of());
      assertThat(
              watched.fingerprint(Set.of(new QualifiedName("main", "t")), Set.of()).holds(replaced))
          .isFalse();
      assertThat(watched.refreshed(replaced)).isNotSameAs(watched);
    }
  }

  /** As a reader, since an administrator of MySQL also sees the databases of other tests change. */
  @ParameterizedTest
  @EnumSource(Engine.class)
  void refreshesOnlyWhenTheSchemaChanged(Engine engine) throws SQLException {
    try (TestDatabase database = TestDatabase.create(engine).execute(SCHEMA);
        Connection connection = database.asReader().connect()) {
      WatchedCatalog watched = Catalogs.watch(connection, Set.of());
      database.execute(
          "INSERT INTO t VALUES (1, 2, 3); CREATE TEMPORARY TABLE scratch (a INT PRIMARY KEY)");
      for (int i = 0; i < 3; i++) {
        assertThat(watched.refreshed(connection)).isSameAs(watched);
      }
      assertThat(Catalogs.watch(connection, Set.of()).version()).isEqualTo(watched.version());
      for (String change :
          new String[] {"CREATE TABLE more (a INT)", "ALTER TABLE more RENAME COLUMN a TO b"}) {
        database.execute(change);
        WatchedCatalog newer = watched.refreshed(connection);
        assertThat(newer.catalog()).isNotEqualTo(watched.catalog());
        assertThat(newer.version()).isNotEqualTo(watched.version());
        watched = newer;
      }
    }
  }

  @ParameterizedTest
  @EnumSource(
      names = {"SQLITE", "DUCKDB"},
      mode = EnumSource.Mode.EXCLUDE)
  void refreshesForANewFunction(Engine engine) throws SQLException {
    try (TestDatabase database = TestDatabase.create(engine);
        Connection connection = database.connect()) {
      WatchedCatalog watched = Catalogs.watch(connection, Set.of());
      database.execute("CREATE FUNCTION f() RETURNS INT RETURN 1");
      assertThat(watched.refreshed(connection).catalog().extensions().routines())
          .extracting(Extensions.Routine::name)
          .contains(new QualifiedName(database.defaultSchema(), "f"));
    }
  }
}
