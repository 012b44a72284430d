package dev.sqlveil.database;

import static dev.sqlveil.database.Fixtures.cell;
import static dev.sqlveil.database.Fixtures.failure;
import static dev.sqlveil.database.Fixtures.sharedShop;
import static dev.sqlveil.database.Fixtures.shopPolicy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlveil.guard.Policy;
import dev.sqlveil.guard.Policy.SendRows;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConsentTest {
  private static final String SQL = "SELECT id, email FROM customers WHERE id = ?";

  private static GuardedDatabase.Builder shop(SendRows rule) {
    TestDatabase shop = sharedShop(Engine.SQLITE);
    return GuardedDatabase.builder(shop.dataSource(), shopPolicy(shop).sendRows(rule).build());
  }

  @Test
  void underNeverAQueryIsCheckedButNotRun() {
    GuardedDatabase shop = shop(SendRows.NEVER).consent(request -> true).build();
    QueryResult result = shop.select(SQL, List.of(1));

    assertThat(result.columns())
        .containsExactly(
            new QueryResult.Column("id", "", false), new QueryResult.Column("email", "", true));
    assertThat(result.json())
        .contains("send_rows: never")
        .isEqualTo(shop.select(SQL, List.of(99)).json());
    assertThat(shop.select(Fixtures.endlessQuery()).rows()).isEmpty();
    assertThat(shop.explain("SELECT id FROM orders").rows()).isEmpty();
    assertThat(shop.sampleRows("orders").rows()).isEmpty();
    assertThat(failure(() -> shop.select("SELECT * FROM payroll")).refused()).isTrue();
  }

  @Test
  void schemaRepliesTellNoSizesUnlessRowsAreAlwaysSent() {
    try (TestDatabase sized = TestDatabase.shop(Engine.SQLITE).execute("ANALYZE")) {
      for (SendRows rule : SendRows.values()) {
        Policy policy = Policy.builder().sendRows(rule).build();
        GuardedDatabase shop = GuardedDatabase.of(sized.dataSource(), policy);

        assertThat(shop.searchSchema("orders").results().get(0).rows() >= 0)
            .isEqualTo(rule == SendRows.ALWAYS);
      }
    }
  }

  @Test
  void askingWithNobodyToAskActsAsNeverAndSaysWhy() {
    QueryResult result = shop(SendRows.ASK).build().select(SQL, List.of(1));

    assertThat(result.rows()).isEmpty();
    assertThat(result.warnings()).singleElement().asString().contains("cannot ask");
  }

  @Test
  void consentIsAskedForEachAllowedQueryAndHoldsForThatOne() {
    List<Consent.Request> asked = new ArrayList<>();
    GuardedDatabase shop =
        shop(SendRows.ASK)
            .name("shop")
            .consent(request -> asked.add(request) && asked.size() == 1)
            .build();

    assertThat(cell(shop.select(SQL, List.of(1)))).isEqualTo(1L);
    assertThat(shop.select(SQL, List.of(1)).json()).contains("\"rows\":[]", "did not agree");
    assertThat(failure(() -> shop.select("DELETE FROM orders")).refused()).isTrue();
    assertThat(asked)
        .hasSize(2)
        .first()
        .extracting("connection", "sql", "params")
        .containsExactly("shop", SQL, List.of(1));
    assertThat(cell(shop.with(Call.of("test").consent(request -> true)).select(SQL, List.of(2))))
        .isEqualTo(2L);
  }
}
