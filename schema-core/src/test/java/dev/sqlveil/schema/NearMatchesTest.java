package dev.sqlveil.schema;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NearMatchesTest {
  private static final List<String> NAMES =
      List.of("customers", "customer_contacts", "orders", "order_items", "id", "email");

  @ParameterizedTest
  @CsvSource({
    "custmer, customers",
    "ORDER, orders",
    "OrderItems, order_items",
    "emial, email",
    "contacts, customer_contacts",
    "email_address, email"
  })
  void putsTheNearestFirst(String written, String meant) {
    assertThat(NearMatches.of(written, NAMES, 1)).containsExactly(meant);
  }

  @Test
  void suggestsNothingThatIsFar() {
    assertThat(NearMatches.of("payroll", NAMES, 3)).isEmpty();
    assertThat(NearMatches.of("x", NAMES, 3)).isEmpty();
    assertThat(NearMatches.of("orders".repeat(1000), NAMES, 3)).isEmpty();
  }
}
