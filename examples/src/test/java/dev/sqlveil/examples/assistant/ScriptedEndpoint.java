package dev.sqlveil.examples.assistant;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;

/** A chat endpoint on loopback that plays back replies and keeps all that it is sent. */
final class ScriptedEndpoint implements AutoCloseable {
  static final ObjectMapper JSON = new ObjectMapper();

  record Request(String target, Map<String, List<String>> headers, JsonNode body) {}

  private record Response(int status, String body) {}

  final List<Request> requests = new CopyOnWriteArrayList<>();
  private final Queue<Response> script = new ConcurrentLinkedQueue<>();
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

  ScriptedEndpoint() throws IOException {
    server.createContext("/", this::respond);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/v1";
  }

  ScriptedEndpoint says(String text) {
    return replies(JSON.createObjectNode().put("content", text));
  }

  ScriptedEndpoint calls(String tool, String argument, String value) {
    return calls(tool, JSON.createObjectNode().put(argument, value).toString());
  }

  ScriptedEndpoint calls(String tool, String arguments) {
    ObjectNode message = JSON.createObjectNode();
    ObjectNode call = message.putArray("tool_calls").addObject();
    call.put("id", "call-" + script.size()).put("type", "function");
    call.putObject("function").put("name", tool).put("arguments", arguments);
    return replies(message);
  }

  ScriptedEndpoint fails(int status, String body) {
    script.add(new Response(status, body));
    return this;
  }

  private ScriptedEndpoint replies(ObjectNode message) {
    String body = "{\"choices\":[{\"message\":" + message.put("role", "assistant") + "}]}";
    script.add(new Response(200, body));
    return this;
  }

  private void respond(HttpExchange exchange) throws IOException {
    try (exchange) {
      requests.add(
          new Request(
              exchange.getRequestMethod() + " " + exchange.getRequestURI(),
              Map.copyOf(exchange.getRequestHeaders()),
              JSON.readTree(exchange.getRequestBody().readAllBytes())));
      Response response = script.remove();
      exchange.sendResponseHeaders(response.status(), 0);
      exchange.getResponseBody().write(response.body().getBytes(UTF_8));
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
