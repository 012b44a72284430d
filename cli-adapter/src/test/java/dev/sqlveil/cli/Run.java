package dev.sqlveil.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One command, run in this JVM. */
record Run(int status, String out, String err) {
  static final ObjectMapper JSON = new ObjectMapper();

  static Run sqlveil(Object... arguments) {
    return of(new byte[0], Map.of(), arguments);
  }

  static Run withInput(String input, Object... arguments) {
    return of(input.getBytes(UTF_8), Map.of(), arguments);
  }

  static Run withEnvironment(Map<String, String> environment, Object... arguments) {
    return of(new byte[0], environment, arguments);
  }

  static Run of(byte[] input, Map<String, String> environment, Object... arguments) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    int status =
        Main.run(
            new Terminal(
                new ByteArrayInputStream(input),
                out,
                new PrintStream(err, true, UTF_8),
                isolated(environment)),
            Arrays.stream(arguments).map(Object::toString).toArray(String[]::new));
    return new Run(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** Keeps the developer's own config out of the tests. */
  private static Map<String, String> isolated(Map<String, String> environment) {
    Map<String, String> all = new HashMap<>(environment);
    all.putIfAbsent("HOME", Path.of("target", "home").toAbsolutePath().toString());
    return all;
  }

  static JsonNode parse(String json) {
    try {
      return JSON.readTree(json);
    } catch (JsonProcessingException notJson) {
      throw new AssertionError("Not JSON: " + json, notJson);
    }
  }

  JsonNode json() {
    return parse(out);
  }

  List<JsonNode> jsonLines() {
    return out.lines().map(Run::parse).toList();
  }
}
