package dev.sqlveil.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TicketsTest {
  @Test
  void noTicketIsGoodTwiceOrForAnotherSubjectEvenOnceItIsForgotten() {
    var random = new Random(6);
    var tickets = new Tickets();
    List<String> issued = new ArrayList<>();
    var redeemed = new BitSet();
    for (int round = 0; round < 15_000; round++) {
      issued.add(tickets.issue("subject " + round));
      int chosen = random.nextInt(4) == 0 ? random.nextInt(issued.size()) : round;

      assertThat(tickets.redeem(issued.get(chosen), "subject " + (chosen + 1))).isFalse();
      if (tickets.redeem(issued.get(chosen), "subject " + chosen)) {
        assertThat(redeemed.get(chosen)).isFalse();
        redeemed.set(chosen);
      }
    }

    assertThat(redeemed.cardinality()).as("more than are remembered").isGreaterThan(10_000);
    assertThat(redeemed.stream()).noneMatch(i -> tickets.redeem(issued.get(i), "subject " + i));
  }
}
