package dev.sqlveil.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A bare MCP client of either era, with a scripted user. A subclass supplies the transport. */
abstract class TestClient implements AutoCloseable {
  enum Era {
    HANDSHAKE,
    SESSIONLESS
  }

  final Era era;
  final List<String> questions = new ArrayList<>();
  final List<String> notifications = new ArrayList<>();

  /** Gives the action for a question. If null, the client cannot be asked. */
  Function<String, String> user;

  private int lastId;

  TestClient(Era era) {
    this.era = era;
  }

  /** Sends a message. For a request, passes all to {@link #isReply} until that is true. */
  abstract JsonNode send(Map<String, Object> message) throws IOException;

  @Override
  public abstract void close() throws IOException;

  TestClient greet() throws IOException {
    if (era == Era.HANDSHAKE) {
      request(
          "initialize",
          Map.of(
              "protocolVersion",
              "2025-11-25",
              "capabilities",
              capabilities(),
              "clientInfo",
              Map.of("name", "test-client", "version", "1")));
      send(Map.of("jsonrpc", "2.0", "method", "notifications/initialized"));
    }
    return this;
  }

  private Map<String, Object> capabilities() {
    return user == null ? Map.of() : Map.of("elicitation", Map.of());
  }

  Map<String, Object> message(String method, Map<String, ?> params) {
    Map<String, Object> all = new HashMap<>(params);
    if (era == Era.SESSIONLESS) {
      all.put(
          "_meta",
          Map.of(
              "io.modelcontextprotocol/protocolVersion",
              "2026-07-28",
              "io.modelcontextprotocol/clientCapabilities",
              capabilities()));
    }
    return Map.of("jsonrpc", "2.0", "id", ++lastId, "method", method, "params", all);
  }

  JsonNode request(String method, Map<String, ?> params) throws IOException {
    JsonNode reply = send(message(method, params));
    return reply.has("result") ? reply.get("result") : reply;
  }

  /** The structured content of a call, after any question has been answered. */
  JsonNode call(String tool, Map<String, ?> arguments) throws IOException {
    JsonNode result = request("tools/call", Map.of("name", tool, "arguments", arguments));
    if (result.has("inputRequests")) {
      result = repeat(tool, arguments, result, answer(result.findValue("message")));
    }
    return result.get("structuredContent");
  }

  JsonNode repeat(String tool, Map<String, ?> arguments, JsonNode question, String action)
      throws IOException {
    String key = question.get("inputRequests").fieldNames().next();
    return request(
        "tools/call",
        Map.of(
            "name",
            tool,
            "arguments",
            arguments,
            "requestState",
            question.get("requestState"),
            "inputResponses",
            Map.of(key, Map.of("action", action))));
  }

  List<String> toolNames() throws IOException {
    List<String> names = new ArrayList<>();
    request("tools/list", Map.of()).get("tools").forEach(t -> names.add(t.get("name").asText()));
    return names;
  }

  /** Deals with what the server sends ahead of a reply. */
  boolean isReply(JsonNode message) throws IOException {
    if (!message.has("method")) {
      return true;
    }
    if (message.has("id")) {
      var result = Map.of("action", answer(message.at("/params/message")));
      send(Map.of("jsonrpc", "2.0", "id", message.get("id"), "result", result));
    } else {
      notifications.add(message.get("method").asText());
    }
    return false;
  }

  private String answer(JsonNode question) {
    questions.add(question.asText());
    return user.apply(question.asText());
  }
}
