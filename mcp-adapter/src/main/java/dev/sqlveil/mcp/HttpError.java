package dev.sqlveil.mcp;

import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Ends a request with a status, and a JSON-RPC error that says why. */
final class HttpError extends Exception {
  private static final long serialVersionUID = 1;
  private static final int SERVER_ERROR = -32000;

  private final int status;
  private final int code;

  HttpError(int status, String message) {
    this(status, status < 500 ? ErrorCodes.INVALID_REQUEST : SERVER_ERROR, message);
  }

  HttpError(int status, int code, String message) {
    super(message, null, /* enableSuppression= */ false, /* writableStackTrace= */ false);
    this.status = status;
    this.code = code;
  }

  static HttpError busy() {
    return new HttpError(503, "The server is busy. Try again in a few seconds.");
  }

  byte[] body() throws IOException {
    return Messages.line(Messages.error(null, code, String.valueOf(getMessage())));
  }

  void send(HttpServletResponse response) throws IOException {
    response.setStatus(status);
    if (status == 503) {
      response.setHeader("Retry-After", "1");
    }
    response.setContentType("application/json");
    byte[] body = body();
    // With its length known, the answer leaves at once, whatever is left of the request.
    response.setContentLength(body.length);
    response.getOutputStream().write(body);
  }
}
