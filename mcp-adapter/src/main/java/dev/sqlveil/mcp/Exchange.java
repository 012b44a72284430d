package dev.sqlveil.mcp;

import dev.sqlveil.database.Cancellation;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCMessage;
import io.modelcontextprotocol.modern.server.McpHeaders;
import java.io.IOException;
import java.util.Map;

/** What a transport gives a request besides its text. */
record Exchange(Cancellation cancellation, Channel channel) {
  private static final String KEY = Exchange.class.getName();

  /** The way to the client while its request is still open. */
  interface Channel {
    void send(JSONRPCMessage message) throws IOException;

    /** Called now and then during a long wait, so that a proxy keeps the connection. */
    default void keepAlive() throws IOException {}
  }

  static Exchange of(McpTransportContext context) {
    return (Exchange) context.get(KEY);
  }

  McpTransportContext context() {
    return McpTransportContext.create(
        Map.of(McpHeaders.TRANSPORT_CONTEXT_KEY, McpHeaders.NOT_MIRRORED, KEY, this));
  }
}
