package dev.sqlveil.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCMessage;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCNotification;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import io.modelcontextprotocol.modern.McpStdio;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;

/** What the transports have in common in reading and writing JSON-RPC. */
final class Messages {
  static final JSONRPCNotification TOOLS_CHANGED =
      new JSONRPCNotification("notifications/tools/list_changed");

  private static final Logger LOG = LoggerFactory.getLogger(Messages.class);

  private Messages() {}

  /** Does the work on this thread. */
  static JSONRPCResponse await(Mono<McpTransportResponse> work, Object id) {
    try {
      McpTransportResponse response = work.block();
      if (response instanceof McpTransportResponse.Result result) {
        return result.response();
      }
      if (response instanceof McpTransportResponse.Error error) {
        return error.response();
      }
    } catch (RuntimeException | Error failure) {
      LOG.error("A request failed", failure);
    }
    return error(id, ErrorCodes.INTERNAL_ERROR, "Internal error");
  }

  /** The key of the request that the message cancels, if it does. */
  static Optional<Object> cancelled(JSONRPCMessage message) {
    return message instanceof JSONRPCNotification notification
            && notification.method().equals("notifications/cancelled")
            && notification.params() instanceof Map<?, ?> params
        ? Optional.ofNullable(params.get("requestId")).map(McpStdio::idKey)
        : Optional.empty();
  }

  /** Tool results are bounded already; this also bounds errors that quote a huge name or id. */
  static byte[] line(JSONRPCMessage message) throws JsonProcessingException {
    byte[] line = unbounded(message);
    String tooLarge = "The reply would pass 1 MiB";
    if (line.length > ToolServer.MAX_MESSAGE_BYTES && message instanceof JSONRPCResponse response) {
      line = unbounded(error(response.id(), ErrorCodes.INVALID_REQUEST, tooLarge));
    }
    if (line.length > ToolServer.MAX_MESSAGE_BYTES) {
      line = unbounded(error(null, ErrorCodes.INVALID_REQUEST, tooLarge));
    }
    return line;
  }

  private static byte[] unbounded(JSONRPCMessage message) throws JsonProcessingException {
    return (Json.MAPPER.writeValueAsString(message) + "\n").getBytes(UTF_8);
  }

  static JSONRPCResponse error(@Nullable Object id, int code, String message) {
    return JSONRPCResponse.error(id, new JSONRPCResponse.JSONRPCError(code, message));
  }
}
