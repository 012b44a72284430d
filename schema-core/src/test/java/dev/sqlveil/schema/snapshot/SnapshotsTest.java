package dev.sqlveil.schema.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.Catalogs;
import dev.sqlveil.schema.Column;
import dev.sqlveil.schema.Dialect;
import dev.sqlveil.schema.Extensions;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SnapshotsTest {
  private static final Catalog SMALL = catalogOf("t", Column.of("a", "int"));

  private static Catalog catalogOf(String table, Column... columns) {
    Relation relation =
        Relation.table(new QualifiedName("main", table), List.of(columns), List.of());
    return new Catalog(
        Dialect.SQLITE, "3", "", List.of("main"), false, List.of(relation), Extensions.NONE);
  }

  /** Without the databases of other tests. */
  static Catalog read(TestDatabase database) throws SQLException {
    try (Connection connection = database.connect()) {
      Catalog all = Catalogs.read(connection, Set.of());
      String schema = database.defaultSchema();
      Extensions added = all.extensions();
      return new Catalog(
          all.dialect(),
          all.version(),
          all.database(),
          all.searchPath(),
          all.caseSensitiveTables(),
          all.relations().stream().filter(each -> each.name().schema().equals(schema)).toList(),
          new Extensions(
              added.routines().stream()
                  .filter(each -> each.name().schema().equals(schema))
                  .toList(),
              added.operators(),
              added.casts(),
              added.types()));
    }
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void readsBackAllButIdsAndEstimates(Engine engine) throws SQLException {
    try (TestDatabase shop = TestDatabase.shop(engine)) {
      shop.execute(
          "CREATE TABLE k (a INT, FOREIGN KEY (a) REFERENCES orders (id)%s)"
              .formatted(engine == Engine.DUCKDB ? "" : " ON DELETE CASCADE"));
      if (engine == Engine.POSTGRESQL) {
        shop.execute("CREATE EXTENSION hstore; CREATE DOMAIN d AS int CHECK (VALUE < best_pay())");
      }
      Catalog catalog = read(shop);
      String json = Snapshots.toJson(catalog);
      assertThat(Snapshots.parse(json))
          .usingRecursiveComparison()
          .ignoringFields("relations.id", "relations.rowEstimate", "relations.columns.id")
          .isEqualTo(catalog);
      assertThat(json).doesNotContain(shop.user(), shop.password(), "canary", "7654321");
    }
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void twoCopiesOfASchemaGiveTheSameText(Engine engine) throws SQLException {
    try (TestDatabase first = TestDatabase.shop(engine);
        TestDatabase second = TestDatabase.shop(engine)) {
      second.execute("DELETE FROM order_items").loadTwin();
      assertThat(Snapshots.toJson(read(second)).replace(second.name(), first.name()))
          .isEqualTo(Snapshots.toJson(read(first)));
    }
  }

  @Test
  void givesEachColumnALine() {
    assertThat(Snapshots.toJson(SMALL))
        .isEqualTo(
            """
            {
              "format": "sqlveil-schema",
              "formatVersion": 1,
              "dialect": "sqlite",
              "engineVersion": "3",
              "database": "",
              "searchPath": ["main"],
              "relations": [
                {
                  "schema": "main",
                  "name": "t",
                  "kind": "table",
                  "columns": [
                    {"name": "a", "type": "int"}
                  ]
                }
              ]
            }
            """);
  }

  @Test
  void redactsFreeTextButNotNames() {
    var column = new Column("key", 0, "text", "", true, false, "'key'", null, "a key", List.of());
    assertThat(Snapshots.toJson(catalogOf("t", column), text -> text.replace("key", "*")))
        .contains(
            "{\"name\": \"key\", \"type\": \"text\", \"default\": \"'*'\", \"comment\": \"a *\"}");
  }

  @Test
  void keepsAnyName() {
    var random = new Random(1);
    int[] alphabet = "\"\\\n\r\t\0 .a\u2028é😀{}".codePoints().toArray();
    for (int i = 0; i < 200; i++) {
      String name =
          new String(random.ints(6, 0, alphabet.length).map(n -> alphabet[n]).toArray(), 0, 6);
      Catalog catalog = catalogOf(name, Column.of(name, name));
      assertThat(Snapshots.parse(Snapshots.toJson(catalog))).isEqualTo(catalog);
    }
  }

  @Test
  void readsAFileAsEditorsSaveIt(@TempDir Path folder) throws IOException {
    String text = "\uFEFF\r\n" + Snapshots.toJson(SMALL).replace("\n", "\r\n\r\n");
    for (var charset : List.of(StandardCharsets.UTF_8, StandardCharsets.UTF_16LE)) {
      assertThat(Snapshots.read(Files.writeString(folder.resolve("s.json"), text, charset)))
          .isEqualTo(SMALL);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "sqlveil-schema"   | "other"                    | not a schema snapshot
          "formatVersion": 1 | "formatVersion": 2         | format version 2
          "sqlite"           | "oracle"                   | snapshot.dialect must be one of [postgresql,
          "type": "int"      | "type": 4                  | relations[0].columns[0].type must be a string
          "type": "int"      | "type": "", "generated": 1 | columns[0] has the unknown key "generated"
          "kind": "table",   | ''                         | relations[0].kind is missing
          ["main"]           | "main"                     | searchPath must be a list
          "name": "t",       | "name": "t"                | malformed JSON at line 12
          """)
  void saysWhatIsWrongAndWhere(String original, String damaged, String message) {
    assertThatThrownBy(() -> Snapshots.parse(Snapshots.toJson(SMALL).replace(original, damaged)))
        .isInstanceOf(SnapshotException.class)
        .hasMessageContaining(message);
  }

  @Test
  void refusesEveryTruncation() {
    String json = Snapshots.toJson(SMALL).strip();
    for (int length = 0; length < json.length(); length++) {
      String cut = json.substring(0, length);
      assertThatThrownBy(() -> Snapshots.parse(cut)).isInstanceOf(SnapshotException.class);
    }
  }
}
