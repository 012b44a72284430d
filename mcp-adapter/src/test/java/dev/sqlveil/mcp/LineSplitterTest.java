package dev.sqlveil.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LineSplitterTest {
  @Test
  void findsEachLineHoweverMuchOfTheLastWasRead() throws IOException {
    Random random = new Random(11);
    for (int round = 0; round < 200; round++) {
      List<String> lines =
          random
              .ints(8, 0, 16)
              .mapToObj(bits -> (bits + "x").repeat(random.nextInt(1 << bits)))
              .toList();
      String text =
          String.join("\n", lines) + (lines.get(7).isEmpty() || random.nextBoolean() ? "\n" : "");
      var splitter = new LineSplitter(new ByteArrayInputStream(text.getBytes(UTF_8)));

      for (String line : lines) {
        int wanted = random.nextInt(2 * line.length() + 2);
        assertThat(splitter.nextLine()).isTrue();
        assertThat(new String(splitter.readNBytes(wanted), UTF_8))
            .isEqualTo(line.substring(0, Math.min(wanted, line.length())));
      }
      assertThat(splitter.nextLine()).isFalse();
    }
  }
}
