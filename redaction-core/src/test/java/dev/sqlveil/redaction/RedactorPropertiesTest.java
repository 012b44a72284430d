package dev.sqlveil.redaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.FilterReader;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RedactorPropertiesTest {
  static final int ROUNDS = Integer.getInteger("rounds", 1);
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
  static final List<String> PIECES =
      List.of(
          "password",
          "token",
          "Cookie",
          "name",
          "value",
          "pin",
          "phone",
          "=",
          ":",
          ": ",
          "\"",
          "'",
          "`",
          "\\",
          "\n",
          "\r\n",
          "\t",
          " ",
          "  ",
          ",",
          ";",
          "&",
          "{",
          "}",
          "[",
          "]",
          "(",
          ")",
          "<",
          ">",
          "</",
          "<secret>",
          "<secret ",
          "<![CDATA[",
          "|",
          "@",
          "%40",
          "://",
          "/",
          ".",
          "-",
          "+",
          "$$",
          "a",
          "n",
          "u",
          "é",
          "\u0001",
          "1",
          "12",
          "4111111111111111",
          "a@b.io",
          "10.0.0.1",
          "::",
          "fe80",
          "db:5432",
          "Bearer ",
          "Basic ",
          " is ",
          " for ",
          "IDENTIFIED BY ",
          " --token ",
          "mysql -p",
          "eyJhbGciOiJI.",
          "-----BEGIN KEY-----",
          "-----END KEY-----",
          "null",
          "call ",
          "\u001B[0m",
          "\u00A0",
          "<redacted>");

  private final Redactor redactor = Redactor.defaults();
  private final Random random = new Random(5);

  @Test
  void streamingEqualsWholeAndKeepsLines() throws IOException {
    Redactor own = Redactor.builder().secret("a@b.io10").pattern("pin\\d+").build();
    for (int i = 0; i < 5000 * ROUNDS; i++) {
      String text = noise(40);
      Redacted whole = own.redactCounting(text);
      assertThat(stream(own, text, 7)).as(text).isEqualTo(whole);
      assertThat(whole.text().replaceAll("[^\r\n]", ""))
          .as(text)
          .isEqualTo(text.replaceAll("[^\r\n]", ""));
    }
  }

  @Test
  void noSecretIsCutInHalfWhereAWindowEnds() throws IOException {
    Redactor own = Redactor.builder().secret("literal-secret").pattern("EMP-\\d+").build();
    List<String> cases = new ArrayList<>(RedactorTest.cases());
    cases.add("literal-secret EMP-123456");
    int cut = StreamRedaction.WINDOW - TextScanner.LOOKAHEAD;
    for (String marked : cases) {
      String input = MarkedCases.input(marked);
      for (int edge : new int[] {cut - TextScanner.LOOKBEHIND, cut, StreamRedaction.WINDOW}) {
        String text =
            "~".repeat(edge - 1 - random.nextInt(input.length()))
                + " "
                + input
                + " "
                + "~".repeat(10_000);
        assertThat(stream(own, text, Integer.MAX_VALUE).equals(own.redactCounting(text)))
            .as(input)
            .isTrue();
      }
    }
  }

  @Test
  void streamingEqualsWholeOnLongNoisyLines() throws IOException {
    for (int i = 0; i < 20 * ROUNDS; i++) {
      String text =
          noise(100_000)
              .replace("\n", "")
              .replace("Cookie", "")
              .replace("$$", "")
              .replace("<!", "");
      assertThat(stream(redactor, text, 50_000).equals(redactor.redactCounting(text))).isTrue();
    }
  }

  @Test
  void aValueLongerThanAnyBufferIsHiddenWhole() throws IOException {
    String value = "a1B2".repeat(100_000);
    for (String form :
        List.of(
            "password=%s next",
            "{\"token\":\"%s\"}", "<secret>%s</secret>", "Cookie: %s", "Bearer %s")) {
      assertThat(stream(redactor, form.formatted(value), 5000))
          .isEqualTo(new Redacted(form.formatted("<redacted>"), 1));
    }
  }

  @Test
  void aLineIsWrittenBeforeTheNextIsRead() throws IOException {
    StringWriter out = new StringWriter();
    List<String> seen = new ArrayList<>();
    redactor.redact(
        new FilterReader(new StringReader("pwd=x\nnext\n")) {
          @Override
          public int read(char[] buffer, int offset, int length) throws IOException {
            seen.add(out.toString());
            return super.read(buffer, offset, 6);
          }
        },
        out);
    assertThat(seen.get(1)).isEqualTo("pwd=<redacted>\n");
  }

  @Test
  void jsonStaysValid() throws IOException {
    Redactor own =
        Redactor.builder().secret("token\":").pattern("pin.{3}").pattern("0132|n,").build();
    for (int i = 0; i < 10_000 * ROUNDS; i++) {
      Object value = List.of(value(3));
      String json =
          (i % 2 == 0 ? JSON.writer() : JSON.writerWithDefaultPrettyPrinter())
              .writeValueAsString(value);
      for (String redacted :
          List.of(redactor.redact(json), redactor.redactJson(json).text(), own.redact(json))) {
        assertThatCode(() -> JSON.readTree(redacted))
            .as("%s%n%s", json, redacted)
            .doesNotThrowAnyException();
      }
    }
  }

  /** Work that grew with the square of these would not end in any test run. */
  @Test
  void getsThroughLongRepetitions() {
    for (String piece : PIECES) {
      String unit = piece + PIECES.get(random.nextInt(PIECES.size()));
      for (String text :
          List.of(piece.repeat(200_000 / piece.length()), unit.repeat(200_000 / unit.length()))) {
        assertThat(redactor.redact(text + "\n\nend ada@example.com")).doesNotContain("ada@");
      }
    }
  }

  private Object value(int depth) throws IOException {
    return switch (random.nextInt(depth == 0 ? 3 : 7)) {
      case 0 ->
          List.of(4111111111111111L, -4111111111111111L, 5550132, 1.5e-300, true)
              .get(random.nextInt(5));
      case 1, 2 -> noise(8);
      case 3 -> List.of(value(depth - 1), value(depth - 1));
      case 4 -> JSON.writeValueAsString(value(depth - 1));
      default -> {
        Map<String, Object> object = new LinkedHashMap<>();
        object.put(PIECES.get(random.nextInt(7)), value(depth - 1));
        object.put(noise(3), value(depth - 1));
        yield object;
      }
    };
  }

  private String noise(int mostPieces) {
    StringBuilder text = new StringBuilder();
    for (int i = random.nextInt(mostPieces); i >= 0; i--) {
      text.append(PIECES.get(random.nextInt(random.nextInt(3) == 0 ? 15 : PIECES.size())));
    }
    return text.toString();
  }

  private Redacted stream(Redactor with, String text, int mostPerRead) throws IOException {
    StringWriter out = new StringWriter();
    long count =
        with.redact(
            new FilterReader(new StringReader(text)) {
              @Override
              public int read(char[] buffer, int offset, int length) throws IOException {
                return super.read(
                    buffer, offset, Math.min(length, 1 + random.nextInt(mostPerRead)));
              }
            },
            out);
    return new Redacted(out.toString(), (int) count);
  }
}
