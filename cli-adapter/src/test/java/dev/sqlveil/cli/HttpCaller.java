package dev.sqlveil.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sqlveil.cli.ServerProcess.Era;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** A bare MCP client on HTTP, which never retries. */
final class HttpCaller {
  static final HttpClient PLAIN =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final HttpClient http;
  private final URI uri;
  private final String token;
  private final Era era;
  private String session;
  private int lastId;

  HttpCaller(HttpClient http, URI uri, String token, Era era)
      throws IOException, InterruptedException {
    this.http = http;
    this.uri = uri;
    this.token = token;
    this.era = era;
    if (era == Era.HANDSHAKE) {
      request("initialize", Map.of("protocolVersion", "2025-11-25"));
    }
  }

  JsonNode call(String tool, Map<String, ?> arguments) throws IOException, InterruptedException {
    return request("tools/call", Map.of("name", tool, "arguments", arguments))
        .get("structuredContent");
  }

  private JsonNode request(String method, Map<String, ?> params)
      throws IOException, InterruptedException {
    var request =
        HttpRequest.newBuilder(uri)
            .timeout(Duration.ofSeconds(90))
            .header("Authorization", "Bearer " + token)
            .header("Content-Type", "application/json");
    Map<String, Object> all = new HashMap<>(params);
    if (era == Era.SESSIONLESS) {
      request.header("MCP-Protocol-Version", "2026-07-28").header("Mcp-Method", method);
      request.header("Mcp-Name", String.valueOf(params.get("name")));
      all.put(
          "_meta",
          Map.of(
              "io.modelcontextprotocol/protocolVersion",
              "2026-07-28",
              "io.modelcontextprotocol/clientCapabilities",
              Map.of()));
    } else if (session != null) {
      request.header("Mcp-Session-Id", session);
    }
    var message = Map.of("jsonrpc", "2.0", "id", ++lastId, "method", method, "params", all);
    request.POST(HttpRequest.BodyPublishers.ofString(Run.JSON.writeValueAsString(message)));
    HttpResponse<String> response =
        http.send(request.build(), HttpResponse.BodyHandlers.ofString());
    session = response.headers().firstValue("Mcp-Session-Id").orElse(session);
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    JsonNode reply = Run.parse(response.body());
    assertThat(reply.path("id").asInt()).isEqualTo(lastId);
    return reply.get("result");
  }
}
