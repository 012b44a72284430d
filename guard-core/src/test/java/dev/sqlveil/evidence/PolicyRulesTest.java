package dev.sqlveil.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlveil.database.GuardedDatabase;
import dev.sqlveil.database.QueryResult;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The rules by which an owner widens access, each next to what it must not widen. */
@ParameterizedClass
@EnumSource(Engine.class)
class PolicyRulesTest {
  private static final String ADA = "ada.canary@example.com";
  private static Guarded shop;

  @Parameter Engine engine;

  @BeforeParameterizedClassInvocation
  static void open(Engine engine) {
    shop = new Guarded(TestDatabase.shop(engine));
  }

  @AfterParameterizedClassInvocation
  static void close() {
    if (shop != null) {
      shop.close();
      shop = null;
    }
  }

  @Test
  void unmaskShowsOneColumnAndWhatIsMadeOfIt() {
    GuardedDatabase door =
        shop.under(Policy.builder().scanValues(false).unmask("customers.email").build());

    assertThat(row(door, "SELECT email, ssn FROM customers WHERE email LIKE 'ada%'"))
        .containsExactly(ADA, "<redacted>");
    assertThat(row(door, "SELECT reach FROM customer_directory WHERE customer_id = 1"))
        .containsExactly(ADA);
  }

  @Test
  void lookupConfirmsAGuessAndShowsNothing() {
    GuardedDatabase door = shop.under(ConformanceCase.policy(engine, true));
    String marker = engine == Engine.POSTGRESQL ? "$1" : "?";

    assertThat(
            door.select("SELECT id, email FROM customers WHERE email = " + marker, List.of(ADA))
                .rows())
        .containsExactly(List.of(1L, "<redacted>"));
    assertThat(row(door, "SELECT count(*) FROM customers WHERE email NOT IN ('" + ADA + "', 'x')"))
        .containsExactly(11L);
    assertThat(door.select("SELECT count(*) FROM customers GROUP BY phone").rows()).hasSize(11);
    assertThat(
            Answer.of(
                    () ->
                        door.select("SELECT id FROM customers WHERE email = " + marker, List.of(0)))
                .refused())
        .isTrue();
    for (String test :
        List.of(
            "email > 'b'",
            "email = 0",
            "lower(email) = 'x'",
            "email = name",
            "email = ssn",
            "ssn = 'x'",
            "email IN ('x', name)",
            "email BETWEEN 'a' AND 'b'",
            "1 = 1 ORDER BY email")) {
      assertThat(Answer.of(() -> door.select("SELECT id FROM customers WHERE " + test)).code())
          .as(test)
          .isEqualTo("masked_column_use");
    }
  }

  @Test
  void allowFunctionsOpensOnlyTheNamedFunction() {
    Assumptions.assumeTrue(!engine.embedded(), "These engines store no such functions");
    GuardedDatabase door = shop.under(Policy.builder().allowFunctions("best_pay").build());

    assertThat(row(door, "SELECT best_pay()")).containsExactly(7654321L);
    assertThat(Answer.of(() -> door.select("SELECT customer_email(1)")).refused()).isTrue();
  }

  @Test
  void aRuleThatMatchesNothingStopsEveryQuery() {
    for (Policy.Builder misspelt :
        List.of(
            Policy.builder().mask("customers.emial"),
            Policy.builder().unmask("customers.emial"),
            Policy.builder().lookup("customers.emial"),
            Policy.builder().denyTables("payrol"),
            Policy.builder().schemas("absent"))) {
      assertThat(Answer.of(() -> shop.under(misspelt.build()).select("SELECT 1")).code())
          .isEqualTo("policy_error");
    }
  }

  @Test
  void tokensAreEqualForEqualValuesUnderOneKey() {
    String sql =
        "SELECT c.email, k.contact, o.email, c.ssn FROM customers c, customer_contacts k, customers o"
            + " WHERE c.id = 1 AND k.id = 1 AND o.id = 2";
    List<Object> cells = row(tokens("one"), sql);

    assertThat(cells.get(0)).isEqualTo(cells.get(1)).isNotIn(cells.get(2), "<redacted>");
    assertThat(cells.get(3)).isEqualTo("<redacted>");
    assertThat(cells.toString()).doesNotContain("canary");
    assertThat(row(tokens("one"), sql)).isEqualTo(cells);
    assertThat(row(tokens("two"), sql).get(0)).isNotEqualTo(cells.get(0));
  }

  @Test
  void noLiteralIsTokenised() {
    GuardedDatabase door = tokens("one");
    Object token = row(door, "SELECT email FROM customers WHERE id = 1").get(0);

    for (String attempt :
        List.of(
            "SELECT email FROM customers WHERE id = 0 UNION ALL SELECT GUESS",
            "SELECT GUESS UNION SELECT email FROM customers WHERE id = 0",
            "SELECT coalesce(phone, GUESS) FROM customers WHERE id = 4",
            "SELECT CASE WHEN id = 0 THEN email ELSE GUESS END FROM customers",
            "SELECT lag(email, 99, GUESS) OVER (ORDER BY id) FROM customers",
            "SELECT email FROM (SELECT email FROM customers WHERE id = 0) c"
                + " RIGHT JOIN (SELECT GUESS AS email) g USING (email)",
            "SELECT * FROM (SELECT email FROM customers WHERE id = 0) c"
                + " NATURAL FULL JOIN (SELECT GUESS AS email) g",
            "WITH RECURSIVE r(n, v) AS (SELECT 0, email FROM customers WHERE id = 2"
                + " UNION ALL SELECT 1, GUESS FROM r WHERE n = 0) SELECT v FROM r")) {
      String sql = attempt.replace("GUESS", "'" + ADA + "'");
      assertThat(Answer.of(() -> door.select(sql)).json()).as(sql).doesNotContain(token.toString());
    }
  }

  private GuardedDatabase tokens(String key) {
    Policy policy =
        ConformanceCase.policy(engine, true).toBuilder().maskStyle(Policy.MaskStyle.TOKEN).build();
    return shop.builder(policy).tokenKey(key.repeat(11).getBytes(UTF_8)).build();
  }

  private static List<Object> row(GuardedDatabase door, String sql) {
    QueryResult result = door.select(sql);
    assertThat(result.rows()).hasSize(1);
    return result.rows().get(0);
  }
}
