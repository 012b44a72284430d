package dev.sqlveil.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.InterruptedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.LinkedHashMap;
import java.util.Map;

/** A client on streamable HTTP. */
final class WebClient extends TestClient {
  static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  URI uri;
  String token;
  String session;
  int lastStatus;

  WebClient(URI uri, String token, Era era) {
    super(era);
    this.uri = uri;
    this.token = token;
  }

  Map<String, String> headers(Map<String, Object> message) {
    Map<String, String> headers = new LinkedHashMap<>();
    headers.put("Authorization", "Bearer " + token);
    headers.put("Content-Type", "application/json");
    headers.put("Accept", "application/json, text/event-stream");
    if (session != null) {
      headers.put("Mcp-Session-Id", session);
    }
    if (era == Era.SESSIONLESS) {
      headers.put("MCP-Protocol-Version", "2026-07-28");
      headers.put("Mcp-Method", (String) message.get("method"));
      if (message.get("params") instanceof Map<?, ?> params && params.containsKey("name")) {
        headers.put("Mcp-Name", (String) params.get("name"));
      }
    }
    return headers;
  }

  HttpRequest post(Map<String, Object> message) throws IOException {
    var request = HttpRequest.newBuilder(uri);
    headers(message).forEach(request::header);
    byte[] body = Json.MAPPER.writeValueAsBytes(message);
    return request.POST(HttpRequest.BodyPublishers.ofByteArray(body)).build();
  }

  @Override
  JsonNode send(Map<String, Object> message) throws IOException {
    HttpResponse<InputStream> response;
    try {
      response = HTTP.send(post(message), HttpResponse.BodyHandlers.ofInputStream());
    } catch (InterruptedException interrupted) {
      throw new InterruptedIOException();
    }
    lastStatus = response.statusCode();
    session = response.headers().firstValue("Mcp-Session-Id").orElse(session);
    try (var body = new BufferedReader(new InputStreamReader(response.body(), UTF_8))) {
      if (!response.headers().firstValue("Content-Type").orElse("").contains("event-stream")) {
        return Json.MAPPER.readTree(body);
      }
      while (true) {
        String line = body.readLine();
        if (line.startsWith("data: ") && isReply(Json.MAPPER.readTree(line.substring(6)))) {
          return Json.MAPPER.readTree(line.substring(6));
        }
      }
    }
  }

  @Override
  public void close() {}
}
