package dev.sqlveil.schema.search;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlveil.schema.Relation;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class NamesTest {
  private static final Sketch NAMESAKES =
      Sketch.of(
          Engine.POSTGRESQL,
          """
          CREATE SCHEMA a; CREATE SCHEMA "B.c";
          CREATE TABLE orders (); CREATE TABLE "Orders" (); CREATE TABLE a.orders ();
          CREATE TABLE a.twin (); CREATE TABLE "B.c".twin (); CREATE TABLE "x.y" ();
          """);

  @Test
  void findsNamesHoweverTheyAreTyped() {
    assertThat(find("orders")).containsExactly("orders");
    assertThat(find(" public . \"Orders\" ")).containsExactly("\"Orders\"");
    assertThat(find("ORDERS")).containsExactlyInAnyOrder("orders", "\"Orders\"");
    assertThat(find("A.ORDERS")).containsExactly("a.orders");
    assertThat(find("`a`.[orders]")).containsExactly("a.orders");
    assertThat(find("twin")).containsExactlyInAnyOrder("a.twin", "\"B.c\".twin");
    assertThat(find("b.c.twin")).containsExactly("\"B.c\".twin");
    assertThat(find("x.y")).containsExactly("\"x.y\"");
    assertThat(find("nowhere.orders")).isEmpty();
  }

  @Test
  void suggestsNearNames() {
    assertThat(NAMESAKES.names(NAMESAKES.tables().near("public.twni", 5)))
        .containsExactlyInAnyOrder("a.twin", "\"B.c\".twin");
  }

  private static List<String> find(String name) {
    return NAMESAKES.names(NAMESAKES.tables().find(name));
  }

  @ParameterizedTest
  @EnumSource(
      value = Engine.class,
      names = {"POSTGRESQL", "MARIADB", "MYSQL", "DUCKDB"})
  void everyKeywordOfTheEngineIsSpeltSoThatItNamesAColumn(Engine engine) throws SQLException {
    try (TestDatabase database = TestDatabase.create(engine);
        Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      Spelling spelling = Sketch.of(database).tables().spelling();
      String source =
          switch (engine) {
            case POSTGRESQL -> "pg_get_keywords()";
            case DUCKDB -> "duckdb_keywords() keywords(word)";
            default -> "information_schema.KEYWORDS";
          };
      List<String> keywords = new ArrayList<>();
      try (ResultSet rows = statement.executeQuery("SELECT word FROM " + source)) {
        while (rows.next()) {
          keywords.add(rows.getString(1).toLowerCase(Locale.ROOT));
        }
      }
      List<String> misread = new ArrayList<>();
      for (String word : keywords) {
        String sql =
            "SELECT %1$s, %1$s.%1$s FROM (SELECT 7 AS %2$s) AS %1$s ORDER BY %1$s"
                .formatted(spelling.of(word), engine.dialect().quote(word));
        try (ResultSet rows = statement.executeQuery(sql)) {
          if (!rows.next() || !rows.getString(1).equals("7")) {
            misread.add(word);
          }
        } catch (SQLException e) {
          misread.add(word);
        }
      }
      assertThat(keywords).hasSizeGreaterThan(400);
      assertThat(misread).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void ddlCreatesTheSameTablesAgain(Engine engine) {
    String script =
        """
        CREATE TABLE "a b" ("select" int NOT NULL, "Größe" varchar(9) DEFAULT 'it''s', "x.y" int,
          PRIMARY KEY ("select"), CHECK ("x.y" > 0));
        CREATE UNIQUE INDEX "by size" ON "a b" ("Größe", "x.y");
        CREATE TABLE "order" (id int NOT NULL, twice int GENERATED ALWAYS AS (id * 2) STORED,
          PRIMARY KEY (id), FOREIGN KEY (id) REFERENCES "a b" ("select"));
        """
            .replace("STORED", engine == Engine.DUCKDB ? "VIRTUAL" : "STORED")
            .replace('"', engine.dialect().quote("").charAt(0));
    String ddl = ddl(Sketch.of(engine, script));

    assertThat(ddl)
        .contains("PRIMARY KEY", "REFERENCES", "CHECK", "UNIQUE", "GENERATED", "DEFAULT");
    assertThat(ddl(Sketch.of(engine, ddl))).isEqualTo(ddl);
  }

  private static String ddl(Sketch sketch) {
    List<Relation> tables = sketch.tables().all();
    return tables.stream().map(table -> Ddl.of(table, sketch.tables())).collect(joining("\n"));
  }
}
