package dev.sqlveil.schema.snapshot;

import static dev.sqlveil.schema.snapshot.SnapshotsTest.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlveil.schema.Catalog;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SchemaDiffTest {
  @ParameterizedTest
  @EnumSource(Engine.class)
  void findsOnlyWhatDiffersBetweenASnapshotAndAnotherDatabase(Engine engine) throws SQLException {
    try (TestDatabase first = TestDatabase.shop(engine);
        TestDatabase second = TestDatabase.shop(engine)) {
      Catalog before = Snapshots.parse(Snapshots.toJson(read(first)));
      assertThat(SchemaDiff.between(before, read(second)).changes()).isEmpty();
      second.execute(
          """
          ALTER TABLE orders ADD COLUMN coupon TEXT; CREATE UNIQUE INDEX by_sku ON products (sku);
          DROP TABLE order_items; CREATE TABLE notes (id INT)
          """);
      assertThat(SchemaDiff.between(before, read(second)).changes())
          .extracting(
              change ->
                  change.toString().replaceAll("(public|main)\\.", "").replace("TEXT", "text"))
          .containsExactly(
              "- table order_items",
              "+ column orders.coupon " + (engine == Engine.DUCKDB ? "VARCHAR" : "text"),
              "+ index products.by_sku unique (sku)",
              "+ table notes");
    }
  }

  @Test
  void namesEachChangedProperty() throws SQLException {
    try (TestDatabase database = TestDatabase.create(Engine.POSTGRESQL)) {
      Catalog before =
          read(database.execute("CREATE TABLE t (a int, b int); CREATE VIEW v AS SELECT 1 AS n"));
      database.execute(
          """
          DROP TABLE t; CREATE TABLE t (b bigint, a int PRIMARY KEY);
          COMMENT ON TABLE t IS E'two\\nlines \\x1b[31m';
          CREATE OR REPLACE VIEW v AS SELECT 2 AS n
          """);
      assertThat(SchemaDiff.between(before, read(database)).toString().lines())
          .containsExactly(
              "~ table public.t primary key: (none) -> [a]",
              "~ table public.t comment: (none) -> two lines \\u001b[31m",
              "~ table public.t column order: [a, b] -> [b, a]",
              "~ column public.t.a nullable: true -> false",
              "~ column public.t.b type: integer -> bigint",
              "~ view public.v definition: SELECT 1 AS n; -> SELECT 2 AS n;");
    }
  }
}
