package dev.sqlveil.mcp;

import io.modelcontextprotocol.modern.server.McpServer;
import java.security.SecureRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One user's tools, and the SDK's server over them. Transports of both eras lead here. */
final class Protocol {
  static final String SERVER_NAME = "sqlveil";

  final Caller caller;
  final String version;

  private final Supplier<byte[]> stateKey;

  /** Made at once, because it takes no ticket that is older than itself. */
  private final Tickets tickets = new Tickets();

  private @Nullable McpServer server;

  /** {@code stateKey} signs the state of a question to the user. */
  Protocol(Caller caller, String version, Supplier<byte[]> stateKey) {
    this.caller = caller;
    this.version = version;
    this.stateKey = stateKey;
  }

  /** Made on first use: it is slow to start, and handshake clients do without it. */
  synchronized McpServer server() {
    if (server == null) {
      server = SdkTools.server(caller, tickets, version, stateKey.get());
    }
    return server;
  }

  static byte[] randomKey() {
    byte[] key = new byte[32];
    new SecureRandom().nextBytes(key);
    return key;
  }
}
