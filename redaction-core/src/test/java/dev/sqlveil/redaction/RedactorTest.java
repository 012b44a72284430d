package dev.sqlveil.redaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RedactorTest {
  private final Redactor redactor = Redactor.defaults();

  static List<String> cases() throws IOException {
    return MarkedCases.read("text-cases.txt");
  }

  @ParameterizedTest
  @MethodSource("cases")
  void hidesExactlyWhatIsMarked(String marked) {
    String input = MarkedCases.input(marked);
    String expected =
        marked.replaceAll("«.*?»", "<redacted>").replaceAll("‹.*?›", "\"<redacted>\"");

    assertThat(redactor.redact(input)).isEqualTo(expected);
    assertThat(redactor.redact("\uFEFF" + input.replace("\n", "\r\n") + "\r\n"))
        .isEqualTo("\uFEFF" + expected.replace("\n", "\r\n") + "\r\n");
    assertThat(redactor.redact(expected)).isEqualTo(expected);
    if (input.equals(expected)) {
      assertThat(redactor.redact(input)).isSameAs(input);
    }
  }

  @Test
  void countsValuesNotLines() {
    assertThat(redactor.redactCounting("a@example.com\nsecret: |\n  a\n  b\n").count())
        .isEqualTo(2);
    assertThat(redactor.redactCounting("Password:\n\nnext").count()).isZero();
  }

  @Test
  void hidesLiteralSecretsInEachSpelling() {
    Redactor own =
        Redactor.builder().secret("p@ss \"w\"").secret("").build().withSecrets(List.of("test"));

    assertThat(own.redact("xp@ss \"w\"x p%40ss%20%22w%22 p@ss \\\"w\\\" latest test"))
        .isEqualTo("x<redacted>x <redacted> <redacted> latest <redacted>");
    assertThat(redactor.redact("test")).isEqualTo("test");
  }

  @Test
  void takesOwnFieldsAndPatterns() {
    Redactor own =
        Redactor.builder().field("badge_no").pattern("EMP-\\d{6}").pattern("^x*$").build();

    assertThat(own.redact("staffBadgeNo=7 by EMP-123456\n\nxx\r\n"))
        .isEqualTo("staffBadgeNo=<redacted> by <redacted>\n\n<redacted>\r\n");
    assertThat(own.redactJson("{\"BADGE-NO\":7}").text())
        .isEqualTo("{\"BADGE-NO\":\"<redacted>\"}");
    assertThatIllegalArgumentException().isThrownBy(() -> Redactor.builder().pattern("(a)\\1"));
    assertThatIllegalArgumentException().isThrownBy(() -> Redactor.builder().field("-"));
  }

  @Test
  void redactsJsonByKeyAndKeepsTheRestAsWritten() {
    String json =
        """
        {"n": 1.10e400, "customer": {"name": "Ada", "id": 12345678901234567890123}, "product": {"name": "Hat"},
         "address": {"street": "1 Main", "country": "NO"}, "pin": 12, "email_verified": true, "phone": null,
         "ada@example.com": ["see \\u0061da@example.com"], "passwords": [{"old": "x"}]}""";

    assertThat(redactor.redactJson(json))
        .isEqualTo(
            new Redacted(
                """
        {"n": 1.10e400, "customer": {"name": "<redacted>", "id": 12345678901234567890123}, "product": {"name": "Hat"},
         "address": {"street": "<redacted>", "country": "NO"}, "pin": "<redacted>", "email_verified": true, "phone": null,
         "<redacted>": ["see <redacted>"], "passwords": [{"old": "<redacted>"}]}""",
                6));
  }

  @Test
  void redactsBrokenAndDeepJson() {
    assertThat(redactor.redactJson("{\"first_name\":\"Ada\",\"password\":\"x").text())
        .isEqualTo("{\"first_name\":\"<redacted>\",\"password\":\"<redacted>");
    String deep = "[".repeat(50_000) + "{\"surname\":\"%s\"}" + "]".repeat(50_000);
    assertThat(redactor.redactJson(deep.formatted("Brill")).text())
        .isEqualTo(deep.formatted("<redacted>"));
  }

  @Test
  void seesThroughColourCodesAndNoBreakSpaces() {
    for (String marked :
        List.of(
            "^[32m«4111111111111111»^[0m ^[1m«10.0.0.1»^[0m ^[1;4m«ada@example.com»^[m",
            "^[36mpwd^[0m=^[0;35m«hunter2» ^[3mtoken^[0m^[2m=^[0m«abc123» ^[36mrows^[0m=12",
            "«4111~1111~1111~1111», «+33~6~12~34~56~78», «DE89~3704~0044~0532~0130~00», 1~234~567")) {
      String text = marked.replace('^', '\u001B').replace('~', '\u00A0');
      assertThat(Redactor.defaults().redact(MarkedCases.input(text)))
          .isEqualTo(MarkedCases.expected(text));
    }
  }
}
