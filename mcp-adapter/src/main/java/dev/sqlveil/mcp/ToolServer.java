package dev.sqlveil.mcp;

import dev.sqlveil.database.GuardedDatabase;
import dev.sqlveil.database.audit.AuditListener;
import dev.sqlveil.redaction.LogReader;
import dev.sqlveil.schema.Dialect;
import io.modelcontextprotocol.modern.McpSchema.Implementation;
import io.modelcontextprotocol.modern.server.HmacRequestStateCodec;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.RequestStateCodec;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * An MCP server over guarded databases, for clients with and without a handshake.
 *
 * <pre>{@code
 * try (ToolServer server =
 *     ToolServer.builder().database("shop", Dialect.POSTGRESQL, guardedDatabase).build()) {
 *   server.serve(System.in, System.out);
 * }
 * }</pre>
 *
 * <p>Building it and listing its tools touch no database. Thread-safe.
 */
public final class ToolServer implements AutoCloseable {
  /** How many tool calls of one client run at once. A pool of this size never makes one wait. */
  public static final int CONCURRENT_CALLS = 16;

  static final int MAX_MESSAGE_BYTES = 1 << 20;

  private static final SecureRandom RANDOM = new SecureRandom();

  private final Implementation info;
  private final McpServer server;
  private final Set<StdioTransport> transports = ConcurrentHashMap.newKeySet();

  private ToolServer(Builder builder) {
    Tools tools =
        new Tools(new Databases(builder.databases), new Logs(builder.logs), builder.audit);
    info = new Implementation("sqlveil", null, builder.version, null, null, null);
    server =
        McpServer.builder()
            .serverInfo(info)
            .instructions(Tools.INSTRUCTIONS)
            .jsonMapper(Json.SDK)
            .requestStateCodec(stateCodec())
            .feature(SdkTools.feature(new Toolbox(tools.all(), builder.audit)))
            .build();
  }

  /** The SDK would make such a key by itself, but with a warning at every start. */
  private static RequestStateCodec stateCodec() {
    byte[] key = new byte[32];
    RANDOM.nextBytes(key);
    return HmacRequestStateCodec.builder().key(key).jsonMapper(Json.SDK).build();
  }

  public static Builder builder() {
    return new Builder();
  }

  /**
   * Speaks MCP's stdio transport with one client. Returns when {@code in} has ended and every
   * request has its reply. Closes neither stream.
   */
  public void serve(InputStream in, OutputStream out) throws IOException {
    var session = new HandshakeSession(server, info, Tools.INSTRUCTIONS);
    var transport = new StdioTransport(session, in, out);
    transports.add(transport);
    try {
      transport.run();
    } finally {
      transports.remove(transport);
    }
  }

  /** Cancels the calls under way, and waits a moment for their queries to stop. */
  @Override
  public void close() {
    transports.forEach(StdioTransport::stop);
  }

  /** Collects what the server exposes. Not thread-safe. */
  public static final class Builder {
    private final List<Databases.Entry> databases = new ArrayList<>();
    private final Map<String, LogReader> logs = new HashMap<>();
    private AuditListener audit = record -> {};
    private String version = "unknown";

    private Builder() {}

    /**
     * Exposes a database. With more than one, each tool takes the name as {@code connection}.
     *
     * @throws IllegalArgumentException if the name is taken
     */
    public Builder database(String name, Dialect dialect, GuardedDatabase database) {
      if (databases.stream().anyMatch(entry -> entry.name().equals(name))) {
        throw new IllegalArgumentException("Two databases are named " + name);
      }
      databases.add(new Databases.Entry(name, dialect, database));
      return this;
    }

    /** Exposes a log under this name. With none, {@code read_logs} is not offered. */
    public Builder log(String name, LogReader reader) {
      logs.put(name, reader);
      return this;
    }

    /**
     * Records the calls that reach no database, such as those with bad arguments. Each database
     * records its own, so give it the same listener. Default: none.
     */
    public Builder audit(AuditListener listener) {
      audit = listener;
      return this;
    }

    /** The version that clients are told. */
    public Builder version(String text) {
      version = text;
      return this;
    }

    public ToolServer build() {
      return new ToolServer(this);
    }
  }
}
