package dev.sqlveil.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqliteReaderTest {
  @AutoClose private final TestDatabase database = TestDatabase.create(Engine.SQLITE);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          (id integer PRIMARY KEY)               | false
          (id INTEGER, PRIMARY KEY (id DESC))    | false
          (id TEXT PRIMARY KEY) WITHOUT ROWID    | false
          (id INT PRIMARY KEY)                   | true
          (id INTEGER PRIMARY KEY DESC)          | true
          (id INTEGER, b, PRIMARY KEY (id, b))   | true
          """)
  void knowsWhichKeysCanBeNull(String definition, boolean nullable) throws SQLException {
    database.execute("CREATE TABLE t " + definition);
    assertThat(Reading.of(database).column("t", "id").nullable()).isEqualTo(nullable);
  }

  @Test
  void resolvesTheTargetsOfKeys() throws SQLException {
    database.execute(
        """
        CREATE TABLE Parent (B, A, Code UNIQUE, PRIMARY KEY (A, B));
        CREATE TABLE child (x, y, z REFERENCES PARENT (code), w REFERENCES missing,
          FOREIGN KEY (X, Y) REFERENCES parent)
        """);
    Reading read = Reading.of(database);
    assertThat(read.relation("child").foreignKeys())
        .containsExactly(
            new ForeignKey(List.of("x", "y"), read.name("Parent"), List.of("A", "B")),
            new ForeignKey(List.of("z"), read.name("Parent"), List.of("Code")));
  }

  @Test
  void marksVirtualTablesAndTheirStorage() throws SQLException {
    database.execute(
        """
        CREATE VIRTUAL TABLE docs USING fts5(body); CREATE TABLE docs_mine (a); CREATE TABLE lost_data (a);
        PRAGMA writable_schema = on;
        INSERT INTO sqlite_schema VALUES ('table', 'lost', 'lost', 0, 'CREATE VIRTUAL TABLE lost USING absent(a)');
        """);
    Reading read = Reading.of(database);
    assertThat(read.relation("docs").kind()).isEqualTo(Relation.Kind.VIRTUAL_TABLE);
    assertThat(read.relation("docs").columns())
        .filteredOn(Column::hidden)
        .extracting(Column::name)
        .containsExactly("docs", "rank");
    assertThat(read.relation("docs_content").kind()).isEqualTo(Relation.Kind.SHADOW_TABLE);
    assertThat(read.relation("docs_mine").kind()).isEqualTo(Relation.Kind.TABLE);
    assertThat(read.relation("lost").columns()).isEmpty();
    assertThat(read.relation("lost_data").kind()).isEqualTo(Relation.Kind.SHADOW_TABLE);
  }

  @Test
  void readsIndexesOnExpressions() throws SQLException {
    database.execute(
        "CREATE TABLE t (a, b); CREATE UNIQUE INDEX \"i(\" ON t (a, substr(b, 1, 2)) WHERE a > 0");
    assertThat(Reading.of(database).relation("t").indexes())
        .containsExactly(new Index("i(", List.of("a", "substr(b, 1, 2)"), false));
  }

  @Test
  void findsExpressionsAmongAnyQuotesAndComments() throws SQLException {
    List<String> noise =
        List.of(
            "",
            "/* , AS (x) ' */",
            "-- ) \" AS (y),\n",
            "DEFAULT 'AS (,'''",
            "CHECK (CAST(a AS TEXT) <> ')')",
            "CONSTRAINT [AS (,] NOT NULL",
            "CONSTRAINT \"AS\" CHECK (1)",
            "CONSTRAINT `,``)` NOT NULL",
            "/**/");
    var random = new Random(1);
    StringBuilder script = new StringBuilder("BEGIN;");
    for (int i = 0; i < 200; i++) {
      String[] parts = random.ints(4, 0, noise.size()).mapToObj(noise::get).toArray(String[]::new);
      script.append(
          "CREATE TABLE \"t(%d\" (a DECIMAL(1,2) %s COLLATE [nocase] %s, g %s as(a || '%d),') %s);"
              .formatted(
                  i,
                  parts[0],
                  parts[1],
                  parts[2].replace("DEFAULT", "CONSTRAINT"),
                  i,
                  parts[3].replace("DEFAULT", "CONSTRAINT")));
    }
    Reading read = Reading.of(database.execute(script + "COMMIT"));
    for (int i = 0; i < 200; i++) {
      assertThat(read.column("t(" + i, "g").generatedBy()).isEqualTo("a || '" + i + "),'");
      assertThat(read.column("t(" + i, "a").collation()).isEqualTo("nocase");
    }
  }
}
