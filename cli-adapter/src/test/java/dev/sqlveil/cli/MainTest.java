package dev.sqlveil.cli;

import static dev.sqlveil.cli.Run.sqlveil;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MainTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "serve ",
        "query ",
        "check ",
        "redact ",
        "history ",
        "schema ",
        "schema diff "
      })
  void everyCommandHasHelp(String command) {
    Run run = sqlveil((Object[]) (command + "--help").split(" ", -1));

    assertThat(run.status()).isZero();
    assertThat(run.out()).startsWith("Usage: sqlveil " + command);
  }

  @Test
  void printsItsVersion() {
    assertThat(sqlveil("--version")).isEqualTo(new Run(0, "sqlveil " + Main.VERSION + "\n", ""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          schema                                     | Usage: sqlveil schema
          qurey                                      | did you mean query?
          query --demo --formt json x                | did you mean --format?
          query x                                    | name a database
          query --demo --url sqlite:x y              | only one of
          query --demo --limit 0 x                   | 1 or more
          query --demo --policy absent.yaml x        | absent.yaml
          query --url oracle://canary x              | starts with postgresql://
          serve postgres://canary:canary@canary/db   | Unmatched argument
          history --since yesterday                  | --since takes
          redact absent.txt                          | absent.txt: no such file
          redact --pattern (                         | sqlveil:
          """)
  void misuseExitsWith2AndRepeatsNoUrl(String arguments, String message) {
    Run run = sqlveil((Object[]) arguments.split(" ", -1));

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains(message).doesNotContain("canary", "internal error");
  }

  @Test
  void logsPassTheRedactor() {
    var written = new ByteArrayOutputStream();
    var log = new PrintStream(new LogStream(new PrintStream(written, true, UTF_8)), true, UTF_8);
    LogStream.hide(List.of("login_of_log_test"));

    log.print("user login_of_");
    log.print("log_test, ada@example.com \u001b[2J\n");

    assertThat(written.toString(UTF_8)).isEqualTo("user <redacted>, <redacted> \\u001b[2J\n");
  }
}
