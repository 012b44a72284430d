package dev.sqlveil.mcp;

import dev.sqlveil.database.Call;
import dev.sqlveil.database.GuardedDatabase;
import dev.sqlveil.database.WritableDatabase;
import dev.sqlveil.database.audit.AuditListener;
import dev.sqlveil.redaction.LogReader;
import dev.sqlveil.schema.Dialect;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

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

  final Toolbox toolbox;
  final String version;

  private final Set<StdioTransport> transports = ConcurrentHashMap.newKeySet();

  private ToolServer(Builder builder) {
    var databases = new Databases(builder.databases, builder.writable, builder.setup);
    toolbox = new Toolbox(databases, new Logs(builder.logs), builder.audit);
    version = builder.version;
  }

  /** Starts with nothing exposed. */
  public static Builder builder() {
    return new Builder();
  }

  /** The tools as they are now, to be added to a server of your own. */
  public List<ToolDefinition> tools() {
    return toolbox.refreshed().stream().map(tool -> new ToolDefinition(toolbox, tool)).toList();
  }

  /** What to tell the model about the tools, as MCP's {@code instructions}. */
  public String instructions() {
    return toolbox.instructions();
  }

  /**
   * Speaks MCP's stdio transport with one client. Returns when {@code in} has ended and every
   * request has its reply. Closes neither stream.
   */
  public void serve(InputStream in, OutputStream out) throws IOException {
    var protocol =
        new Protocol(new Caller(toolbox, Call.of("mcp"), null), version, Protocol::randomKey);
    var transport = new StdioTransport(new HandshakeSession(protocol, null), in, out);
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
    private final List<NamedDatabase> databases = new ArrayList<>();
    private final Map<String, LogReader> logs = new HashMap<>();
    private final Map<String, WritableDatabase> writable = new HashMap<>();
    private @Nullable DatabaseSetup setup;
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
      databases.add(new NamedDatabase(name, dialect, database));
      return this;
    }

    /**
     * Lets {@code execute} change a database. With none, that tool is not offered.
     *
     * @throws IllegalArgumentException if no database of this name was exposed before
     */
    public Builder allowWrites(String name, WritableDatabase database) {
      if (databases.stream().noneMatch(entry -> entry.name().equals(name))) {
        throw new IllegalArgumentException("No database is named " + name);
      }
      writable.put(name, database);
      return this;
    }

    /** Offers {@code add_database}, and serves what the user then adds. Default: neither. */
    public Builder setup(DatabaseSetup additions) {
      setup = additions;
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

    /** Touches no database. */
    public ToolServer build() {
      return new ToolServer(this);
    }
  }
}
