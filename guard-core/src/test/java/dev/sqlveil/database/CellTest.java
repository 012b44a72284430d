package dev.sqlveil.database;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class CellTest {
  private static final Pattern JSON_DECIMAL = Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?");

  @Test
  void aShortNumberIsBareExactlyIfJsonCanSpellIt() {
    var random = new Random(1);
    for (int round = 0; round < 20_000; round++) {
      var text = new StringBuilder();
      random.ints(random.nextInt(7), 0, 7).forEach(i -> text.append("-.0019,".charAt(i)));

      assertThat(Cell.exactNumber(text.toString()).kind() == Cell.Kind.BARE)
          .as("%s", text)
          .isEqualTo(JSON_DECIMAL.matcher(text).matches());
    }
  }
}
