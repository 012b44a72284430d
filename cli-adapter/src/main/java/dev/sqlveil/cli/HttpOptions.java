package dev.sqlveil.cli;

import dev.sqlveil.guard.Setting;
import dev.sqlveil.mcp.HttpToolServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code serve} that say where it listens. They override the config's. */
final class HttpOptions {
  private static final int DEFAULT_PORT = 8080;
  private static final int MAX_PORT = 65_535;

  @Option(
      names = "--http",
      arity = "0..1",
      paramLabel = "[HOST:]PORT",
      description = "Serve at /mcp on this port, 8080 if none is given. Token: $SQLVEIL_TOKEN.")
  @Nullable String listen;

  @Option(
      names = "--insecure-bind",
      description = "Let other machines connect: on HOST, or else on every address.")
  boolean insecureBind;

  @Option(
      names = "--allow-host",
      paramLabel = "NAME",
      description = "A name by which clients reach the server, besides localhost.")
  List<String> hosts = new ArrayList<>();

  @Option(names = "--stateless", description = "Keep no sessions, for replicas behind a balancer.")
  boolean stateless;

  boolean enabled() {
    if (listen == null && (insecureBind || stateless || !hosts.isEmpty())) {
      throw new CommandException("--insecure-bind, --allow-host and --stateless go with --http");
    }
    return listen != null;
  }

  InetSocketAddress address(HttpSection config) {
    Matcher given = Pattern.compile("(?:(.*):)?(\\d{1,5})?").matcher(String.valueOf(listen));
    if (!given.matches()) {
      throw new CommandException("--http takes a port, or HOST:PORT");
    }
    int port =
        Optional.ofNullable(given.group(2))
            .map(Integer::valueOf)
            .or(() -> config.find("port").map(Setting::integer))
            .orElse(DEFAULT_PORT);
    if (port < 0 || port > MAX_PORT) {
      throw new CommandException("a port is a number from 0 to " + MAX_PORT);
    }
    String host =
        Optional.ofNullable(given.group(1))
            .filter(text -> !text.isEmpty())
            .or(() -> config.find("bind").map(Setting::text))
            .orElse(insecureBind ? "0.0.0.0" : "127.0.0.1");
    return new InetSocketAddress(resolve(host), port);
  }

  private InetAddress resolve(String host) {
    InetAddress address;
    try {
      address = InetAddress.getByName(host);
    } catch (UnknownHostException unknown) {
      throw new CommandException("cannot listen on " + host + ": no such address");
    }
    if (!address.isLoopbackAddress() && !insecureBind) {
      throw new CommandException(
          "other machines could reach " + host + "; if that is meant, add --insecure-bind");
    }
    return address;
  }

  void applyTo(HttpToolServer.Builder server) {
    hosts.forEach(server::allowHost);
    if (stateless) {
      server.stateless(true);
    }
  }
}
