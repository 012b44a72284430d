package dev.sqlveil.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** {@code sqlveil serve} in a process of its own, with a bare client on its standard streams. */
final class ServerProcess implements AutoCloseable {
  enum Era {
    HANDSHAKE,
    SESSIONLESS
  }

  private static final Map<String, String> CLIENT = Map.of("name", "test-client", "version", "1");

  private final Era era;
  private final Path log;
  private final Process process;
  private final BufferedReader replies;
  private int lastId;

  ServerProcess(Era era, Path folder, String... options) throws IOException {
    this.era = era;
    log = folder.resolve("stderr.txt");
    process = command(folder, options).redirectError(log.toFile()).start();
    replies = process.inputReader(UTF_8);
  }

  /** Keeps the server's state and config in the folder. */
  static ProcessBuilder command(Path folder, String... options) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx128m"));
    command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-cp"));
    command.addAll(List.of(System.getProperty("java.class.path"), Main.class.getName(), "serve"));
    command.addAll(List.of(options));
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().put("XDG_STATE_HOME", folder.toString());
    builder.environment().put("XDG_CONFIG_HOME", folder.toString());
    builder.environment().put("LC_ALL", "C");
    builder.environment().remove("SQLVEIL_TOKEN");
    return builder;
  }

  /** Opens the conversation as a client of this era does, and returns the server's answer. */
  JsonNode greet() throws IOException {
    if (era == Era.SESSIONLESS) {
      return request("server/discover", Map.of());
    }
    JsonNode result =
        request(
            "initialize",
            Map.of(
                "protocolVersion", "2025-06-18", "capabilities", Map.of(), "clientInfo", CLIENT));
    notify("notifications/initialized", Map.of());
    return result;
  }

  JsonNode call(String tool, Map<String, ?> arguments) throws IOException {
    return resultOf(sendCall(tool, arguments));
  }

  JsonNode request(String method, Map<String, ?> params) throws IOException {
    return resultOf(send(method, params));
  }

  int sendCall(String tool, Map<String, ?> arguments) throws IOException {
    return send("tools/call", Map.of("name", tool, "arguments", arguments));
  }

  int send(String method, Map<String, ?> params) throws IOException {
    Map<String, Object> all = new HashMap<>(params);
    if (era == Era.SESSIONLESS) {
      all.put(
          "_meta",
          Map.of(
              "io.modelcontextprotocol/protocolVersion",
              "2026-07-28",
              "io.modelcontextprotocol/clientCapabilities",
              Map.of(),
              "io.modelcontextprotocol/clientInfo",
              CLIENT));
    }
    write(Map.of("jsonrpc", "2.0", "id", ++lastId, "method", method, "params", all));
    return lastId;
  }

  void notify(String method, Map<String, ?> params) throws IOException {
    write(Map.of("jsonrpc", "2.0", "method", method, "params", params));
  }

  /** Ends the input, and returns the messages that the server sends before it exits. */
  List<JsonNode> finish() throws IOException, InterruptedException {
    process.getOutputStream().close();
    List<JsonNode> rest = replies.lines().map(Run::parse).toList();
    assertThat(process.waitFor()).isZero();
    return rest;
  }

  void terminate() throws InterruptedException {
    process.toHandle().destroy();
    process.waitFor();
  }

  String log() throws IOException {
    return Files.readString(log);
  }

  @Override
  public void close() {
    process.destroy();
  }

  private JsonNode resultOf(int id) throws IOException {
    String line = replies.readLine();
    assertThat(line).as("a reply; the log has: %s", log()).isNotNull();
    assertThat(line.getBytes(UTF_8).length).isLessThan(1 << 20);
    JsonNode reply = Run.parse(line);
    assertThat(reply.path("id").asInt()).isEqualTo(id);
    assertThat(reply.has("result")).as(line).isTrue();
    return reply.get("result");
  }

  private void write(Map<String, Object> message) throws IOException {
    process.getOutputStream().write((Run.JSON.writeValueAsString(message) + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
  }
}
