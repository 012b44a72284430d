package dev.sqlveil.mcp;

import io.modelcontextprotocol.modern.JsonRpc.JSONRPCRequest;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse;
import io.modelcontextprotocol.modern.McpSchema.MetaKeys;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import io.modelcontextprotocol.spec.ProtocolVersions;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Lets one client of either protocol era use the SDK's 2026-07-28 server. What an older client says
 * once, in {@code initialize}, is added to each of its requests, as a newer client would send it.
 */
final class HandshakeSession {
  private static final String SESSIONLESS_VERSION = "2026-07-28";
  private static final List<String> HANDSHAKE_VERSIONS =
      List.of(
          ProtocolVersions.MCP_2025_11_25,
          ProtocolVersions.MCP_2025_06_18,
          ProtocolVersions.MCP_2025_03_26,
          ProtocolVersions.MCP_2024_11_05);
  private static final List<String> SESSIONLESS_RESULT_FIELDS =
      List.of("resultType", "ttlMs", "cacheScope", "_meta");

  private static final int MAX_CLIENT_NAME_CHARS = 200;

  final OpenQuestions questions = new OpenQuestions();

  private final Protocol protocol;
  private final AtomicReference<@Nullable List<Tool>> listed = new AtomicReference<>();
  private volatile Map<String, Object> clientMeta;
  private volatile boolean canBeAsked;

  /** {@code clientName} stands until a handshake gives one, and may be null. */
  HandshakeSession(Protocol protocol, @Nullable String clientName) {
    this.protocol = protocol;
    this.clientMeta = clientMeta(clientName);
  }

  static boolean isHandshakeVersion(String version) {
    return HANDSHAKE_VERSIONS.contains(version);
  }

  static boolean isSessionless(JSONRPCRequest request) {
    return request.params() instanceof Map<?, ?> params
        && params.get("_meta") instanceof Map<?, ?> meta
        && meta.containsKey(MetaKeys.PROTOCOL_VERSION);
  }

  /** A handshake takes effect at once; other work starts when the result is subscribed to. */
  Mono<McpTransportResponse> handle(Exchange exchange, JSONRPCRequest request) {
    if (isSessionless(request)) {
      return protocol.server.handleBlocking(exchange.context(), request);
    }
    Map<Object, Object> params = copyOfObject(request.params());
    return switch (request.method()) {
      case "initialize" -> Mono.just(result(request.id(), initialize(params)));
      case "ping" -> Mono.just(result(request.id(), Map.of()));
      case "tools/list" -> {
        listed.set(protocol.toolbox.refreshed());
        yield forward(exchange, request, params);
      }
      default ->
          forward(
              canBeAsked
                  ? exchange.asking(question -> questions.ask(question, exchange))
                  : exchange,
              request,
              params);
    };
  }

  /** Whether the tools that the client listed are out of date. True once for each listing. */
  boolean toolsChanged() {
    List<Tool> seen = listed.get();
    return seen != null
        && !seen.equals(protocol.toolbox.tools())
        && listed.compareAndSet(seen, null);
  }

  private Mono<McpTransportResponse> forward(
      Exchange exchange, JSONRPCRequest request, Map<Object, Object> params) {
    Map<Object, Object> meta = copyOfObject(params.get("_meta"));
    meta.putAll(clientMeta);
    params.put("_meta", meta);
    return protocol
        .server
        .handleBlocking(
            exchange.context(), new JSONRPCRequest(request.method(), request.id(), params))
        .map(HandshakeSession::withoutSessionlessFields);
  }

  private Map<String, Object> initialize(Map<Object, Object> params) {
    clientMeta = clientMeta(copyOfObject(params.get("clientInfo")).get("name"));
    // An empty object means forms, as it did before there was a second mode.
    canBeAsked =
        copyOfObject(params.get("capabilities")).get("elicitation") instanceof Map<?, ?> modes
            && (modes.containsKey("form") || !modes.containsKey("url"));
    Map<String, Object> result = new LinkedHashMap<>();
    result.put(
        "protocolVersion",
        params.get("protocolVersion") instanceof String asked && HANDSHAKE_VERSIONS.contains(asked)
            ? asked
            : HANDSHAKE_VERSIONS.get(0));
    result.put("capabilities", Map.of("tools", Map.of("listChanged", true)));
    result.put("serverInfo", protocol.info);
    result.put("instructions", protocol.toolbox.instructions());
    return result;
  }

  /** Carries over only what tools use, so that an odd field cannot fail every later request. */
  private static Map<String, Object> clientMeta(@Nullable Object clientName) {
    Map<String, Object> meta = new HashMap<>();
    meta.put(MetaKeys.PROTOCOL_VERSION, SESSIONLESS_VERSION);
    meta.put(MetaKeys.CLIENT_CAPABILITIES, Map.of());
    if (clientName instanceof String name && !name.isBlank()) {
      String kept =
          name.strip().substring(0, Math.min(name.strip().length(), MAX_CLIENT_NAME_CHARS));
      meta.put(MetaKeys.CLIENT_INFO, Map.of("name", kept, "version", "unknown"));
    }
    return meta;
  }

  private static McpTransportResponse withoutSessionlessFields(McpTransportResponse response) {
    if (response instanceof McpTransportResponse.Result success) {
      Map<Object, Object> fields = copyOfObject(success.response().result());
      SESSIONLESS_RESULT_FIELDS.forEach(fields::remove);
      return result(success.response().id(), fields);
    }
    return response;
  }

  private static McpTransportResponse result(Object id, Object result) {
    return McpTransportResponse.result(JSONRPCResponse.result(id, result));
  }

  private static Map<Object, Object> copyOfObject(@Nullable Object json) {
    return json instanceof Map<?, ?> fields ? new LinkedHashMap<>(fields) : new LinkedHashMap<>();
  }
}
