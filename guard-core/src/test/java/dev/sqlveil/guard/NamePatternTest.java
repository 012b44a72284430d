package dev.sqlveil.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NamePatternTest {
  private final Random random = new Random(1);

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          email,                  true
          Customers.EMAIL,        true
          public.customers.email, true
          *.e*l,                  true
          "customers".*,          true
          customers,              false
          public.email,           false
          "*".email,              false
          "customers.email",      false
          a.public.customers.*,   false
          """)
  void alignsFromTheRight(String pattern, boolean matches) {
    assertThat(NamePattern.parse(pattern).matches("public", "customers", "email"))
        .isEqualTo(matches);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "a.", ".a", "a..b", "\"a", "a.\"b\"\""})
  void rejectsWhatIsMalformed(String pattern) {
    assertThatThrownBy(() -> NamePattern.parse(pattern)).isInstanceOf(PolicyException.class);
  }

  @Test
  void starsAgreeWithARegularExpression() {
    for (int i = 0; i < 20_000; i++) {
      String pattern = text("ab*");
      String name = text("abAB");
      assertThat(NamePattern.parse(pattern).matches(name))
          .as("%s on %s", pattern, name)
          .isEqualTo(name.matches("(?i)" + pattern.replace("*", ".*")));
    }
  }

  @Test
  void anyNameSurvivesTheTripThroughAFile(@TempDir Path folder) throws IOException {
    for (int i = 0; i < 300; i++) {
      String table = text("a.*\"' #,:[]é\\!-");
      String column = text("a.*\"' #,:[]é\\!-");
      String line = "mask: [" + NamePattern.of(table, column).toYaml() + "]";
      NamePattern read = Policy.read(Files.writeString(folder.resolve("p"), line)).mask().get(0);

      assertThat(read.matches("public", table, column)).as(line).isTrue();
      assertThat(read.hasWildcard()).as(line).isFalse();
    }
  }

  private String text(String alphabet) {
    StringBuilder text = new StringBuilder();
    random
        .ints(1 + random.nextInt(6), 0, alphabet.length())
        .forEach(index -> text.append(alphabet.charAt(index)));
    return text.toString();
  }
}
