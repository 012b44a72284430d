package dev.sqlveil.mcp;

import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCNotification;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCRequest;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse;
import io.modelcontextprotocol.modern.McpSchema.Implementation;
import io.modelcontextprotocol.modern.McpSchema.MetaKeys;
import io.modelcontextprotocol.modern.server.McpRequestManager;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import io.modelcontextprotocol.spec.ProtocolVersions;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Lets one client of either protocol era use the SDK's 2026-07-28 server. What an older client says
 * once, in {@code initialize}, is added to each of its requests, as a newer client would send it.
 */
final class HandshakeSession implements McpRequestManager {
  private static final String SESSIONLESS_VERSION = "2026-07-28";
  private static final List<String> HANDSHAKE_VERSIONS =
      List.of(
          ProtocolVersions.MCP_2025_11_25,
          ProtocolVersions.MCP_2025_06_18,
          ProtocolVersions.MCP_2025_03_26,
          ProtocolVersions.MCP_2024_11_05);
  private static final List<String> SESSIONLESS_RESULT_FIELDS =
      List.of("resultType", "ttlMs", "cacheScope", "_meta");

  private final McpRequestManager server;
  private final Implementation serverInfo;
  private final String instructions;
  private volatile Map<String, Object> clientMeta = clientMeta(Map.of());

  HandshakeSession(McpRequestManager server, Implementation serverInfo, String instructions) {
    this.server = server;
    this.serverInfo = serverInfo;
    this.instructions = instructions;
  }

  @Override
  public Mono<McpTransportResponse> handle(McpTransportContext context, JSONRPCRequest request) {
    return route(request, modern -> server.handle(context, modern));
  }

  @Override
  public Mono<McpTransportResponse> handleBlocking(
      McpTransportContext context, JSONRPCRequest request) {
    return route(request, modern -> server.handleBlocking(context, modern));
  }

  @Override
  public Mono<Void> handleNotification(
      McpTransportContext context, JSONRPCNotification notification) {
    return server.handleNotification(context, notification);
  }

  private Mono<McpTransportResponse> route(
      JSONRPCRequest request, Function<JSONRPCRequest, Mono<McpTransportResponse>> next) {
    Map<Object, Object> params = copyOfObject(request.params());
    Map<Object, Object> meta = copyOfObject(params.get("_meta"));
    if (meta.containsKey(MetaKeys.PROTOCOL_VERSION)) {
      return next.apply(request);
    }
    return switch (request.method()) {
      case "initialize" -> Mono.just(result(request.id(), initialize(params)));
      case "ping" -> Mono.just(result(request.id(), Map.of()));
      default -> {
        meta.putAll(clientMeta);
        params.put("_meta", meta);
        yield next.apply(new JSONRPCRequest(request.method(), request.id(), params))
            .map(HandshakeSession::withoutSessionlessFields);
      }
    };
  }

  private Map<String, Object> initialize(Map<Object, Object> params) {
    clientMeta = clientMeta(params);
    Map<String, Object> result = new LinkedHashMap<>();
    result.put(
        "protocolVersion",
        params.get("protocolVersion") instanceof String asked && HANDSHAKE_VERSIONS.contains(asked)
            ? asked
            : HANDSHAKE_VERSIONS.get(0));
    result.put("capabilities", Map.of("tools", Map.of()));
    result.put("serverInfo", serverInfo);
    result.put("instructions", instructions);
    return result;
  }

  /** Carries over only what tools use, so that an odd field cannot fail every later request. */
  private static Map<String, Object> clientMeta(Map<Object, Object> handshake) {
    Map<String, Object> meta = new HashMap<>();
    meta.put(MetaKeys.PROTOCOL_VERSION, SESSIONLESS_VERSION);
    meta.put(MetaKeys.CLIENT_CAPABILITIES, Map.of());
    if (copyOfObject(handshake.get("clientInfo")).get("name") instanceof String name
        && !name.isBlank()) {
      meta.put(MetaKeys.CLIENT_INFO, Map.of("name", name, "version", "unknown"));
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
