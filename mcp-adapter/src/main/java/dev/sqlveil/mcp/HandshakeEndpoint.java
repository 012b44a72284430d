package dev.sqlveil.mcp;

import dev.sqlveil.database.Cancellation;
import dev.sqlveil.mcp.HttpSessions.Session;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCMessage;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCRequest;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;

/**
 * The handshake revisions over streamable HTTP, for one token.
 *
 * <p>The SDK's transport for them cannot cancel a call, bound its sessions or tie one to a token,
 * and shows stack traces. So they are answered as they are on stdio.
 */
final class HandshakeEndpoint {
  static final String SESSION_HEADER = "Mcp-Session-Id";

  private final Protocol protocol;
  private final HttpCalls calls;
  private final HttpSessions sessions;
  private final boolean stateless;

  HandshakeEndpoint(Protocol protocol, HttpSettings settings, HttpCalls calls) {
    this.protocol = protocol;
    this.calls = calls;
    sessions = new HttpSessions(settings.maxSessions(), settings.sessionIdle());
    stateless = settings.stateless();
  }

  void post(BufferedRequest http, HttpServletResponse response) throws HttpError, IOException {
    JSONRPCMessage message = parse(http.text());
    Session session = session(message, http, response);
    if (message instanceof JSONRPCRequest request) {
      answer(request, session, http, new HttpChannel(response));
      return;
    }
    if (message instanceof JSONRPCResponse answer) {
      session.handshake.questions.answer(answer);
    }
    Messages.cancelled(message).map(session.pending::get).ifPresent(Cancellation::cancel);
    response.setStatus(202);
  }

  private static JSONRPCMessage parse(String body) throws HttpError {
    JSONRPCMessage message;
    try {
      message = Messages.parse(body);
    } catch (IOException notJson) {
      throw new HttpError(400, ErrorCodes.PARSE_ERROR, "Parse error: expected one JSON object.");
    } catch (Messages.Invalid invalid) {
      throw new HttpError(400, "Invalid JSON-RPC message. Batches are not supported.");
    }
    if (message instanceof JSONRPCRequest request && HandshakeSession.isSessionless(request)) {
      throw new HttpError(
          400,
          ErrorCodes.HEADER_MISMATCH,
          "The " + McpServlet.VERSION_HEADER + " header must match the version in _meta.");
    }
    return message;
  }

  private Session session(
      JSONRPCMessage message, HttpServletRequest http, HttpServletResponse response)
      throws HttpError {
    boolean opens = message instanceof JSONRPCRequest first && first.method().equals("initialize");
    if (!stateless && !opens) {
      return sessions.get(sessionId(http));
    }
    var session = new Session(new HandshakeSession(protocol, http.getHeader("User-Agent")));
    if (!stateless) {
      response.setHeader(SESSION_HEADER, sessions.add(session));
    }
    return session;
  }

  private void answer(
      JSONRPCRequest request, Session session, HttpServletRequest http, HttpChannel channel)
      throws HttpError, IOException {
    var exchange = new Exchange(new Cancellation(), channel);
    Object key = Messages.key(request.id());
    if (session.pending.putIfAbsent(key, exchange.cancellation()) != null) {
      throw new HttpError(400, "A request with this id is still running.");
    }
    JSONRPCResponse reply;
    try {
      reply =
          calls.watching(
              http,
              exchange.cancellation(),
              () -> Messages.await(session.handshake.handle(exchange, request), request.id()));
    } finally {
      session.touch();
      session.pending.remove(key);
    }
    String accepted = Objects.requireNonNullElse(http.getHeader("Accept"), "");
    if (accepted.contains("text/event-stream") && session.handshake.toolsChanged()) {
      channel.send(Messages.TOOLS_CHANGED);
    }
    channel.reply(reply);
  }

  void delete(HttpServletRequest http, HttpServletResponse response) throws HttpError {
    if (stateless) {
      throw onlyPost(response);
    }
    sessions.end(sessionId(http));
  }

  private static String sessionId(HttpServletRequest http) throws HttpError {
    String id = http.getHeader(SESSION_HEADER);
    if (id == null) {
      throw new HttpError(400, "Send the " + SESSION_HEADER + " header that initialize gave.");
    }
    return id;
  }

  /** The protocol's way to say that there is no standing stream, or no session to end. */
  static HttpError onlyPost(HttpServletResponse response) {
    response.setHeader("Allow", "POST");
    return new HttpError(405, "Send requests by POST.");
  }

  void closeQuestions() {
    sessions.closeQuestions();
  }
}
