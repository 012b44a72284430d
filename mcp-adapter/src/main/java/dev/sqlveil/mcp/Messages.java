package dev.sqlveil.mcp;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCMessage;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCNotification;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCRequest;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse.JSONRPCError;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** What the transports have in common in reading and writing JSON-RPC. */
final class Messages {
  static final JSONRPCNotification TOOLS_CHANGED =
      new JSONRPCNotification("notifications/tools/list_changed");

  /** However it is escaped, it fits in the room that an {@link Answer} leaves. */
  private static final int SHORT_ID_CHARS = 500;

  private Messages() {}

  /** JSON that is no JSON-RPC message. */
  static final class Invalid extends Exception {
    private static final long serialVersionUID = 1;

    /** The request's, where it has one that a reply can carry. */
    final transient @Nullable Object id;

    private Invalid(@Nullable Object id) {
      this.id = id instanceof String || id instanceof Integer || id instanceof Long ? id : null;
    }
  }

  /** Throws {@link IOException} for text that is not JSON. The SDK's records check the fields. */
  static JSONRPCMessage parse(String text) throws IOException, Invalid {
    if (!(PlainJson.read(text) instanceof Map<?, ?> fields)) {
      throw new Invalid(null);
    }
    String version = fields.get("jsonrpc") instanceof String given ? given : null;
    String method = fields.get("method") instanceof String given ? given : null;
    Object id = fields.get("id");
    try {
      if (!fields.containsKey("method")) {
        // Only a question of ours is answered, and any error counts as a no.
        var failure = fields.get("error") == null ? null : new JSONRPCError(0, "");
        return new JSONRPCResponse(version, id, fields.get("result"), failure);
      }
      return fields.containsKey("id")
          ? new JSONRPCRequest(version, method, id, fields.get("params"))
          : new JSONRPCNotification(version, method, fields.get("params"));
    } catch (IllegalArgumentException wrongField) {
      throw new Invalid(fields.containsKey("method") ? id : null);
    }
  }

  /** Does the work on this thread. */
  static JSONRPCResponse await(Supplier<JSONRPCResponse> work, Object id) {
    try {
      return work.get();
    } catch (RuntimeException | Error failure) {
      LoggerFactory.getLogger(Messages.class).error("A request failed", failure);
      return error(id, ErrorCodes.INTERNAL_ERROR, "Internal error");
    }
  }

  /** The key of the request that the message cancels, if it does. */
  static Optional<Object> cancelled(JSONRPCMessage message) {
    return message instanceof JSONRPCNotification notification
            && notification.method().equals("notifications/cancelled")
            && notification.params() instanceof Map<?, ?> params
        ? Optional.ofNullable(params.get("requestId")).map(Messages::key)
        : Optional.empty();
  }

  /** The same for an id however its number was read. */
  static Object key(Object id) {
    return id instanceof Number number && number.doubleValue() == (double) number.longValue()
        ? (Object) number.longValue()
        : id;
  }

  /** Tool results are bounded already; this also bounds errors that quote a huge name or id. */
  static byte[] line(JSONRPCMessage message) throws IOException {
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

  /** As {@link #line}, but a tool's result leaves while it is being written. Does not flush. */
  static void writeLine(JSONRPCMessage message, OutputStream out) throws IOException {
    if (message instanceof JSONRPCResponse response
        && response.result() instanceof Answer
        && !(response.id() instanceof String id && id.length() > SHORT_ID_CHARS)) {
      write(message, out);
    } else {
      out.write(line(message));
    }
  }

  private static byte[] unbounded(JSONRPCMessage message) throws IOException {
    var line = new ByteArrayBuilder();
    write(message, line);
    return line.toByteArray();
  }

  private static void write(JSONRPCMessage message, OutputStream out) throws IOException {
    try (JsonGenerator json = PlainJson.FACTORY.createGenerator(out)) {
      json.writeStartObject();
      writeField(json, "jsonrpc", JsonRpc.JSONRPC_VERSION);
      if (message instanceof JSONRPCResponse response) {
        writeField(json, "id", response.id());
        writeField(json, "result", response.result());
        writeField(json, "error", response.error());
      } else if (message instanceof JSONRPCRequest request) {
        writeField(json, "id", request.id());
        writeField(json, "method", request.method());
        writeField(json, "params", request.params());
      } else if (message instanceof JSONRPCNotification notification) {
        writeField(json, "method", notification.method());
        writeField(json, "params", notification.params());
      }
      json.writeEndObject();
      json.writeRaw('\n');
    }
  }

  private static void writeField(JsonGenerator json, String name, @Nullable Object value)
      throws IOException {
    if (value != null) {
      json.writeFieldName(name);
      PlainJson.write(json, value);
    }
  }

  static JSONRPCResponse error(@Nullable Object id, int code, String message) {
    return JSONRPCResponse.error(id, new JSONRPCError(code, message));
  }
}
