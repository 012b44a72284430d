package dev.sqlveil.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

class RedactingLayoutTest {
  @Test
  void theMessageTheContextAndTheStackTraceAreRedacted() {
    var written = new ByteArrayOutputStream();
    PrintStream console = System.err;
    System.setErr(new PrintStream(written, true, UTF_8));
    MDC.put("token", "canary-1");
    try {
      var failure = new IllegalStateException("postgresql://shop:canary-2@db/shop is down");
      LoggerFactory.getLogger("shop").warn("No mail for {}", "canary@example.com", failure);
    } finally {
      MDC.clear();
      System.setErr(console);
    }

    assertThat(written.toString(UTF_8))
        .startsWith("WARN shop [token=<redacted>] No mail for <redacted>")
        .contains("IllegalStateException: postgresql://", "\tat dev.sqlveil.examples.")
        .doesNotContain("canary");
  }
}
