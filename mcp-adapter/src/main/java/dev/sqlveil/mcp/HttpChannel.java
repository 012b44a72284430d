package dev.sqlveil.mcp;

import io.modelcontextprotocol.modern.JsonRpc.JSONRPCMessage;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** The response to one POST: plain JSON, or an event stream if something goes before the reply. */
final class HttpChannel implements Exchange.Channel {
  private final HttpServletResponse response;
  private boolean streaming;

  HttpChannel(HttpServletResponse response) {
    this.response = response;
  }

  @Override
  public void send(JSONRPCMessage message) throws IOException {
    if (!streaming) {
      streaming = true;
      response.setContentType("text/event-stream");
      response.setHeader("X-Accel-Buffering", "no");
    }
    ServletOutputStream out = response.getOutputStream();
    out.print("event: message\ndata: ");
    out.write(Messages.line(message));
    out.print("\n");
    out.flush();
  }

  @Override
  public void keepAlive() throws IOException {
    response.getOutputStream().print(":\n\n");
    response.flushBuffer();
  }

  void reply(JSONRPCResponse reply) throws IOException {
    if (streaming) {
      send(reply);
      return;
    }
    byte[] body = Messages.line(reply);
    response.setContentType("application/json");
    response.setContentLength(body.length);
    response.getOutputStream().write(body);
  }
}
