package dev.sqlveil.database;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sqlveil.database.Description.Field;
import dev.sqlveil.database.Description.Table;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.guard.SqlGuard;
import dev.sqlveil.guard.Verdict;
import dev.sqlveil.redaction.Envelope;
import dev.sqlveil.redaction.Redactor;
import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.Catalogs;
import dev.sqlveil.schema.Column;
import dev.sqlveil.schema.Extensions;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SchemaGuideTest {
  private static final Policy SHOP_POLICY =
      Policy.builder()
          .autoMask(false)
          .denyTables("payroll")
          .mask("customers.email", "patients.illness", "patients.pin")
          .build();

  private static Catalog read(TestDatabase database) throws SQLException {
    try (Connection connection = database.connect()) {
      return Catalogs.read(connection, Set.of());
    }
  }

  private static Catalog read(Engine engine, String ddl) throws SQLException {
    try (TestDatabase database = TestDatabase.create(engine).execute(ddl)) {
      return read(database);
    }
  }

  private static SchemaGuide guide(Catalog catalog, Policy policy) {
    return guide(catalog, policy, null);
  }

  private static SchemaGuide guide(Catalog catalog, Policy policy, IndexCache cache) {
    SqlGuard guard = SqlGuard.of(catalog.dialect(), catalog, policy);
    Redactor redactor = Redactor.builder().secret("canary-pw").build();
    return SchemaGuide.of(catalog, guard, policy, redactor, cache);
  }

  /** Each engine's own ways for a schema to tell of denied tables and masked values. */
  private static String telltales(Engine engine) {
    String common =
        """
        CREATE VIEW one_patient AS SELECT id FROM patients WHERE pin = 86420 OR illness = 'canarypox';
        CREATE VIEW open_tickets AS SELECT id FROM tickets WHERE subject = 'Refund';
        CREATE INDEX bonus_by_payroll ON bonuses (staff);
        """;
    String bonuses =
        """
        CREATE TABLE bonuses (id int PRIMARY KEY, staff int, customer_id int,
          source varchar(80) DEFAULT 'postgresql://app:canary-pw@db/shop',
          FOREIGN KEY (staff) REFERENCES payroll (id));
        """;
    return bonuses
        + switch (engine) {
          case POSTGRESQL ->
              """
              CREATE TYPE illness AS ENUM ('canarypox', 'none');
              CREATE TABLE patients (id int PRIMARY KEY, illness illness DEFAULT 'canarypox',
                pin int DEFAULT 86420 CHECK (pin <> 86420));
              CREATE INDEX ON patients ((pin + 86420));
              CREATE SEQUENCE payroll_id_seq OWNED BY payroll.id;
              CREATE SEQUENCE internal.counter;
              ALTER TABLE bonuses ADD n int DEFAULT nextval('payroll_id_seq'), ADD earlier payroll,
                ADD m int DEFAULT nextval('internal.counter'), ADD k int REFERENCES internal.api_keys;
              COMMENT ON TABLE bonuses IS 'Added to PAYROLL; see internal.api_keys and api_keys';
              """;
          case MYSQL, MARIADB ->
              """
              CREATE TABLE patients (id int PRIMARY KEY,
                illness enum('canarypox', 'none') DEFAULT 'canarypox',
                pin int DEFAULT 86420, CHECK (pin <> 86420)) COMMENT 'Not on the payroll';
              """;
          case DUCKDB ->
              """
              CREATE TYPE illness AS ENUM ('canarypox', 'none');
              CREATE TABLE patients (id int PRIMARY KEY, illness illness DEFAULT 'canarypox',
                pin int DEFAULT 86420 CHECK (pin <> 86420));
              CREATE INDEX by_pin ON patients ((pin + 86420));
              COMMENT ON TABLE bonuses IS 'Added to PAYROLL; see internal.api_keys and api_keys';
              """;
          case SQLITE ->
              """
              CREATE TABLE patients (id int PRIMARY KEY, -- see payroll
                illness text DEFAULT 'canarypox' CHECK (illness IN ('canarypox', 'none')),
                pin int DEFAULT 86420);
              CREATE VIEW sick AS SELECT id FROM patients /* canarypox */ WHERE illness = "canarypox";
              """;
        }
        + common;
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void noReplyTellsOfDeniedTablesOrMaskedValues(Engine engine, @TempDir Path folder)
      throws SQLException, IOException {
    Catalog catalog;
    Policy policy;
    try (TestDatabase shop = TestDatabase.shop(engine).execute(telltales(engine))) {
      catalog = read(shop);
      policy = SHOP_POLICY.toBuilder().schemas(shop.defaultSchema()).build();
    }
    SchemaGuide guide = guide(catalog, policy, new IndexCache(folder, "shop"));
    List<String> replies = new ArrayList<>(List.of(guide.orient().json()));
    for (String name : guide.orient().mostConnected()) {
      replies.add(guide.describe(List.of(name), true).json());
      replies.add(guide.search(name).json());
      replies.add(guide.joinPath(name, "bonuses").json());
    }
    replies.add(guide.describe(List.of("payrol", "api_key", "former_staf"), true).json());
    replies.add(guide.search("payroll salary token owner canarypox 86420").json());
    replies.add(Files.readString(folder.toFile().listFiles()[0].toPath(), ISO_8859_1));

    assertThat(String.join("\n", replies))
        .contains("bonuses", "one_patient", "'Refund'")
        .doesNotContainIgnoringCase(
            "payroll", "salary", "former_staff", "internal", "api_keys", "canary", "86420");
    assertThat(guide.search("canarypox").results()).isEmpty();
    assertThat(guide.describe(List.of("patients"), false).objects().get(0).columns())
        .filteredOn(Field::masked)
        .map(Field::name)
        .containsExactly("illness", "pin");
    assertThat(guide.describe(List.of("payroll"), true).json().replace("payroll", "nothing"))
        .isEqualTo(guide.describe(List.of("nothing"), true).json());
    assertThat(error(() -> guide.joinPath("orders", "payroll")).replace("payroll", "nothing"))
        .isEqualTo(error(() -> guide.joinPath("orders", "nothing")))
        .contains("unknown_table");
  }

  @Test
  void namesThatOnlyResembleADeniedOneStay() throws SQLException {
    Catalog catalog =
        read(
            Engine.POSTGRESQL,
            """
            CREATE TABLE pay (); CREATE TABLE pay_periods (id serial, due timestamptz);
            CREATE TABLE zone (); CREATE SCHEMA due; CREATE TABLE due.t ();
            COMMENT ON TABLE pay_periods IS 'When a payment is due.'""");
    Table table =
        guide(catalog, Policy.builder().denyTables("pay", "zone").schemas("public").build())
            .describe(List.of("pay_periods"), false)
            .objects()
            .get(0);
    assertThat(table.comment()).isEqualTo("When a payment is due.");
    assertThat(table.columns().get(0).defaultValue()).contains("pay_periods_id_seq");
    assertThat(table.columns().get(1).type()).isEqualTo("timestamp with time zone");
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void oddNamesComeBackReadyForSqlAndForTheOtherTools(Engine engine) throws SQLException {
    List<String> names =
        List.of("a b", "a.b", "q\"uo`te", "it's", "Größe", "顧客", "order", "User", "1st", "x;--?");
    StringBuilder ddl = new StringBuilder("CREATE TABLE hub (id int PRIMARY KEY);");
    for (String name : names) {
      ddl.append(
          "CREATE TABLE %1$s (%1$s int, marker int, FOREIGN KEY (%1$s) REFERENCES hub (id));"
              .formatted(engine.dialect().quote(name)));
    }
    try (TestDatabase database = TestDatabase.create(engine).execute(ddl.toString());
        Connection connection = database.connect()) {
      Catalog catalog = read(database);
      SqlGuard guard = SqlGuard.of(engine.dialect(), catalog, Policy.defaults());
      SchemaGuide guide = guide(catalog, Policy.defaults());
      for (String name : names) {
        String spelt = guide.search(name).results().get(0).name();
        assertThat(guide.table(spelt).name().name()).isEqualTo(name);
        assertThat(guide.table(name).name().name()).isEqualTo(name);
        String column =
            guide.describe(List.of(spelt), true).objects().get(0).columns().get(0).name();
        String sql = "SELECT " + column + " " + guide.joinPath("hub", spelt).paths().get(0).sql();
        Verdict verdict = guard.check(sql);
        assertThat(verdict.violations()).as(sql).isEmpty();
        try (PreparedStatement query =
            connection.prepareStatement(verdict.query().orElseThrow().sql())) {
          assertThat(query.executeQuery().getMetaData().getColumnLabel(1)).isEqualTo(name);
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void theGuardTakesEveryKeywordAsTheGuideSpellsIt(Engine engine) throws SQLException {
    boolean mysql = engine.family().equals("mysql");
    Set<String> keywords = new TreeSet<>();
    try (TestDatabase database = TestDatabase.create(mysql ? engine : Engine.POSTGRESQL);
        Connection connection = database.connect();
        PreparedStatement query =
            connection.prepareStatement(
                "SELECT lower(word) FROM "
                    + (mysql ? "information_schema.KEYWORDS" : "pg_get_keywords()"));
        ResultSet rows = query.executeQuery()) {
      while (rows.next()) {
        keywords.add(rows.getString(1));
      }
    }
    List<Relation> tables =
        keywords.stream()
            .map(
                word ->
                    Relation.table(
                        new QualifiedName("main", word),
                        List.of(Column.of(word, "int")),
                        List.of()))
            .toList();
    Catalog catalog =
        new Catalog(engine.dialect(), "15", "main", List.of("main"), true, tables, Extensions.NONE);
    Policy policy = Policy.builder().autoMask(false).build();
    SqlGuard guard = SqlGuard.of(engine.dialect(), catalog, policy);
    SchemaGuide guide = guide(catalog, policy);

    assertThat(keywords)
        .hasSizeGreaterThan(400)
        .map(word -> guide.describe(List.of(word), false).objects().get(0).name())
        .filteredOn(
            name ->
                !guard
                    .check("SELECT %1$s, %1$s.%1$s FROM %1$s WHERE %1$s = 1".formatted(name))
                    .allowed())
        .isEmpty();
  }

  @Test
  void aHitHoldsWhatAQueryNeeds() throws SQLException {
    Catalog catalog =
        read(
            Engine.POSTGRESQL,
            """
            CREATE TYPE state AS ENUM ('new', 'paid');
            CREATE TABLE people (id int PRIMARY KEY, email varchar(80));
            CREATE TABLE bills (buyer int REFERENCES people, state state, person_id int, x int);
            COMMENT ON COLUMN bills.x IS 'Dunning level'""");
    assertThat(guide(catalog, Policy.defaults()).search("dunning").json())
        .isEqualTo(
            """
            {"results":[{"name":"bills","columns":["buyer int -> people(id)",\
            "state state('new','paid')","person_id int -> people(id) inferred",\
            "x int -- Dunning level"]},\
            {"name":"people","columns":["id int pk","email varchar masked"]}]}""");
  }

  @Test
  void aPathAvoidsMaskedColumnsOrSaysThatItCannot() throws SQLException {
    Catalog catalog =
        read(
            Engine.SQLITE,
            """
            CREATE TABLE people (id int PRIMARY KEY, email text UNIQUE);
            CREATE TABLE mails (id int PRIMARY KEY, email text REFERENCES people (email));
            CREATE TABLE opens (m int REFERENCES mails, p int REFERENCES people);
            CREATE TABLE bounces (email text REFERENCES people (email))""");
    SchemaGuide guide = guide(catalog, Policy.defaults());
    SchemaGuide lenient = guide(catalog, Policy.builder().lookup("*.email").build());

    assertThat(guide.joinPath("people", "mails").paths())
        .singleElement()
        .satisfies(path -> assertThat(path.sql()).contains("opens"))
        .satisfies(path -> assertThat(path.warnings().get(0)).contains("one people to many opens"));
    assertThat(guide.joinPath("bounces", "people").json()).contains("masked column");
    assertThat(lenient.joinPath("bounces", "people").paths().get(0).warnings()).isEmpty();
  }

  @Test
  void everyReplyIsJsonWithinItsLimit() throws SQLException, IOException {
    String name = "表".repeat(60);
    StringBuilder ddl = new StringBuilder();
    for (int i = 0; i < 150; i++) {
      ddl.append(
          "CREATE TABLE %1$s%2$d (id int PRIMARY KEY, email text, up int REFERENCES %1$s%3$d);"
              .formatted(name, i, Math.max(0, i - 1)));
    }
    ddl.append(
        IntStream.range(0, 1500)
            .mapToObj(i -> "password_" + i + " text")
            .collect(joining(",", "CREATE TABLE wide (", ", needle int)")));
    Catalog catalog = read(Engine.SQLITE, ddl.toString());
    List<String> many = IntStream.range(0, 50).mapToObj(i -> name + i * 5).toList();

    for (int limit : List.of(500, 3000, 20_000)) {
      SchemaGuide guide = guide(catalog, Policy.builder().maxResponseChars(limit).build());
      assertThat(size(guide.orient())).isLessThanOrEqualTo(Math.min(limit, 4000));
      for (Reply reply :
          List.of(
              guide.search("email", 1000),
              guide.describe(many, true),
              guide.describe(List.of("wide", name + 1), true),
              guide.joinPath(name + 0, name + 55))) {
        assertThat(size(reply)).isLessThanOrEqualTo(limit);
        assertThat(new ObjectMapper().readTree(reply.json()).isObject()).isTrue();
      }
      assertThat(guide.describe(List.of("wide"), false).warnings().get(0)).contains("table.column");
      assertThat(guide.describe(List.of("wide.need*"), false).json()).contains("needle");
    }
    assertThat(guide(catalog, Policy.defaults()).search("needle").json())
        .containsIgnoringCase("needle int");
  }

  @Test
  void badArgumentsAreNamed() throws SQLException {
    SchemaGuide guide =
        guide(
            read(
                Engine.POSTGRESQL,
                "CREATE SCHEMA a; CREATE SCHEMA b; CREATE TABLE a.twin (); CREATE TABLE b.twin ()"),
            Policy.defaults());
    assertThat(error(() -> guide.search(" "))).contains("invalid_arguments");
    assertThat(error(() -> guide.search("x".repeat(4001)))).contains("4000");
    assertThat(error(() -> guide.search("x", 0))).contains("at least 1");
    assertThat(error(() -> guide.describe(List.of(), false))).contains("1 to 50");
    assertThat(error(() -> guide.joinPath("twin", "a.twin"))).contains("a.twin or b.twin");
    assertThat(guide.describe(List.of("TWIN"), false).objects()).hasSize(2);
    assertThat(guide.describe(List.of("twni"), false).notFound().get(0).nearMatches()).hasSize(2);
  }

  @Test
  void anEmptyDatabaseHasAnEmptyMap() throws SQLException {
    SchemaGuide guide = guide(read(Engine.POSTGRESQL, "SELECT 1"), Policy.defaults());
    assertThat(guide.orient().tables()).isZero();
    assertThat(guide.search("anything").results()).isEmpty();
  }

  private static int size(Reply reply) {
    return Envelope.wrap(reply.json()).getBytes(UTF_8).length;
  }

  private static String error(Runnable call) {
    return catchThrowableOfType(SqlveilException.class, call::run).json();
  }
}
