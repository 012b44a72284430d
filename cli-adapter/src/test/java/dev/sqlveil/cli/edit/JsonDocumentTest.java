package dev.sqlveil.cli.edit;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class JsonDocumentTest {
  private static final List<String> PATH = List.of("servers", "sqlveil");
  private static final List<String> GAPS =
      List.of("", " ", "\r\n\t", "/* \"servers\": { */", " // }, \uD83D\uDE00\n");

  @Test
  void addingAnEntryOnlyInsertsText() {
    var random = new Random(6);
    JsonNode entry = new ObjectMapper().createObjectNode().put("command", "a\"b");
    List<String> shapes =
        List.of(
            "{ }",
            "{ \"servers\" : { } }",
            "{ \"x\" : { \"servers\" : [ 1.10 , ] } , }",
            "{ \"a\" : \"//\" , \"servers\" : { \"other\" : { \"sqlveil\" : 1 } , } }");
    for (int i = 0; i < 400; i++) {
      String text =
          Arrays.stream(shapes.get(i % shapes.size()).split(" ", -1))
              .map(token -> GAPS.get(random.nextInt(GAPS.size())) + token)
              .collect(joining());
      JsonDocument merged = JsonDocument.of(text).merge(PATH, entry);

      assertThat(merged.get(PATH)).isEqualTo(entry);
      int at = Arrays.mismatch(text.toCharArray(), merged.text().toCharArray());
      assertThat(merged.text()).endsWith(text.substring(at));
    }
  }
}
