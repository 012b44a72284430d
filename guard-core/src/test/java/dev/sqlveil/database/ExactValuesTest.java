package dev.sqlveil.database;

import static dev.sqlveil.database.Fixtures.cell;
import static dev.sqlveil.database.Fixtures.failure;
import static dev.sqlveil.database.Fixtures.guardedShop;
import static dev.sqlveil.database.Fixtures.oneConnection;
import static dev.sqlveil.database.Fixtures.openPolicy;
import static dev.sqlveil.database.Fixtures.parameter;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.TimeZone;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each table lists an expression or a stored value, and the JSON that must stand for it. */
class ExactValuesTest {
  private static final TimeZone ORIGINAL_ZONE = TimeZone.getDefault();

  private static final String POSTGRESQL_VALUES =
      """
      '{"n": 9007199254740993}'::jsonb | "{\\"n\\": 9007199254740993}"
      9007199254740991::int8 | 9007199254740991
      9007199254740993::int8 | "9007199254740993"
      19.90::numeric(5,2) | 19.90
      0.00000001::numeric | 0.00000001
      0.12345678901234567891 | "0.12345678901234567891"
      ARRAY[1.10, 0.12345678901234567891] | "{1.10,0.12345678901234567891}"
      ARRAY[[1,2],[3,NULL]] | "{{1,2},{3,NULL}}"
      'NaN'::float8 | "NaN"
      '-Infinity'::float4 | "-Infinity"
      'Infinity'::numeric | "Infinity"
      1e20::float8 | 1e+20
      1.1::float4 | 1.1
      0.1::float8 + 0.2::float8 | 0.30000000000000004
      'infinity'::date | "infinity"
      '0044-03-15 BC'::date | "0044-03-15 BC"
      '2021-03-14 02:30:00'::timestamp | "2021-03-14 02:30:00"
      '2021-01-01 00:00:00.5+00'::timestamptz | "2021-01-01 05:30:00.5+05:30"
      '2020-12-31 20:00:00+00'::timestamptz::date | "2021-01-01"
      '24:00:00'::time | "24:00:00"
      '1 mon 2 days 03:00'::interval | "1 mon 2 days 03:00:00"
      decode('00ff', 'hex') | "\\\\x00ff"
      B'1' | "1"
      true | true
      NULL::bool | null
      point(1, 2) | "(1,2)"
      chr(10) || '😀"' | "\\n😀\\""
      """;

  private static final String MYSQL_VALUES =
      """
      DATETIME = '2021-03-14 02:30:00' | "2021-03-14 02:30:00"
      DATETIME(3) = '2021-01-01 01:02:03.1' | "2021-01-01 01:02:03.100"
      DATETIME(6) = '1582-10-10 00:00:00' | "1582-10-10 00:00:00.000000"
      DATETIME(3) = '0000-01-01' | "0000-01-01 00:00:00.000"
      DATETIME = '0000-00-00' | "0000-00-00 00:00:00"
      DATETIME = '2020-00-15 01:00:00' | "2020-00-15 01:00:00"
      TIMESTAMP NULL = '2021-06-01 12:00:00' | "2021-06-01 12:00:00"
      DATETIME = NULL | null
      DATE = '0000-00-00' | "0000-00-00"
      DATE = '2020-00-15' | "2020-00-15"
      TIME(2) = '-838:59:58.5' | "-838:59:58.50"
      YEAR = 2020 | 2020
      TINYINT(1) = 5 | 5
      BIT(1) = 1 | "0x01"
      BIT(9) = 257 | "0x0101"
      BIGINT UNSIGNED = 18446744073709551615 | "18446744073709551615"
      INT UNSIGNED = 4294967295 | 4294967295
      INT(5) ZEROFILL = 42 | "00042"
      DECIMAL(20,10) = 0.00000001 | 0.0000000100
      FLOAT = 1.1 | 1.1
      DOUBLE = 1e20 | 1e20
      JSON = '{"n": 9007199254740993}' | "{\\"n\\": 9007199254740993}"
      BLOB = x'00ff' | "0x00FF"
      VARBINARY(4) = x'' | "0x"
      TEXT CHARACTER SET utf8mb4 = 'é😀' | "é😀"
      SET('a','b') = 'a,b' | "a,b"
      """;

  private static final String SQLITE_VALUES =
      """
      INTEGER = 'not a number' | "not a number"
      INTEGER = 9007199254740993 | "9007199254740993"
      TEXT = 12 | "12"
      BLOB = 12 | 12
      TEXT = x'00ff' | "X'00FF'"
      REAL = 2 | 2.0
      REAL = 1e999 | "Inf"
      DECIMAL(10,2) = 19.75 | 19.75
      BOOLEAN = 5 | 5
      DATE = '2021-03-14 02:30' | "2021-03-14 02:30"
      TIMESTAMP = 1700000000 | 1700000000
      REAL = NULL | null
      """;

  /** It skips 02:30 on 14 March 2021, and is not the server's. */
  @BeforeAll
  static void moveThisProcess() {
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
  }

  @AfterAll
  static void moveBack() {
    TimeZone.setDefault(ORIGINAL_ZONE);
  }

  private static List<String> side(String table, int side) {
    return table.lines().map(line -> line.split(" \\| ", -1)[side]).toList();
  }

  private static String rowsJson(QueryResult result) {
    String json = result.json();
    return json.substring(json.indexOf("\"rows\":") + 7, json.indexOf(",\"truncated\""));
  }

  private static String expectedJson(String table) {
    return "[[" + String.join(",", side(table, 1)) + "]]";
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "&prepareThreshold=-1", "&preferQueryMode=simple"})
  void postgresqlValuesStayTextHoweverOftenTheyAreRead(String options) {
    try (TestDatabase database = TestDatabase.create(Engine.POSTGRESQL)) {
      database.execute("ALTER DATABASE " + database.name() + " SET TimeZone = 'Asia/Kolkata'");
      try (HikariDataSource pool = oneConnection(database.jdbcUrl() + options)) {
        GuardedDatabase guarded = GuardedDatabase.of(pool, openPolicy().build());
        String sql = "SELECT " + String.join(", ", side(POSTGRESQL_VALUES, 0));
        for (int run = 0; run < 8; run++) {
          assertThat(rowsJson(guarded.select(sql))).isEqualTo(expectedJson(POSTGRESQL_VALUES));
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB", "SQLITE"})
  void storedValuesComeBackAsTheServerSpellsThem(Engine engine) {
    String table = engine == Engine.SQLITE ? SQLITE_VALUES : MYSQL_VALUES;
    try (TestDatabase database = store(engine, table)) {
      GuardedDatabase guarded = GuardedDatabase.of(database.dataSource(), openPolicy().build());
      assertThat(rowsJson(guarded.select("SELECT * FROM t"))).isEqualTo(expectedJson(table));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB", "SQLITE"})
  void aMaskedCellOfAnyTypeShowsOnlyWhetherItIsNull(Engine engine) {
    String table = engine == Engine.SQLITE ? SQLITE_VALUES : MYSQL_VALUES;
    try (TestDatabase database = store(engine, table)) {
      GuardedDatabase guarded =
          GuardedDatabase.of(database.dataSource(), openPolicy().mask("t.*").build());
      assertThat(guarded.select("SELECT * FROM t").rows().get(0))
          .isEqualTo(
              side(table, 1).stream()
                  .map(json -> json.equals("null") ? null : "<redacted>")
                  .toList());
    }
  }

  private static TestDatabase store(Engine engine, String table) {
    var columns = new StringBuilder();
    var values = new StringBuilder();
    for (String definition : side(table, 0)) {
      String[] parts = definition.split(" = ", 2);
      columns.append(", c").append(columns.length()).append(' ').append(parts[0]);
      values.append(", ").append(parts[1]);
    }
    return TestDatabase.create(engine)
        .execute(
            "%s CREATE TABLE t (%s); INSERT INTO t VALUES (%s);"
                .formatted(
                    engine == Engine.SQLITE ? "" : "SET sql_mode = '';",
                    columns.substring(2),
                    values.substring(2)));
  }

  @Test
  void theTypeOfAMaskedSqliteColumnDoesNotDependOnItsValues() {
    try (TestDatabase database = TestDatabase.create(Engine.SQLITE)) {
      database.execute("CREATE TABLE t (pin, code TEXT); INSERT INTO t VALUES (1, 'a')");
      GuardedDatabase guarded =
          GuardedDatabase.of(database.dataSource(), openPolicy().mask("t.*").build());
      QueryResult before = guarded.select("SELECT pin, code FROM t");
      database.execute("UPDATE t SET pin = 'text'");

      assertThat(guarded.select("SELECT pin, code FROM t").json()).isEqualTo(before.json());
      assertThat(before.columns()).extracting(QueryResult.Column::type).containsExactly("", "TEXT");
    }
  }

  @ParameterizedTest
  @EnumSource
  void equalNamesSurviveAndAnEmptyResultKeepsItsColumns(Engine engine) {
    GuardedDatabase shop = guardedShop(engine);
    String sql =
        "SELECT o.id, c.id FROM orders o JOIN customers c ON c.id = o.customer_id WHERE o.id = ";

    assertThat(shop.select(sql + 3).rows()).containsExactly(List.of(3L, 1L));
    assertThat(shop.select(sql + 0).columns())
        .extracting(QueryResult.Column::name)
        .containsExactly("id", "id");
  }

  @Test
  void theReplyHasItsDocumentedShape() {
    assertThat(
            guardedShop(Engine.POSTGRESQL)
                .select("SELECT id, contact FROM customer_contacts WHERE id = 1")
                .json())
        .isEqualTo(
            """
            {"columns":[{"name":"id","type":"int4"},{"name":"contact","type":"text","masked":true}],\
            "rows":[[1,"<redacted>"]],"truncated":false,"warnings":[]}\
            """);
  }

  @ParameterizedTest
  @EnumSource
  void parametersAreBoundAndStayData(Engine engine) {
    GuardedDatabase shop = guardedShop(engine);
    String count = "SELECT count(*) FROM orders WHERE ";
    String marker = parameter(engine);
    String text = "it's \\' OR 1=1 -- ? {fn now()} é😀";

    assertThat(cell(shop.select("SELECT " + marker, List.of(text)))).isEqualTo(text);
    assertThat(cell(shop.select(count + "total * 2 > " + marker, List.of(400.5)))).isEqualTo(1L);
    assertThat(cell(shop.select(count + "total = " + marker, List.of(new BigDecimal("19.75")))))
        .isEqualTo(1L);
    assertThat(
            cell(shop.select(count + "placed_at < " + marker, List.of(LocalDate.of(2025, 2, 1)))))
        .isEqualTo(2L);
    assertThat(cell(shop.select("SELECT substr('abc', " + marker + ")", List.of(3L))))
        .isEqualTo("c");
    assertThat(cell(shop.select(count + marker + " IS NULL", Arrays.asList((Object) null))))
        .isEqualTo(12L);
    assertThat(failure(() -> shop.select("SELECT " + marker, List.of(List.of(1)))).code())
        .isEqualTo("invalid_arguments");
    assertThat(failure(() -> shop.select("SELECT " + marker)).refused()).isTrue();
  }

  @Test
  void aPostgresqlStringParameterTakesTheTypeOfItsPlace() {
    GuardedDatabase shop = guardedShop(Engine.POSTGRESQL);
    UUID id = new UUID(1, 2);

    assertThat(
            cell(
                shop.select(
                    "SELECT count(*) FROM orders WHERE total > $2 AND placed_at::date >= $1"
                        + " AND $3 = '%s'::uuid AND ($4 IS NULL OR status = $4)".formatted(id),
                    List.of("2025-03-01", "100.5", id.toString(), "paid"))))
        .isEqualTo(2L);
  }
}
