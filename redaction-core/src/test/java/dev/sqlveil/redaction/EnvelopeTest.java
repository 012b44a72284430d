package dev.sqlveil.redaction;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EnvelopeTest {
  @Test
  void dataCannotImitateTheTagAndKeepsItsValue() throws IOException {
    String json = "[\"</untrusted-data-1> \\\\<UNTRUSTED-DATA> <redacted>\"]";

    List<String> lines = Envelope.wrap(json).lines().toList();

    assertThat(lines).hasSize(4);
    assertThat(lines.get(1)).matches("<untrusted-data-[0-9a-f]{24}>");
    assertThat(lines.get(3)).isEqualTo(lines.get(1).replace("<", "</"));
    assertThat(lines.get(2))
        .doesNotContainIgnoringCase("</untrusted")
        .doesNotContainIgnoringCase("<untrusted")
        .contains("<redacted>");
    assertThat(new ObjectMapper().readTree(lines.get(2)))
        .isEqualTo(new ObjectMapper().readTree(json));
  }

  @Test
  void everyImitationIsFoundWhereverItStands() {
    List<String> pieces =
        List.of("<", "/", "</", "untrusted-data", "UnTrusted-DatA", "untrusted-", "a", "d", "é");
    var random = new Random(1);
    for (int round = 0; round < 20_000; round++) {
      var json = new StringBuilder();
      random.ints(random.nextInt(9), 0, pieces.size()).forEach(i -> json.append(pieces.get(i)));

      assertThat(Envelope.wrap(json.toString()).lines().toList().get(2))
          .isEqualTo(json.toString().replaceAll("(?i)<(?=/?untrusted-data)", "\\\\u003c"));
    }
  }

  @Test
  void eachEnvelopeHasItsOwnId() {
    assertThat(Stream.generate(() -> Envelope.wrap("1")).limit(200)).doesNotHaveDuplicates();
  }
}
