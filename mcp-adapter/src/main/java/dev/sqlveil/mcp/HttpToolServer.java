package dev.sqlveil.mcp;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Serves a {@link ToolServer} over MCP's streamable HTTP at {@code /mcp}, for both protocol eras.
 *
 * <pre>{@code
 * try (HttpToolServer http = HttpToolServer.builder(tools).port(8080).token(secret).start()) {
 *   http.join();
 * }
 * }</pre>
 *
 * <p>It listens on loopback, wants a bearer token with every request but {@code GET /health}, and
 * checks Host and Origin. Needs {@code org.eclipse.jetty.ee11:jetty-ee11-servlet} on the class
 * path. Thread-safe.
 */
public final class HttpToolServer implements AutoCloseable {
  private final JettyServer jetty;

  private HttpToolServer(JettyServer jetty) {
    this.jetty = jetty;
  }

  /** Needs at least one token. */
  public static Builder builder(ToolServer tools) {
    return new Builder(tools);
  }

  /** Where clients connect, with the port that was bound. */
  public URI uri() {
    return jetty.uri();
  }

  /** Waits until the server has been closed. */
  public void join() throws InterruptedException {
    jetty.join();
  }

  /** Takes no more requests, gives those under way 8 seconds to end, and cancels the rest. */
  @Override
  public void close() {
    jetty.stop();
  }

  /** Sets up an {@link HttpToolServer}. Not thread-safe. */
  public static final class Builder {
    private final ToolServer tools;
    private final List<HttpSettings.Token> tokens = new ArrayList<>();
    private final Set<String> hosts = new HashSet<>();
    private final Set<String> origins = new HashSet<>();
    private InetAddress address = InetAddress.getLoopbackAddress();
    private int port;
    private boolean stateless;
    private int maxSessions = 1000;
    private Duration sessionIdle = Duration.ofMinutes(30);
    private HttpSettings.@Nullable Tls tls;

    private Builder(ToolServer tools) {
      this.tools = tools;
    }

    /** Default: 0, which takes a free one. */
    public Builder port(int number) {
      port = number;
      return this;
    }

    /**
     * Listens on this loopback address.
     *
     * @throws IllegalArgumentException if other machines could reach it
     */
    public Builder bind(InetAddress loopback) {
      if (!loopback.isLoopbackAddress()) {
        throw new IllegalArgumentException("Only insecureBind takes an address beyond loopback");
      }
      return insecureBind(loopback);
    }

    /** Listens on any address. Without TLS, tokens and rows cross the network in the clear. */
    public Builder insecureBind(InetAddress any) {
      address = any;
      return this;
    }

    /**
     * Accepts a token for all that the server exposes. The audit calls its user {@code default}.
     */
    public Builder token(String secret) {
      return add("default", secret, tools.toolbox);
    }

    /**
     * Accepts a token for these connections and logs only; to its holder, no others exist.
     *
     * @param user what the audit calls its holder
     * @throws IllegalArgumentException if the secret is taken or is not fit for a header
     */
    public Builder token(
        String user, String secret, Collection<String> connections, Collection<String> logs) {
      return add(user, secret, tools.toolbox.only(Set.copyOf(connections), Set.copyOf(logs)));
    }

    private Builder add(String user, String secret, Toolbox toolbox) {
      if (!secret.matches("[!-~]{1,4096}")) {
        throw new IllegalArgumentException(
            "the token of `" + user + "` must be 1 to 4096 ASCII characters, without spaces");
      }
      var token = new HttpSettings.Token(user, secret, toolbox);
      for (HttpSettings.Token other : tokens) {
        if (other.secret().equals(secret)) {
          throw new IllegalArgumentException(
              "`" + other.user() + "` and `" + user + "` have the same token");
        }
      }
      tokens.add(token);
      return this;
    }

    /**
     * Accepts this name in the Host header, on any port. Default: {@code localhost} and addresses
     * that the server may be listening on.
     *
     * @throws IllegalArgumentException if it is not a host name
     */
    public Builder allowHost(String name) {
      if (!name.matches("([\\w.-]+|\\[[0-9A-Fa-f:.]+])(:\\d+)?")) {
        throw new IllegalArgumentException("an allowed host is a name, such as mcp.example.com");
      }
      hosts.add(name.toLowerCase(Locale.ROOT).replaceFirst(":\\d+$", ""));
      return this;
    }

    /**
     * Lets web pages of this origin call the server. Default: none can.
     *
     * @throws IllegalArgumentException if it is not a scheme, a host and perhaps a port
     */
    public Builder allowOrigin(String origin) {
      if (!origin.matches("[A-Za-z][\\w+-]*://[\\w.:\\[\\]-]+/?")) {
        throw new IllegalArgumentException(
            "an allowed origin is a scheme and a host, such as https://app.example.com");
      }
      origins.add(origin.toLowerCase(Locale.ROOT).replaceFirst("/$", ""));
      return this;
    }

    /**
     * Keeps no sessions, so that replicas with the same tokens can share the load. Handshake
     * clients can then not be asked for consent. Default: false.
     */
    public Builder stateless(boolean on) {
      stateless = on;
      return this;
    }

    /**
     * A token's longest idle session makes room past this number. Default: 1,000.
     *
     * @throws IllegalArgumentException if it is less than 1
     */
    public Builder maxSessions(int count) {
      if (count < 1) {
        throw new IllegalArgumentException("max_sessions must be at least 1");
      }
      maxSessions = count;
      return this;
    }

    /**
     * A session is dropped after this long without a request. Default: 30 minutes.
     *
     * @throws IllegalArgumentException if it is not positive
     */
    public Builder sessionIdle(Duration time) {
      if (time.isNegative() || time.isZero()) {
        throw new IllegalArgumentException("session_idle must be more than zero");
      }
      sessionIdle = time;
      return this;
    }

    /** Speaks HTTPS only, with the key in this loaded store. Default: plain HTTP. */
    public Builder tls(KeyStore store, String keyPassword) {
      tls = new HttpSettings.Tls(store, keyPassword);
      return this;
    }

    /**
     * Returns once the server is listening.
     *
     * @throws IllegalStateException if there is no token
     */
    public HttpToolServer start() throws IOException {
      if (tokens.isEmpty()) {
        throw new IllegalStateException("An HTTP server needs a token");
      }
      return new HttpToolServer(
          JettyServer.start(
              new HttpSettings(
                  new InetSocketAddress(address, port),
                  List.copyOf(tokens),
                  Set.copyOf(hosts),
                  Set.copyOf(origins),
                  stateless,
                  maxSessions,
                  sessionIdle,
                  tls,
                  tools.version)));
    }
  }
}
