package dev.sqlveil.redaction;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LogRedactorTest {
  private final LogRedactor redactor = LogRedactor.of(Redactor.defaults());

  static List<String> cases() throws IOException {
    return MarkedCases.read("log-cases.txt");
  }

  @ParameterizedTest
  @MethodSource("cases")
  void hidesExactlyWhatIsMarked(String marked) {
    assertThat(redactor.redact(MarkedCases.input(marked)).text())
        .isEqualTo(MarkedCases.expected(marked));
  }

  @Test
  void noValueShowsWhateverItHolds() {
    List<String> pieces = new ArrayList<>(RedactorPropertiesTest.PIECES);
    pieces.addAll(
        List.of(
            "statement: ",
            "Key (",
            ")=(",
            ").",
            "--",
            "/*",
            "*/",
            "#",
            "select ",
            " from ",
            "ERROR:  ",
            "\n2024-01-04T09:00:00.123456Z\t    8 Query\t",
            "\n# Time: 240104  9:00:00\n",
            "parameters: "));
    Random random = new Random(5);
    for (int round = 0; round < 3000 * RedactorPropertiesTest.ROUNDS; round++) {
      StringBuilder noise = new StringBuilder("canary");
      for (int i = random.nextInt(8); i > 0; i--) {
        noise
            .append(pieces.get(random.nextInt(random.nextBoolean() ? 16 : pieces.size())))
            .append(random.nextBoolean() ? "canary" : "");
      }
      String value = noise.toString();
      String standard = value.replace("'", "''");
      String escaped = value.replace("\\", "\\\\").replace("'", "\\'");
      List<String> entries = new ArrayList<>();
      for (String message :
          List.of(
              "statement: SELECT '" + standard + "', \"t\", '" + standard + "'",
              "parameters: $1 = '" + standard + "', $2 = '" + standard + "'",
              "Key (a)=(" + value + ") already exists.",
              "Failing row contains (1, " + value + ").",
              "invalid input syntax for type integer: \"" + value + "\"")) {
        entries.add("2024-01-04 09:00:00 UTC [1] ERROR:  " + message.replace("\n", "\n\t"));
        entries.add(
            "2024-01-04 09:00:00.123 UTC,,,1,,a.b,1,,,,0,ERROR,22P02,\""
                + message.replace("\"", "\"\"")
                + "\",,,,,,,,,\"\"");
      }
      entries.add(
          "2024-01-04T09:00:00.123456Z\t    8 Query\tDO '" + escaped + "', '" + escaped + "'");
      for (String entry : entries) {
        assertThat(redactor.redact(entry).text()).as(entry).doesNotContain("canary");
      }
    }
  }
}
