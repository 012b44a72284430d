package dev.sqlveil.cli;

import dev.sqlveil.mcp.HttpToolServer;
import dev.sqlveil.mcp.ToolServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** {@code serve --http}: gathers the tokens, starts the server and waits until it is stopped. */
final class HttpServing {
  private static final String TOKEN_VARIABLE = "SQLVEIL_TOKEN";
  private static final int STRONG_TOKEN_CHARS = 20;

  private final HttpOptions options;
  private final HttpSection config;
  private final Terminal terminal;
  private final InetSocketAddress address;
  private final Map<HttpSection.Grant, String> named = new LinkedHashMap<>();

  /** The token for everything that is exposed. */
  private final Optional<String> general;

  private final boolean generated;

  HttpServing(HttpOptions options, HttpSection config, Terminal terminal) {
    this.options = options;
    this.config = config;
    this.terminal = terminal;
    address = options.address(config);
    config.grants().forEach(grant -> named.put(grant, config.secret(grant.token())));
    Optional<String> given =
        Optional.of(terminal.variable(TOKEN_VARIABLE).strip())
            // A named token may be kept in this variable, and must not gain by it.
            .filter(token -> !token.isEmpty() && !named.containsValue(token))
            .or(() -> config.find("token").map(config::secret));
    generated = given.isEmpty() && named.isEmpty();
    general = generated ? Optional.of(newToken()) : given;
    LogStream.hide(secrets());
  }

  private static String newToken() {
    byte[] random = new byte[24];
    new SecureRandom().nextBytes(random);
    return HexFormat.of().formatHex(random);
  }

  List<String> secrets() {
    List<String> secrets = new ArrayList<>(named.values());
    general.ifPresent(secrets::add);
    return secrets;
  }

  void serve(ToolServer tools) throws IOException {
    try (HttpToolServer server = builder(tools).start()) {
      OnInterrupt stop = new OnInterrupt(server::close);
      try (stop) {
        announce(server);
        server.join();
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private HttpToolServer.Builder builder(ToolServer tools) {
    // The options have refused any other address than loopback without --insecure-bind.
    HttpToolServer.Builder server =
        HttpToolServer.builder(tools).insecureBind(address.getAddress()).port(address.getPort());
    config.applyTo(server);
    try {
      options.applyTo(server);
      general.ifPresent(server::token);
      named.forEach(
          (grant, secret) -> server.token(grant.user(), secret, grant.connections(), grant.logs()));
    } catch (IllegalArgumentException invalid) {
      throw new CommandException(String.valueOf(invalid.getMessage()));
    }
    return server;
  }

  private void announce(HttpToolServer server) {
    if (generated) {
      terminal.note(
          TOKEN_VARIABLE + " is not set, so this run's token is: " + general.orElseThrow());
    }
    if (!address.getAddress().isLoopbackAddress()) {
      if (config.find("tls").isEmpty()) {
        terminal.note("without http.tls, tokens and rows cross the network in the clear");
      }
      if (secrets().stream().anyMatch(secret -> secret.length() < STRONG_TOKEN_CHARS)) {
        terminal.note("a short token can be guessed; make one with `openssl rand -hex 24`");
      }
    }
    terminal.note("listening on " + server.uri());
  }
}
