package dev.sqlveil.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sqlveil.database.Call;
import jakarta.servlet.GenericServlet;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Semaphore;

/** The one way in over HTTP: checks who asks, bounds the request, and routes it by protocol era. */
@SuppressWarnings("serial") // Never serialized.
final class McpServlet extends GenericServlet {
  static final String PATH = "/mcp";
  static final String VERSION_HEADER = "MCP-Protocol-Version";

  /** More than there can be tool calls, so that a cancel or an answer still gets in. */
  static final int MAX_REQUESTS = Admission.MAX_CALLS + 56;

  private static final String BEARER = "Bearer ";

  /** One token's view of the server. Nothing in it is shared with another token. */
  @SuppressWarnings("ArrayRecordComponent")
  private record User(
      byte[] digest, HandshakeEndpoint handshake, SessionlessEndpoint sessionless) {}

  private final Addressing addressing;
  private final List<User> users = new ArrayList<>();
  private final Semaphore requests = new Semaphore(MAX_REQUESTS);
  private final Semaphore bodyBytes = new Semaphore(BufferedRequest.MAX_TOTAL_BYTES);

  McpServlet(HttpSettings settings, HttpCalls calls) {
    addressing = new Addressing(settings);
    var admission = new Admission();
    for (HttpSettings.Token token : settings.tokens()) {
      var caller = new Caller(token.toolbox(), Call.of("mcp").user(token.user()), admission);
      var protocol = new Protocol(caller, settings.version(), () -> stateKey(settings, token));
      users.add(
          new User(
              Sha256.of(token.secret().getBytes(UTF_8)),
              new HandshakeEndpoint(protocol, settings, calls),
              new SessionlessEndpoint(protocol, calls)));
    }
  }

  /** The answer to a question may reach another replica, which has only the token in common. */
  private static byte[] stateKey(HttpSettings settings, HttpSettings.Token token) {
    if (!settings.stateless()) {
      return Protocol.randomKey();
    }
    return Sha256.of(("requestState\n" + token.secret()).getBytes(UTF_8));
  }

  @Override
  public void service(ServletRequest in, ServletResponse out) throws IOException, ServletException {
    var request = (HttpServletRequest) in;
    var response = (HttpServletResponse) out;
    response.setHeader("Cache-Control", "no-store");
    try {
      route(request, response);
    } catch (HttpError error) {
      error.send(response);
    }
  }

  private void route(HttpServletRequest request, HttpServletResponse response)
      throws HttpError, IOException, ServletException {
    String path = request.getRequestURI();
    if (path.equals("/health") && List.of("GET", "HEAD").contains(request.getMethod())) {
      response.setContentType("application/json");
      response.getOutputStream().print("{\"status\":\"ok\"}\n");
      return;
    }
    addressing.check(request);
    // Told before the token is asked for, so that a client does not look for OAuth here.
    if (!path.equals(PATH) && !path.equals(PATH + "/")) {
      throw new HttpError(404, "MCP is served at " + PATH + ".");
    }
    User user = authenticate(request, response);
    switch (request.getMethod()) {
      case "POST" -> post(user, request, response);
      case "DELETE" -> user.handshake().delete(request, response);
      default -> throw HandshakeEndpoint.onlyPost(response);
    }
  }

  /** Compares digests, and all of them, so that the time tells nothing of any token. */
  private User authenticate(HttpServletRequest request, HttpServletResponse response)
      throws HttpError {
    String header = Objects.requireNonNullElse(request.getHeader("Authorization"), "");
    boolean bearer = header.regionMatches(/* ignoreCase= */ true, 0, BEARER, 0, BEARER.length());
    byte[] digest =
        Sha256.of((bearer ? header.substring(BEARER.length()).strip() : "").getBytes(UTF_8));
    User found = null;
    for (User user : users) {
      if (MessageDigest.isEqual(user.digest(), digest)) {
        found = user;
      }
    }
    if (found == null) {
      response.setHeader("WWW-Authenticate", "Bearer realm=\"sqlveil\"");
      throw new HttpError(401, "Send the server's token in the Authorization header.");
    }
    return found;
  }

  private void post(User user, HttpServletRequest request, HttpServletResponse response)
      throws HttpError, IOException, ServletException {
    if (!requests.tryAcquire()) {
      throw HttpError.busy();
    }
    try (var buffered = new BufferedRequest(request, bodyBytes)) {
      buffered.load();
      String version = request.getHeader(VERSION_HEADER);
      if (version == null || HandshakeSession.isHandshakeVersion(version)) {
        user.handshake().post(buffered, response);
      } else {
        user.sessionless().post(buffered, response);
      }
    } catch (HttpError error) {
      error.send(response);
      BufferedRequest.discardBody(request);
    } finally {
      requests.release();
    }
  }

  /** A stopping server takes no more requests, and so no more answers. */
  void closeQuestions() {
    users.forEach(user -> user.handshake().closeQuestions());
  }
}
