package dev.sqlveil.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlveil.database.GuardedDatabase;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.guard.SqlGuard;
import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.Catalogs;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import dev.sqlveil.testing.TestServer;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Views that others wrote, read from the text that the engine prints. */
class ShippedViewsTest {
  private static final Set<String> SYSTEM_SCHEMAS =
      Set.of("pg_catalog", "information_schema", "mysql", "sys", "performance_schema");

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
  void everyViewOfTheEngineIsAnalysed(Engine engine) throws SQLException {
    analyseSystemViews(TestServer.shared(engine));
  }

  @Test
  void everyViewOfTheNewestPostgresqlIsAnalysed() throws SQLException {
    analyseSystemViews(TestServer.newestPostgresql());
  }

  private static void analyseSystemViews(TestServer server) throws SQLException {
    try (TestDatabase database = server.createDatabase();
        Connection connection = database.connect()) {
      Catalog shipped = Catalogs.read(connection, SYSTEM_SCHEMAS);
      Catalog catalog =
          shipped.withRelations(
              shipped.relations().stream().flatMap(ShippedViewsTest::asUsers).toList());
      String[] schemas =
          catalog.relations().stream().map(view -> view.name().schema()).toArray(String[]::new);
      SqlGuard guard =
          SqlGuard.of(catalog.dialect(), catalog, Policy.builder().schemas(schemas).build());
      Map<QualifiedName, String> refused = guard.refusedViews();
      Tally tally = new Tally("views of " + server.engine() + " " + catalog.version());
      for (Relation view : catalog.relations()) {
        if (view.isView() && view.definition() != null) {
          String reason = refused.get(view.name());
          tally.count(reason == null ? "analysed" : "refused");
          if (reason != null) {
            tally.fault(view.name().toString(), reason);
          }
        }
      }
      tally.report();
      assertThat(tally.of("analysed")).isPositive();
    }
  }

  /**
   * The guard keeps most shipped relations closed, and would never look at their text. MariaDB's
   * views spell the tables of information_schema in either letter case.
   */
  private static Stream<Relation> asUsers(Relation shipped) {
    String schema = shipped.name().schema();
    String name = shipped.name().name();
    Stream<QualifiedName> spellings =
        schema.equals("information_schema") && !shipped.isView() && name.matches("[A-Z_]+")
            ? Stream.of(
                shipped.name(),
                new QualifiedName(schema, name.toLowerCase(Locale.ROOT)),
                new QualifiedName(schema.toUpperCase(Locale.ROOT), name))
            : Stream.of(shipped.name());
    return spellings.map(
        spelling ->
            new Relation(
                spelling,
                shipped.id(),
                shipped.kind(),
                false,
                shipped.columns(),
                shipped.primaryKey(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                false,
                null,
                shipped.definition(),
                null,
                -1));
  }

  @Test
  void everyPagilaViewAnswersAsItDoesDirectly() throws IOException, SQLException {
    String dump =
        (Corpus.text("pagila/schema.sql") + Corpus.text("pagila/data.sql.gz"))
            .replaceAll("(?m)^ALTER .* OWNER TO postgres;$", "");
    TestDatabase database = TestDatabase.create(Engine.POSTGRESQL).execute(dump);
    database.execute("REFRESH MATERIALIZED VIEW rental_by_category; ANALYZE");
    try (Guarded pagila = new Guarded(database);
        Connection connection = database.connect()) {
      GuardedDatabase door = pagila.under(Guarded.wholeAnswers().build());
      assertThat(door.guard().refusedViews()).isEmpty();
      List<Relation> views =
          door.guard().visibleCatalog().relations().stream().filter(Relation::isView).toList();
      assertThat(views).hasSize(8);
      for (Relation view : views) {
        String sql = "SELECT * FROM " + view.name() + " LIMIT 20";
        Answer answer = Answer.of(() -> door.select(sql));
        assertThat(DirectAnswer.of(connection, sql).differenceFrom(answer.result(), false))
            .isEmpty();
        assertThat(answer.json()).doesNotContain("MARY", "Hillyer");
      }
    }
  }
}
