package dev.sqlveil.mcp;

import io.modelcontextprotocol.modern.McpSchema.Implementation;
import io.modelcontextprotocol.modern.server.HmacRequestStateCodec;
import io.modelcontextprotocol.modern.server.McpServer;
import java.security.SecureRandom;

/** The SDK's server over one user's tools. Transports of both eras lead here. */
final class Protocol {
  private static final SecureRandom RANDOM = new SecureRandom();

  final Toolbox toolbox;
  final Implementation info;
  final McpServer server;

  /** {@code stateKey} signs the state of a question to the user. */
  Protocol(Toolbox toolbox, SdkTools tools, String version, byte[] stateKey) {
    this.toolbox = toolbox;
    info = new Implementation("sqlveil", null, version, null, null, null);
    server =
        McpServer.builder()
            .serverInfo(info)
            .instructions(toolbox.instructions())
            .jsonMapper(Json.SDK)
            .requestStateCodec(
                HmacRequestStateCodec.builder()
                    .key(stateKey)
                    .ttl(Question.PATIENCE)
                    .jsonMapper(Json.SDK)
                    .build())
            .feature(tools.feature())
            .build();
  }

  static byte[] randomKey() {
    byte[] key = new byte[32];
    RANDOM.nextBytes(key);
    return key;
  }
}
