package dev.sqlveil.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.util.RawValue;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlainJsonTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "null",
        "[[],{},[null,true,false]]",
        "{\"a\":1,\"a\":2,\"\":{\"b\":[{}]}}",
        "[1,-0,4294967296,18446744073709551616,0.10,1e400,1.5E-7]",
        "\"\\u0000\\n\\\"\\\\/é😀\\u2028\""
      })
  void readsAndWritesAsTheMapperDoes(String text) throws IOException {
    Object value = PlainJson.read(text);

    assertThat(value).isEqualTo(Json.MAPPER.readValue(text, Object.class));
    assertThat(written(value)).isEqualTo(Json.MAPPER.writeValueAsString(value));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "[1", "{\"a\":", "{} {}", "[1,]", "1e99999999999"})
  void refusesWhatIsNotOneValue(String text) {
    assertThatIOException().isThrownBy(() -> PlainJson.read(text));
  }

  @Test
  void refusesDeepNestingBeforeTheStackEnds() {
    assertThatIOException().isThrownBy(() -> PlainJson.read("[".repeat(100_000)));
  }

  @Test
  void rawTextKeepsItsPlace() throws IOException {
    assertThat(written(List.of(1, new RawValue("{\"é\":2}"), 3))).isEqualTo("[1,{\"é\":2},3]");
  }

  private static String written(Object value) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (JsonGenerator json = PlainJson.FACTORY.createGenerator(bytes)) {
      PlainJson.write(json, value);
    }
    return bytes.toString(UTF_8);
  }
}
