package dev.sqlveil.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What holds on every engine. */
class CatalogsTest {
  @ParameterizedTest
  @EnumSource(Engine.class)
  void readsTheShop(Engine engine) throws SQLException {
    try (TestDatabase shop = TestDatabase.shop(engine)) {
      Reading read = Reading.of(shop);
      assertThat(read.catalog().dialect()).isEqualTo(engine.dialect());
      assertThat(read.catalog().version()).matches("\\d+(\\.\\d+)+");
      assertThat(read.catalog().searchPath()).endsWith(shop.defaultSchema());
      assertThat(read.catalog().relations()).noneMatch(Relation::system);
      Relation orders = read.relation("orders");
      assertThat(orders.columns())
          .extracting(Column::name)
          .containsExactly("id", "customer_id", "status", "total", "placed_at", "note");
      assertThat(orders.columns())
          .filteredOn(Column::nullable)
          .extracting(Column::name)
          .containsExactly("note");
      assertThat(orders.primaryKey()).containsExactly("id");
      assertThat(orders.foreignKeys())
          .containsExactly(
              new ForeignKey(List.of("customer_id"), read.name("customers"), List.of("id")));
      assertThat(read.relation("payroll").rowEstimate()).isBetween(10L, 12L);
      Relation view = read.relation("customer_directory");
      assertThat(view.isView()).isTrue();
      assertThat(view.columns())
          .extracting(Column::name)
          .containsExactly("customer_id", "label", "reach");
      assertThat(view.definition()).contains("customer_contacts");
    }
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void readsKeysAndExpressionsUnderOddNames(Engine engine) throws SQLException {
    String script =
        """
        CREATE TABLE <a.b 'é'?> (<Y y> INT NOT NULL, x INT NOT NULL, PRIMARY KEY (x, <Y y>));
        CREATE TABLE t (a INT DEFAULT 7, b INT, s VARCHAR(20) DEFAULT 'it''s',
          g VARCHAR(20) GENERATED ALWAYS AS (replace(s, 'a''b', ')')) STORED,
          CONSTRAINT positive CHECK (a > 0), FOREIGN KEY (b, a) REFERENCES <a.b 'é'?> (x, <Y y>));
        CREATE UNIQUE INDEX one ON t (s, a);
        """
            .replace("STORED", engine == Engine.DUCKDB ? "VIRTUAL" : "STORED")
            .replaceAll("<([^>]*)>", engine.dialect().quote("$1"));
    try (TestDatabase database = TestDatabase.create(engine).execute(script)) {
      Reading read = Reading.of(database);
      assertThat(read.relation("a.b 'é'?").primaryKey()).containsExactly("x", "Y y");
      Relation table = read.relation("t");
      assertThat(table.foreignKeys())
          .containsExactly(
              new ForeignKey(List.of("b", "a"), read.name("a.b 'é'?"), List.of("x", "Y y")));
      assertThat(table.indexes()).contains(new Index("one", List.of("s", "a"), true));
      assertThat(table.checks()).singleElement().asString().contains("> 0");
      assertThat(read.column("t", "a").defaultValue()).isEqualTo("7");
      assertThat(read.column("t", "b").defaultValue()).isNull();
      assertThat(read.column("t", "s").defaultValue()).matches("'it['\\\\]'s'.*");
      assertThat(read.column("t", "s").generatedBy()).isNull();
      Column generated = read.column("t", "g");
      assertThat(generated.defaultValue()).isNull();
      assertThat(generated.hidden()).isFalse();
      database.execute("INSERT INTO t (s) VALUES ('xa''by')");
      try (Connection connection = database.connect()) {
        assertThat(new Queries(connection).cell("SELECT " + generated.generatedBy() + " FROM t"))
            .isEqualTo("x)y");
      }
    }
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void aReaderInAReadOnlyTransactionSeesTheSameTables(Engine engine) throws SQLException {
    try (TestDatabase shop = TestDatabase.shop(engine);
        Connection connection = shop.asReader().connect();
        Statement statement = connection.createStatement()) {
      if (engine == Engine.SQLITE) {
        statement.execute("PRAGMA query_only = on");
      } else if (engine != Engine.DUCKDB) {
        connection.setReadOnly(true);
      }
      connection.setAutoCommit(false);
      var read = new Reading(Catalogs.read(connection, Set.of()), shop.defaultSchema());
      assertThat(connection.getAutoCommit()).isFalse();
      connection.rollback();
      assertThat(read.relations())
          .usingRecursiveFieldByFieldElementComparatorIgnoringFields(
              "definition", "checks", "rowEstimate", "foreignKeys.cascades")
          .isEqualTo(Reading.of(shop).relations());
    }
  }

  @ParameterizedTest
  @EnumSource(names = "DUCKDB", mode = EnumSource.Mode.EXCLUDE)
  void knowsWhichKeysCascade(Engine engine) throws SQLException {
    try (TestDatabase database = TestDatabase.create(engine)) {
      database.execute(
          """
          CREATE TABLE p (id INT PRIMARY KEY);
          CREATE TABLE t (a INT, b INT, c INT, FOREIGN KEY (a) REFERENCES p (id) ON DELETE CASCADE,
            FOREIGN KEY (b) REFERENCES p (id) ON UPDATE SET NULL,
            FOREIGN KEY (c) REFERENCES p (id) ON DELETE RESTRICT)
          """);
      assertThat(Reading.of(database).relation("t").foreignKeys())
          .extracting(ForeignKey::cascades)
          .containsExactly(true, true, false);
      assertThat(Reading.of(database.asReader()).relation("t").foreignKeys())
          .extracting(ForeignKey::cascades)
          .startsWith(true, true);
    }
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void survivesObjectsThatComeAndGo(Engine engine) throws SQLException {
    try (TestDatabase shop = TestDatabase.shop(engine)) {
      var churn =
          CompletableFuture.runAsync(
              () -> {
                for (int i = 0; i < 15; i++) {
                  shop.execute(
                      "CREATE TABLE t (a INT CHECK (a > 0)); CREATE VIEW v AS SELECT a FROM t");
                  shop.execute("DROP VIEW v; DROP TABLE t");
                }
              });
      do {
        assertThat(Reading.of(shop).relation("customer_contacts").definition()).contains("email");
      } while (!churn.isDone());
      churn.join();
    }
  }

  @ParameterizedTest
  @EnumSource(names = "POSTGRESQL", mode = EnumSource.Mode.EXCLUDE)
  void keepsABrokenView(Engine engine) throws SQLException {
    try (TestDatabase database = TestDatabase.create(engine)) {
      database.execute(
          "CREATE TABLE t (a INT); CREATE TABLE u (b INT); CREATE VIEW v AS SELECT a FROM t; DROP TABLE t");
      Reading read = Reading.of(database);
      assertThat(read.relation("v").isView()).isTrue();
      assertThat(read.relation("u").columns()).hasSize(1);
    }
  }

  @ParameterizedTest
  @EnumSource(names = "SQLITE", mode = EnumSource.Mode.EXCLUDE)
  void readsASystemSchemaOnlyWhenNamed(Engine engine) throws SQLException {
    try (TestDatabase database = TestDatabase.create(engine)) {
      assertThat(Reading.of(database, "information_schema").catalog().relations())
          .filteredOn(Relation::system)
          .allMatch(each -> each.name().schema().equals("information_schema"))
          .anyMatch(
              each -> each.name().name().equalsIgnoreCase("tables") && each.columns().size() > 5);
    }
  }
}
