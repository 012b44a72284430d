package dev.sqlveil.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;

/**
 * Public data sets in the folder that SQLVEIL_CORPUS names. Without it, their tests are skipped.
 */
final class Corpus {
  private Corpus() {}

  static String text(String name) throws IOException {
    String folder = System.getenv("SQLVEIL_CORPUS");
    assumeTrue(folder != null, "SQLVEIL_CORPUS is not set");
    try (InputStream file = Files.newInputStream(Path.of(folder, name));
        InputStream bytes = name.endsWith(".gz") ? new GZIPInputStream(file) : file) {
      return new String(bytes.readAllBytes(), UTF_8);
    }
  }
}
