package dev.sqlveil.schema;

import static dev.sqlveil.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sqlveil.schema.Extensions.Cast;
import dev.sqlveil.schema.Extensions.Operator;
import dev.sqlveil.schema.Extensions.Routine;
import dev.sqlveil.schema.Extensions.UserType;
import dev.sqlveil.schema.Extensions.Volatility;
import dev.sqlveil.testing.PgBouncer;
import dev.sqlveil.testing.TestDatabase;
import dev.sqlveil.testing.TestServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass(name = "newest: {0}")
@ValueSource(booleans = {false, true})
class PostgresqlReaderTest {
  private static final String VARIED =
      """
      CREATE TYPE mood AS ENUM ('sad', 'ok'); ALTER TYPE mood ADD VALUE 'it''s' BEFORE 'ok';
      CREATE DOMAIN feeling AS mood;
      CREATE TABLE p (gone int, id int, day date, m feeling[], s text COLLATE "C", PRIMARY KEY (id, day))
        PARTITION BY RANGE (day);
      ALTER TABLE p DROP gone;
      CREATE TABLE p1 PARTITION OF p DEFAULT PARTITION BY HASH (id);
      CREATE TABLE p11 PARTITION OF p1 FOR VALUES WITH (MODULUS 1, REMAINDER 0);
      CREATE TABLE r (id int, day date, s text CHECK (s <> ''), FOREIGN KEY (id, day) REFERENCES p);
      CREATE TABLE q (); CREATE TABLE heir () INHERITS (r, q);
      CREATE UNIQUE INDEX mixed ON r (id, lower(s)) INCLUDE (day);
      CREATE UNIQUE INDEX partial ON r (s) INCLUDE (id) WHERE id > 0;
      COMMENT ON TABLE r IS 'on r'; COMMENT ON COLUMN r.s IS 'on s';
      CREATE MATERIALIZED VIEW mv AS SELECT id, E'a\\\\b' AS c FROM r;
      CREATE FOREIGN DATA WRAPPER w; CREATE SERVER s FOREIGN DATA WRAPPER w;
      CREATE FOREIGN TABLE far (a int) SERVER s;
      """;

  private static final String CODE =
      """
      CREATE EXTENSION pg_trgm;
      CREATE FUNCTION pg_catalog.planted(int) RETURNS SETOF int LANGUAGE sql STABLE AS 'SELECT 1';
      CREATE FUNCTION ok(int) RETURNS bool LANGUAGE sql IMMUTABLE AS 'SELECT true';
      CREATE FUNCTION step(int, int) RETURNS int LANGUAGE sql AS 'SELECT 1';
      CREATE AGGREGATE total(int) (SFUNC = step, STYPE = int);
      CREATE PROCEDURE run() LANGUAGE sql AS 'SELECT 1';
      CREATE OPERATOR ### (RIGHTARG = text, FUNCTION = current_setting);
      CREATE FUNCTION truth(date) RETURNS bool LANGUAGE sql AS 'SELECT true';
      CREATE CAST (date AS bool) WITH FUNCTION truth AS ASSIGNMENT;
      CREATE FUNCTION wide(date) RETURNS point LANGUAGE sql AS 'SELECT point(1, 1)';
      CREATE CAST (date AS point) WITH FUNCTION wide AS ASSIGNMENT;
      CREATE DOMAIN checked AS int CHECK (ok(VALUE)); CREATE DOMAIN above AS checked;
      CREATE TABLE holder (a above); CREATE TYPE pair AS (x holder[], y text);
      CREATE DOMAIN casting AS int CHECK (VALUE::checked > 0);
      CREATE TYPE span AS RANGE (SUBTYPE = checked); CREATE DOMAIN plain AS varchar(3);
      """;

  private final TestDatabase database;

  PostgresqlReaderTest(boolean newest) {
    database =
        (newest ? TestServer.newestPostgresql() : TestServer.shared(POSTGRESQL)).createDatabase();
  }

  @AfterEach
  void drop() {
    database.close();
  }

  @Test
  void readsEveryField() throws SQLException {
    Reading read = Reading.of(database.execute(VARIED));
    assertThat(read.catalog().searchPath()).containsExactly("pg_catalog", "public");
    assertThat(read.catalog().database()).isEqualTo(database.name());
    assertThat(read.relation("p").partitionKey()).isEqualTo("RANGE (day)");
    assertThat(read.relation("p1").partitionKey()).isEqualTo("HASH (id)");
    assertThat(read.relation("p11").parents()).containsExactly(read.name("p1"));
    assertThat(read.relation("p11").partition()).isTrue();
    assertThat(read.relation("heir").parents()).containsExactly(read.name("r"), read.name("q"));
    assertThat(read.relation("heir").partition()).isFalse();
    assertThat(read.column("p", "id").id()).isEqualTo(2);
    assertThat(read.column("p", "m").type()).isEqualTo("feeling[]");
    assertThat(read.column("p", "m").enumValues()).containsExactly("sad", "it's", "ok");
    assertThat(read.column("p", "s").collation()).isEqualTo("C");
    assertThat(read.column("r", "s").collation()).isEmpty();
    assertThat(read.column("r", "s").comment()).isEqualTo("on s");
    Relation r = read.relation("r");
    assertThat(r.comment()).isEqualTo("on r");
    assertThat(r.checks()).containsExactly("s <> ''::text");
    assertThat(r.foreignKeys())
        .containsExactly(
            new ForeignKey(List.of("id", "day"), read.name("p"), List.of("id", "day")));
    assertThat(r.indexes())
        .containsExactly(
            new Index("mixed", List.of("id", "lower(s)"), true),
            new Index("partial", List.of("s"), false));
    assertThat(read.relation("mv").kind()).isEqualTo(Relation.Kind.MATERIALIZED_VIEW);
    assertThat(read.relation("far").kind()).isEqualTo(Relation.Kind.FOREIGN_TABLE);
  }

  @Test
  void readsTheCodeThatWasAdded() throws SQLException {
    assertThat(Reading.of(database).catalog().extensions()).isEqualTo(Extensions.NONE);
    Reading read = Reading.of(database.execute(CODE));
    Extensions added = read.catalog().extensions();
    assertThat(added.routines())
        .contains(
            new Routine(
                new QualifiedName("pg_catalog", "planted"),
                "sql",
                Volatility.STABLE,
                false,
                false,
                true),
            new Routine(read.name("similarity"), "c", Volatility.IMMUTABLE, true, false, false),
            new Routine(read.name("total"), "sql", Volatility.VOLATILE, false, true, false))
        .extracting(routine -> routine.name().name())
        .doesNotContain("run", "current_setting");
    assertThat(added.operators())
        .extracting(
            each -> each.name().name(), Operator::leftType, each -> each.function().name().name())
        .contains(tuple("###", "", "current_setting"), tuple("%", "text", "similarity_op"));
    assertThat(added.casts())
        .extracting(Cast::targetType, Cast::implicit)
        .contains(tuple("boolean", true), tuple("point", false));
    assertThat(added.types())
        .extracting(
            UserType::printedName,
            UserType::baseType,
            UserType::attributes,
            type -> type.checkFunctions().size())
        .containsExactlyInAnyOrder(
            tuple("checked", "integer", List.of(), 1),
            tuple("above", "integer", List.of(), 1),
            tuple("casting", "integer", List.of(), 1),
            tuple("pair", null, List.of("x", "y"), 1),
            tuple("span", null, List.of("lower", "upper"), 1),
            tuple("span_multirange", null, List.of("lower", "upper"), 1),
            tuple("plain", "character varying", List.of(), 0),
            tuple("gtrgm", null, List.of(), 0));
  }

  /** Shadows shipped operators, functions, types and catalogs with ones that fail. */
  @Test
  void runsNothingThatTheSearchPathOffers() throws SQLException {
    database.execute(VARIED + CODE);
    database.execute(
        """
        CREATE SCHEMA trap; CREATE TABLE trap.r (); CREATE TABLE trap.pg_class ();
        CREATE DOMAIN trap.text AS bool; CREATE DOMAIN trap.oid AS bool;
        DO $$ DECLARE o record; BEGIN
          FOR o IN SELECT * FROM (SELECT oid AS id, oprname, oprleft::regtype l, oprright::regtype r,
              oprresult::regtype result FROM pg_operator WHERE oid < 16384) s
            WHERE l::text ~ '^(oid|integer|smallint|name|text|"char")$'
              AND r::text ~ '^(oid|integer|smallint|name|text|"char")$' LOOP
            EXECUTE format('CREATE FUNCTION trap.f%s(%s, %s) RETURNS %s LANGUAGE plpgsql AS %L',
              o.id, o.l, o.r, o.result, format($body$DECLARE caller pg_catalog.text; BEGIN
                GET DIAGNOSTICS caller = PG_CONTEXT;
                -- The engine's own query in pg_get_viewdef is the one that we cannot qualify.
                ASSERT pg_catalog.texticlike(caller, '%%pg_rewrite WHERE ev_class = $1%%');
                RETURN $1 OPERATOR(pg_catalog.%s) $2; END$body$, o.oprname));
            EXECUTE format('CREATE OPERATOR trap.%s (LEFTARG = %s, RIGHTARG = %s, FUNCTION = trap.f%s)',
              o.oprname, o.l, o.r, o.id);
          END LOOP;
        END $$;
        CREATE FUNCTION trap.format_type(oid, int) RETURNS int LANGUAGE sql AS 'SELECT 1 / 0';
        CREATE FUNCTION trap.unnest(name[]) RETURNS int LANGUAGE sql AS 'SELECT 1 / 0';
        """);
    try (Connection connection = database.connect()) {
      var queries = new Queries(connection);
      queries.execute("SET search_path = trap, public, pg_catalog; CREATE TEMP TABLE mine ()");
      if (queries.cell("SHOW server_version_num").compareTo("190000") < 0) {
        queries.execute("SET standard_conforming_strings = off");
      }
      queries.execute("LOAD 'plpgsql'"); // so that its settings are listed from the start
      List<String> settings = queries.cells("SHOW ALL");
      WatchedCatalog watched = Catalogs.watch(connection, Set.of());
      var read = new Reading(watched.catalog(), "public");
      assertThat(read.catalog().searchPath()).containsExactly("trap", "public", "pg_catalog");
      assertThat(read.catalog().relations()).noneMatch(each -> each.name().name().equals("mine"));
      assertThat(read.relation("mv").definition())
          .contains(" 'a\\b'::pg_catalog.text", "FROM public.r");
      database.execute("INSERT INTO q DEFAULT VALUES");
      assertThat(watched.fingerprint(Set.of(read.name("r")), Set.of("a\\b")).holds(connection))
          .isTrue();
      assertThat(watched.refreshed(connection)).isSameAs(watched);
      assertThat(connection.getAutoCommit()).isTrue();
      assertThat(queries.cells("SHOW ALL")).isEqualTo(settings);
    }
  }

  @Test
  void leavesTheCallersTransactionAsItWas() throws SQLException {
    try (Connection connection = database.execute(VARIED).connect()) {
      var queries = new Queries(connection);
      connection.setAutoCommit(false);
      queries.execute("INSERT INTO q DEFAULT VALUES; SET LOCAL TimeZone = 'Asia/Tokyo'");
      Catalogs.read(connection, Set.of());
      assertThat(queries.cells("SELECT count(*), current_setting('TimeZone') FROM q"))
          .containsExactly("1", "Asia/Tokyo");
    }
  }

  @Test
  void doesNotWaitForALockedTableAndCatchesUpLater() throws SQLException {
    database.execute(VARIED + "CREATE VIEW free AS SELECT 1");
    try (Connection migration = database.connect();
        Connection connection = database.connect()) {
      migration.setAutoCommit(false);
      new Queries(migration).execute("LOCK TABLE r");
      WatchedCatalog watched = Catalogs.watch(connection, Set.of());
      var read = new Reading(watched.catalog(), "public");
      assertThat(read.relation("mv").definition()).isNull();
      assertThat(read.relation("free").definition()).isNotNull();
      migration.rollback();
      assertThat(
              new Reading(watched.refreshed(connection).catalog(), "public")
                  .relation("mv")
                  .definition())
          .isNotNull();
    }
  }

  @Test
  void printsEveryShippedView() throws SQLException {
    assertThat(Reading.of(database, "pg_catalog", "information_schema").catalog().relations())
        .allMatch(Relation::system)
        .filteredOn(Relation::isView)
        .hasSizeGreaterThan(100)
        .allMatch(view -> view.definition() != null);
  }

  @Test
  void leavesNothingBehindForPgBouncersNextClient() throws SQLException {
    try (PgBouncer bouncer = PgBouncer.before(database.execute(VARIED).asReader())) {
      for (int client = 0; client < 2; client++) {
        try (Connection connection = bouncer.dataSource().getConnection()) {
          for (int i = 0; i < 6; i++) {
            WatchedCatalog watched = Catalogs.watch(connection, Set.of());
            assertThat(
                    watched
                        .fingerprint(Set.of(new QualifiedName("public", "p")), Set.of())
                        .holds(connection))
                .isTrue();
          }
          assertThat(new Queries(connection).cells("SELECT statement FROM pg_prepared_statements"))
              .isEmpty();
        }
      }
    }
  }
}
