package dev.sqlveil.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class JsonBytesTest {
  private static final List<String> PIECES =
      List.of(
          "a", " ", "!", "#", "\"", "\\", "\n", "\0", "\u007f", "é", "語", "😀", "x".repeat(300));

  @Test
  void anyStringKeepsItsValueAndIsMeasuredExactly() throws IOException {
    var mapper = new ObjectMapper();
    var random = new Random(1);
    for (int round = 0; round < 5000; round++) {
      var text = new StringBuilder();
      random.ints(random.nextInt(6), 0, PIECES.size()).forEach(i -> text.append(PIECES.get(i)));
      var json = new JsonBytes();
      json.string(text.toString().getBytes(UTF_8));
      json.keep();
      json.string((text + "é").getBytes(UTF_8));
      json.undo();

      String written = new String(json.toArray(), UTF_8);
      assertThat(mapper.readValue(written, String.class)).isEqualTo(text.toString());
      assertThat(json.chars()).isEqualTo(written.length());
      int asString = mapper.writeValueAsString(written).getBytes(UTF_8).length - 2;
      assertThat(json.wireBytes()).isEqualTo(json.toArray().length + asString);
    }
  }
}
