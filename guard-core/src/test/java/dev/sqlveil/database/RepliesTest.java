package dev.sqlveil.database;

import static dev.sqlveil.database.Fixtures.cell;
import static dev.sqlveil.database.Fixtures.failure;
import static dev.sqlveil.database.Fixtures.guardedShop;
import static dev.sqlveil.database.Fixtures.sharedShop;
import static dev.sqlveil.database.Fixtures.shopPolicy;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.redaction.Redactor;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Masks, redaction, caps and plans. */
class RepliesTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  private static GuardedDatabase shop(Engine engine, UnaryOperator<Policy.Builder> change) {
    TestDatabase shop = sharedShop(engine);
    return GuardedDatabase.of(shop.dataSource(), change.apply(shopPolicy(shop)).build());
  }

  @ParameterizedTest
  @EnumSource
  void rowsAreCappedAtTheLimitAndNotBefore(Engine engine) {
    GuardedDatabase shop = shop(engine, policy -> policy.defaultRows(5).maxRows(12));
    String twelve = "SELECT id FROM orders";

    assertThat(shop.select(twelve).rowCount()).isEqualTo(5);
    assertThat(shop.select(twelve).warnings()).singleElement().asString().contains("raise limit");
    assertThat(shop.select(twelve, List.of(), 11).truncated()).isTrue();
    assertThat(shop.select(twelve, List.of(), 12).truncated()).isFalse();
    assertThat(shop.select("SELECT 1 FROM orders a, orders b", List.of(), 99).rowCount())
        .isEqualTo(12);
    assertThat(shop.sampleRows("orders", 3).truncated()).isFalse();
    assertThat(failure(() -> shop.select(twelve, List.of(), 0)).code())
        .isEqualTo("invalid_arguments");
  }

  @ParameterizedTest
  @EnumSource
  void aMaskedCellShowsWhetherItIsNullAndABlindedOneNotEvenThat(Engine engine) {
    QueryResult result =
        guardedShop(engine)
            .select("SELECT phone, lower(phone) FROM customers WHERE id IN (3, 4) ORDER BY id");

    assertThat(result.json())
        .contains("[[\"<redacted>\",\"<redacted>\"],[null,\"<redacted>\"]]")
        .doesNotContain("\"redacted\":");
    assertThat(result.columns()).allMatch(QueryResult.Column::masked);
  }

  @ParameterizedTest
  @EnumSource
  void tokensAreEqualForEqualValuesUnderOneKey(Engine engine) {
    TestDatabase shop = sharedShop(engine);
    Policy policy =
        shopPolicy(shop)
            .lookup("customers.password_hash")
            .maskStyle(Policy.MaskStyle.TOKEN)
            .build();
    GuardedDatabase.Builder keyed =
        GuardedDatabase.builder(shop.dataSource(), policy)
            .tokenKey("0123456789abcdef".getBytes(UTF_8));
    String sql = "SELECT password_hash, email FROM customers WHERE id <= 3 ORDER BY id";
    List<List<Object>> rows = keyed.build().select(sql).rows();

    assertThat(rows.get(0)).isEqualTo(rows.get(1)).isNotEqualTo(rows.get(2));
    assertThat(rows.get(0).toString()).matches("\\[<token:[0-9a-f]{16}>, <redacted>]");
    assertThat(keyed.build().select(sql).rows()).isEqualTo(rows);
    assertThat(GuardedDatabase.of(shop.dataSource(), policy).select(sql).rows()).isNotEqualTo(rows);
  }

  @ParameterizedTest
  @EnumSource
  void textAndJsonAreRedactedBeforeTheyAreCut(Engine engine) {
    String sql =
        "SELECT 'please write to ada.brill@example.org today', '{\"ssn\": 123456}', 'plain'";
    QueryResult result =
        shop(engine, policy -> policy.scanValues(true).maxCellChars(28)).select(sql);

    assertThat(result.rows())
        .containsExactly(
            List.of("please write to <redacted> …", "{\"ssn\": \"<redacted>\"}", "plain"));
    assertThat(result.json()).endsWith(",\"redacted\":2}");
    assertThat(result.truncated()).isTrue();
    assertThat(cell(guardedShop(engine).select(sql))).asString().contains("ada.brill@example.org");
  }

  @ParameterizedTest
  @EnumSource
  void aPlanOverMaskedColumnsIsTheSameInTwoWorlds(Engine engine) {
    try (TestDatabase shop = TestDatabase.shop(engine)) {
      GuardedDatabase guarded = GuardedDatabase.of(shop.dataSource(), shopPolicy(shop).build());
      String sql =
          "SELECT c.email, o.total FROM customers c JOIN orders o ON o.customer_id = c.id"
              + " WHERE c.id = 1 AND o.status = 'paid'";
      String before = guarded.explain(sql).json();
      shop.loadTwin();

      assertThat(guarded.explain(sql).json()).isEqualTo(before);
      assertThat(before)
          .containsPattern(
              "Scan .*on customers as c|\"c\",\"const\"|SEARCH c |SEQ_SCAN .*customers");
      assertThat(before).doesNotContain("canary", "cost=", "width=", "paid", "key_len", "=?");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aPlanIsGivenWithoutRunningTheQuery(Engine engine) {
    String estimate =
        switch (engine) {
          case POSTGRESQL -> "cost=";
          case MYSQL, MARIADB -> "{\"name\":\"rows\"";
          case SQLITE -> "SCAN";
          case DUCKDB -> "rows=";
        };
    assertThat(guardedShop(engine).explain(Fixtures.endlessQuery()).json()).contains(estimate);
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void whatTheServerCutsWithAMereWarningIsFlagged(Engine engine) {
    GuardedDatabase shop = guardedShop(engine);
    QueryResult cut = shop.select("SELECT length(group_concat(repeat(status, 50000))) FROM orders");
    QueryResult converted = shop.select("SELECT status + 1 FROM orders");

    assertThat(cut.truncated()).isTrue();
    assertThat(cut.warnings()).singleElement().asString().contains("GROUP_CONCAT");
    assertThat(converted.json()).endsWith("\"truncated\":false,\"warnings\":[]}");
  }

  @Test
  void aRowTooWideForTheReplyIsRefusedWithAdvice() {
    GuardedDatabase shop = shop(Engine.SQLITE, policy -> policy.maxResponseChars(1000));
    assertThat(failure(() -> shop.select("SELECT " + "id, ".repeat(100) + "1 FROM orders")).code())
        .isEqualTo("result_too_large");
  }

  @Test
  void anyRowsGiveValidJsonWithinEveryCap() throws Exception {
    var random = new Random(7);
    int[] alphabet = "a \"\\\n\u0001é漢😀".codePoints().toArray();
    for (int trial = 0; trial < 150; trial++) {
      boolean largest = trial % 30 == 0;
      Policy policy =
          Policy.builder()
              .maxResponseChars(largest ? 262_144 : 600 + random.nextInt(5000))
              .maxCellChars(largest ? 100_000 : 1 + random.nextInt(900))
              .build();
      int width = 1 + random.nextInt(4);
      var writer =
          new ResultWriter(
              policy,
              Redactor.defaults(),
              Collections.nCopies(width, new QueryResult.Column("c", "text", false)),
              1000);
      var row = new ResultWriter.Prepared[width];
      do {
        for (int i = 0; i < width; i++) {
          int[] text =
              random.ints(random.nextInt(1200), 0, alphabet.length).map(n -> alphabet[n]).toArray();
          row[i] =
              writer.prepare(
                  Cell.text(largest ? "漢".repeat(text.length) : new String(text, 0, text.length)));
        }
      } while (writer.acceptsRow() && writer.add(row));
      QueryResult result = writer.finish();
      String json = result.json();

      assertThat(json.length()).isLessThanOrEqualTo(policy.maxResponseChars());
      assertThat(json.getBytes(UTF_8).length + JSON.writeValueAsBytes(json).length)
          .isLessThan(1_001_000);
      assertThat(new String(json.getBytes(UTF_8), UTF_8)).as("no half of a pair").isEqualTo(json);
      JsonNode rows = JSON.readTree(json).get("rows");
      assertThat(rows.size()).isPositive().isEqualTo(result.rowCount());
      assertThat(result.truncated()).isTrue();
      assertThat(rows.valueStream().flatMap(JsonNode::valueStream))
          .allMatch(text -> text.asText().codePoints().count() <= policy.maxCellChars());
    }
  }

  @Test
  void aNumberTravelsBareOnlyIfADoubleKeepsIt() {
    var random = new Random(11);
    for (int trial = 0; trial < 5000; trial++) {
      var number =
          new BigDecimal(new BigInteger(1 + random.nextInt(70), random), random.nextInt(12));
      Cell cell = Cell.exactNumber((trial % 2 == 0 ? number : number.negate()).toPlainString());
      if (cell.kind() == Cell.Kind.BARE) {
        assertThat(BigDecimal.valueOf(number.doubleValue())).isEqualByComparingTo(number);
      } else {
        assertThat(number.precision()).isGreaterThan(15);
      }
    }
    assertThat(List.of("", "-", "1.", ".5", "01", "1e", "1.e5", "NaN", "1e999", "1 "))
        .allMatch(text -> Cell.floatingPoint(text).kind() == Cell.Kind.FORMATTED);
  }
}
