package dev.sqlveil.mcp;

import dev.sqlveil.database.Consent;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCRequest;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import io.modelcontextprotocol.modern.McpSchema.MetaKeys;
import io.modelcontextprotocol.spec.ProtocolVersions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One client of either protocol era. A request of 2026-07-28 goes to the SDK's server. That server
 * does not speak the handshake revisions, whose four methods are answered here.
 */
final class HandshakeSession {
  private static final List<String> HANDSHAKE_VERSIONS =
      List.of(
          ProtocolVersions.MCP_2025_11_25,
          ProtocolVersions.MCP_2025_06_18,
          ProtocolVersions.MCP_2025_03_26,
          ProtocolVersions.MCP_2024_11_05);

  private static final int MAX_CLIENT_NAME_CHARS = 200;

  final OpenQuestions questions = new OpenQuestions();

  private final Protocol protocol;
  private final Toolbox toolbox;
  private final AtomicReference<@Nullable List<Tool>> listed = new AtomicReference<>();
  private volatile @Nullable String client;
  private volatile boolean canBeAsked;

  /** {@code clientName} stands until a handshake gives one, and may be null. */
  HandshakeSession(Protocol protocol, @Nullable String clientName) {
    this.protocol = protocol;
    this.toolbox = protocol.caller.toolbox();
    this.client = shortName(clientName);
  }

  static boolean isHandshakeVersion(String version) {
    return HANDSHAKE_VERSIONS.contains(version);
  }

  static boolean isSessionless(JSONRPCRequest request) {
    return fields(fields(request.params()).get("_meta")).containsKey(MetaKeys.PROTOCOL_VERSION);
  }

  /** A handshake takes effect at once; other work is done when the reply is asked for. */
  Supplier<JSONRPCResponse> handle(Exchange exchange, JSONRPCRequest request) {
    if (isSessionless(request)) {
      return () -> SdkTools.answer(protocol.server(), exchange, request);
    }
    Object id = request.id();
    return switch (request.method()) {
      case "initialize" -> {
        JSONRPCResponse reply = JSONRPCResponse.result(id, initialize(fields(request.params())));
        yield () -> reply;
      }
      case "ping" -> () -> JSONRPCResponse.result(id, Map.of());
      case "tools/list" -> () -> JSONRPCResponse.result(id, list());
      case "tools/call" -> () -> call(exchange, id, fields(request.params()));
      default -> () -> Messages.error(id, ErrorCodes.METHOD_NOT_FOUND, "Method not found");
    };
  }

  /** Whether the tools that the client listed are out of date. True once for each listing. */
  boolean toolsChanged() {
    List<Tool> seen = listed.get();
    return seen != null && !seen.equals(toolbox.tools()) && listed.compareAndSet(seen, null);
  }

  private Map<String, Object> initialize(Map<String, Object> params) {
    client = shortName(fields(params.get("clientInfo")).get("name"));
    // An empty object means forms, as it did before there was a second mode.
    canBeAsked =
        fields(params.get("capabilities")).get("elicitation") instanceof Map<?, ?> modes
            && (modes.containsKey("form") || !modes.containsKey("url"));
    Map<String, Object> result = new LinkedHashMap<>();
    result.put(
        "protocolVersion",
        params.get("protocolVersion") instanceof String asked && HANDSHAKE_VERSIONS.contains(asked)
            ? asked
            : HANDSHAKE_VERSIONS.get(0));
    result.put("capabilities", Map.of("tools", Map.of("listChanged", true)));
    result.put("serverInfo", Map.of("name", Protocol.SERVER_NAME, "version", protocol.version));
    result.put("instructions", toolbox.instructions());
    return result;
  }

  private Map<String, Object> list() {
    List<Tool> tools = toolbox.refreshed();
    listed.set(tools);
    return Map.of("tools", tools.stream().map(Tool::definition).toList());
  }

  private JSONRPCResponse call(Exchange exchange, Object id, Map<String, Object> params) {
    Object arguments = params.get("arguments");
    if (!(params.get("name") instanceof String name)
        || (arguments != null && !(arguments instanceof Map))) {
      return Messages.error(
          id, ErrorCodes.INVALID_PARAMS, "A call takes a tool's name and an object of arguments");
    }
    Tool tool = protocol.caller.find(name, client);
    if (tool == null) {
      return Messages.error(id, ErrorCodes.INVALID_PARAMS, "Unknown tool: " + name);
    }
    Consent consent = canBeAsked ? question -> questions.ask(question, exchange) : null;
    return JSONRPCResponse.result(
        id, protocol.caller.run(tool, fields(arguments), client, exchange.cancellation(), consent));
  }

  private static @Nullable String shortName(@Nullable Object given) {
    String name = given instanceof String text ? text.strip() : "";
    return name.isEmpty()
        ? null
        : name.substring(0, Math.min(name.length(), MAX_CLIENT_NAME_CHARS));
  }

  /** None for anything but a JSON object, so that an odd field fails nothing. */
  @SuppressWarnings("unchecked")
  private static Map<String, Object> fields(@Nullable Object json) {
    return json instanceof Map ? (Map<String, Object>) json : Map.of();
  }
}
