package dev.sqlveil.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** Reads the files that lie beside these tests. */
final class Resources {
  private static final ObjectMapper JSON = new ObjectMapper();

  private Resources() {}

  static String text(String name) {
    try (InputStream bytes = Resources.class.getResourceAsStream(name)) {
      return new String(bytes.readAllBytes(), UTF_8);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** The lines of a file that are neither blank nor comments. */
  static List<String> lines(String name) {
    return text(name).lines().filter(line -> !line.isBlank() && !line.startsWith("#")).toList();
  }

  static List<JsonNode> jsonLines(String text) {
    try {
      return JSON.readerFor(JsonNode.class).<JsonNode>readValues(text).readAll();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
