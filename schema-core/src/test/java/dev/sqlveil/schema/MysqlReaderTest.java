package dev.sqlveil.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import dev.sqlveil.testing.TestServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(names = {"MYSQL", "MARIADB"})
class MysqlReaderTest {
  private static final String VARIED =
      """
      CREATE TABLE t (Id INT PRIMARY KEY AUTO_INCREMENT, e ENUM('a,b', 'it''s', 'x\\\\y', '') COMMENT 'on e',
        quiet INT INVISIBLE, s VARCHAR(9) COLLATE utf8mb4_bin, made TIMESTAMP DEFAULT CURRENT_TIMESTAMP,
        `g\\'` VARCHAR(30) AS (concat(s, 'é\\\\''\\n')), `o\\d'd` INT, h INT AS (`o\\d'd` + 1)) COMMENT 'on t';
      CREATE TABLE r (a INT, d TIMESTAMP DEFAULT '2020-01-01', FOREIGN KEY (A) REFERENCES t (ID));
      CREATE TABLE p (a INT PRIMARY KEY) PARTITION BY KEY () PARTITIONS 2;
      CREATE TABLE sub (a INT, b INT) PARTITION BY RANGE (a) SUBPARTITION BY HASH (b) SUBPARTITIONS 2
        (PARTITION rest VALUES LESS THAN MAXVALUE);
      CREATE TABLE part (a INT) ENGINE = MyISAM; CREATE TABLE merged (a INT) ENGINE = MERGE UNION = (part);
      INSERT INTO t (s, `o\\d'd`) VALUES ('s', 1);
      SET sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES,PIPES_AS_CONCAT';
      CREATE VIEW v AS SELECT "s" || 'é\\''' AS c FROM t;
      """;

  private final TestDatabase database;

  MysqlReaderTest(Engine engine) {
    database = TestDatabase.create(engine).execute(VARIED);
  }

  @AfterEach
  void drop() {
    database.close();
  }

  @Test
  void readsEveryField() throws SQLException {
    Reading read = Reading.of(database);
    assertThat(read.relation("t").comment()).isEqualTo("on t");
    assertThat(read.relation("v").comment()).isNull();
    assertThat(read.column("t", "e").comment()).isEqualTo("on e");
    assertThat(read.column("t", "e").enumValues()).containsExactly("a,b", "it's", "x\\y", "");
    assertThat(read.column("t", "e").collation()).isEmpty();
    assertThat(read.column("t", "s").collation()).isEqualTo("utf8mb4_bin");
    assertThat(read.column("t", "made").defaultValue()).startsWithIgnoringCase("current_timestamp");
    assertThat(read.column("t", "made").generatedBy()).isNull();
    assertThat(read.relation("t").columns())
        .filteredOn(Column::hidden)
        .extracting(Column::name)
        .containsExactly("quiet");
    assertThat(read.relation("r").foreignKeys())
        .containsExactly(new ForeignKey(List.of("a"), read.name("t"), List.of("Id")));
    assertThat(read.relation("p").partitionKey()).isEqualTo("KEY (`a`)");
    assertThat(read.relation("sub").partitionKey()).isEqualTo("RANGE (`a`), HASH (`b`)");
    assertThat(read.relation("merged").kind()).isEqualTo(Relation.Kind.VIRTUAL_TABLE);
  }

  @Test
  void printsExpressionsThatTheEngineReadsBack() throws SQLException {
    database.execute(
        "CREATE TABLE u (`é名` INT, g INT AS (`é名` + 1)); INSERT INTO u (`é名`) VALUES (4)");
    Reading read = Reading.of(database);
    try (Connection connection = database.connect()) {
      var queries = new Queries(connection);
      assertThat(queries.cell(read.relation("v").definition())).isEqualTo("sé\\'");
      assertThat(queries.cell("SELECT " + read.column("u", "g").generatedBy() + " FROM u"))
          .isEqualTo("5");
      assertThat(queries.cell("SELECT " + read.column("t", "h").generatedBy() + " FROM t"))
          .isEqualTo("2");
      assertThat(queries.cell("SELECT " + read.column("t", "g\\'").generatedBy() + " FROM t"))
          .isEqualTo("sé\\'\n");
    }
  }

  @Test
  void readsTheSameUnderOddSettingsAndRestoresThem() throws SQLException {
    try (Connection connection = database.connect()) {
      var queries = new Queries(connection);
      queries.execute(
          "SET sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES', sql_quote_show_create = 0, sql_select_limit = 1");
      queries.execute("SET time_zone = '+05:00'");
      String show = "SELECT @@sql_mode, @@sql_quote_show_create, @@sql_select_limit, @@time_zone";
      List<String> settings = queries.cells(show);
      WatchedCatalog watched = Catalogs.watch(connection, Set.of());
      var read = new Reading(watched.catalog(), database.name());
      assertThat(read.relations()).isEqualTo(Reading.of(database).relations());
      for (Relation relation : read.relations()) {
        assertThat(watched.fingerprint(Set.of(relation.name()), Set.of()).holds(connection))
            .isTrue();
      }
      assertThat(queries.cells(show)).isEqualTo(settings);
    }
  }

  @Test
  void followsKeysIntoOtherDatabases() throws SQLException {
    try (TestDatabase other = TestServer.shared(database.engine()).createDatabase();
        Connection connection = other.connect()) {
      other.execute(
          "CREATE TABLE k (a INT, FOREIGN KEY (a) REFERENCES " + database.name() + ".t (id))");
      WatchedCatalog watched = Catalogs.watch(connection, Set.of());
      var read = new Reading(watched.catalog(), other.name());
      var target = new QualifiedName(database.name(), "t");
      assertThat(read.relation("k").foreignKeys())
          .containsExactly(new ForeignKey(List.of("a"), target, List.of("Id")));
      assertThat(watched.fingerprint(Set.of(read.name("k"), target), Set.of()).holds(connection))
          .isTrue();
    }
  }

  @Test
  void watchesATableOfWhichTheLoginSeesSomeColumns() throws SQLException {
    TestDatabase login = database.asNewLogin();
    database.execute("GRANT SELECT (a, b) ON sub TO " + login.user());
    try (Connection connection = login.connect()) {
      Fingerprint fingerprint =
          Catalogs.watch(connection, Set.of())
              .fingerprint(Set.of(new QualifiedName(database.name(), "sub")), Set.of());
      assertThat(fingerprint.holds(connection)).isTrue();
      database.execute("ALTER TABLE sub MODIFY b BIGINT");
      assertThat(fingerprint.holds(connection)).isFalse();
    }
  }

  @Test
  void followsLowerCaseTableNames() throws SQLException {
    try (TestServer server = TestServer.start(database.engine(), "lower_case_table_names=1");
        TestDatabase folded = server.createDatabase("Shop");
        Connection connection = folded.connect()) {
      folded.execute(
          "CREATE TABLE Big (Id INT PRIMARY KEY); CREATE TABLE r (a INT, FOREIGN KEY (a) REFERENCES SHOP.BIG (Id))");
      WatchedCatalog watched = Catalogs.watch(connection, Set.of());
      var read = new Reading(watched.catalog(), "shop");
      assertThat(read.catalog().caseSensitiveTables()).isFalse();
      assertThat(read.catalog().searchPath()).containsExactly("shop");
      assertThat(read.relation("r").foreignKeys())
          .extracting(ForeignKey::target)
          .containsExactly(read.relation("big").name());
      assertThat(
              watched
                  .fingerprint(Set.of(read.name("big"), read.name("r")), Set.of())
                  .holds(connection))
          .isTrue();
    }
  }
}
