package dev.sqlveil.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class RedactCommandTest {
  @Test
  void keepsEverythingElseLineForLine() {
    assertThat(Run.withInput("né ada@example.com\r\n\npassword=hunter2", "redact"))
        .isEqualTo(new Run(0, "né <redacted>\r\n\npassword=<redacted>", ""));
    assertThat(Run.withInput("", "redact")).isEqualTo(new Run(0, "", ""));
  }

  @Test
  void takesTheUsersOwnRules() {
    assertThat(
            Run.withInput("badge=77 EMP-12\n", "redact", "--field=badge", "--pattern=EMP-\\d+")
                .out())
        .isEqualTo("badge=<redacted> <redacted>\n");
  }

  @Test
  void doesNotPassUtf16OnUnread() {
    Run run = Run.of("password=hunter2".getBytes(UTF_16), Map.of(), "redact");

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("--encoding");
  }
}
