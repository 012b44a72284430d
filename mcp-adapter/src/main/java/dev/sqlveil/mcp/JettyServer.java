package dev.sqlveil.mcp;

import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.ee11.servlet.ServletHolder;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.CrossOriginHandler;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.HostPort;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sets Jetty up around {@link McpServlet}, and stops it gracefully. */
final class JettyServer {
  private static final Logger LOG = LoggerFactory.getLogger(JettyServer.class);

  private static final int MAX_CONNECTIONS = 4096;
  private static final int SPARE_THREADS = 64;

  /**
   * Longer than nginx and most load balancers keep an idle connection, so that they close first.
   */
  private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(75);

  /** Together within the 10 seconds that Docker waits. */
  private static final Duration GRACE = Duration.ofSeconds(8);

  private static final Duration CANCEL_WAIT = Duration.ofMillis(1500);

  private final HttpSettings settings;
  private final Server server;
  private final ServerConnector connector;
  private final HttpCalls calls = new HttpCalls();
  private final McpServlet servlet;
  private final GracefulHandler requests;

  private JettyServer(HttpSettings settings) {
    this.settings = settings;
    var threads = new QueuedThreadPool(McpServlet.MAX_REQUESTS + SPARE_THREADS);
    threads.setName("sqlveil-http");
    threads.setStopTimeout(200);
    server = new Server(threads);
    connector = connector();
    server.addConnector(connector);
    server.addBean(new NetworkConnectionLimit(MAX_CONNECTIONS, server));
    server.setErrorHandler(JettyServer::plainError);

    servlet = new McpServlet(settings, calls);
    var context = new ServletContextHandler();
    context.addServlet(new ServletHolder(servlet), "/*");
    requests = new GracefulHandler(forBrowsers(context));
    server.setHandler(requests);
  }

  static JettyServer start(HttpSettings settings) throws IOException {
    var jetty = new JettyServer(settings);
    try {
      jetty.server.start();
      return jetty;
    } catch (Exception failure) {
      jetty.halt();
      Throwable reason = failure.getCause() == null ? failure : failure.getCause();
      throw new IOException(
          "cannot listen on port " + settings.address().getPort() + ": " + reason.getMessage(),
          failure);
    }
  }

  private ServerConnector connector() {
    var http = new HttpConfiguration();
    http.setSendServerVersion(false);
    // The cache would let a token pass for one that differs in case.
    http.setHeaderCacheCaseSensitive(true);
    SslContextFactory.Server tls = null;
    if (settings.tls() != null) {
      tls = new SslContextFactory.Server();
      tls.setKeyStore(settings.tls().store());
      tls.setKeyStorePassword(settings.tls().password());
      // The Host header has its own check, and a health probe may come by address.
      http.addCustomizer(new SecureRequestCustomizer(/* sniHostCheck= */ false));
    }
    var connector = new ServerConnector(server, tls, new HttpConnectionFactory(http));
    connector.setHost(settings.address().getAddress().getHostAddress());
    connector.setPort(settings.address().getPort());
    connector.setAcceptQueueSize(1024);
    connector.setIdleTimeout(IDLE_TIMEOUT.toMillis());
    connector.setShutdownIdleTimeout(GRACE.toMillis());
    return connector;
  }

  private Handler forBrowsers(Handler handler) {
    if (settings.origins().isEmpty()) {
      return handler;
    }
    var cors = new CrossOriginHandler();
    cors.setAllowedOriginPatterns(settings.origins().stream().map(Pattern::quote).collect(toSet()));
    cors.setAllowCredentials(false);
    cors.setAllowedMethods(Set.of("GET", "POST", "DELETE"));
    cors.setAllowedHeaders(
        Set.of(
            "Authorization",
            "Content-Type",
            "Mcp-Method",
            "Mcp-Name",
            McpServlet.VERSION_HEADER,
            HandshakeEndpoint.SESSION_HEADER));
    cors.setExposedHeaders(Set.of(HandshakeEndpoint.SESSION_HEADER));
    cors.setHandler(handler);
    return cors;
  }

  /** Jetty's own page would show the exception and echo the request. */
  private static boolean plainError(Request request, Response response, Callback callback)
      throws IOException {
    int status = response.getStatus();
    response.getHeaders().put(HttpHeader.CONTENT_TYPE, "application/json");
    byte[] body = new HttpError(status, HttpStatus.getMessage(status)).body();
    response.write(true, ByteBuffer.wrap(body), callback);
    return true;
  }

  URI uri() {
    return URI.create(
        (settings.tls() == null ? "http://" : "https://")
            + HostPort.normalizeHost(connector.getHost())
            + ":"
            + connector.getLocalPort()
            + McpServlet.PATH);
  }

  void join() throws InterruptedException {
    server.join();
  }

  void stop() {
    Future<Void> unused = connector.shutdown();
    Future<Void> drained = requests.shutdown();
    servlet.closeQuestions();
    if (!await(drained, GRACE)) {
      calls.cancelAll();
      await(drained, CANCEL_WAIT);
    }
    halt();
  }

  private static boolean await(Future<Void> future, Duration time) {
    try {
      future.get(time.toMillis(), TimeUnit.MILLISECONDS);
      return true;
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      return false;
    } catch (ExecutionException | TimeoutException notYet) {
      return false;
    }
  }

  private void halt() {
    calls.close();
    try {
      server.stop();
    } catch (Exception failure) {
      LOG.warn("The HTTP server did not stop cleanly", failure);
    }
  }
}
