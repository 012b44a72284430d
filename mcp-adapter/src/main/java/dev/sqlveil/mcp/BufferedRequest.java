package dev.sqlveil.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.concurrent.Semaphore;

/** A request whose JSON body was read within its own limit, and within that of all bodies. */
final class BufferedRequest extends HttpServletRequestWrapper implements AutoCloseable {
  static final int MAX_BYTES = 4 << 20;
  static final int MAX_TOTAL_BYTES = 16 << 20;

  /** Small bodies are bounded by their number, so large ones cannot crowd them out. */
  private static final int FREE_BYTES = 16 << 10;

  /** A client that is still sending sees a reset in place of our answer. */
  private static final int MAX_DISCARDED_BYTES = 32 << 20;

  private final Semaphore budget;
  private final ByteArrayOutputStream body = new ByteArrayOutputStream(512);
  private int taken;

  BufferedRequest(HttpServletRequest request, Semaphore budget) {
    super(request);
    this.budget = budget;
  }

  void load() throws HttpError {
    if (!getContentType().equalsIgnoreCase("application/json")) {
      throw new HttpError(415, "Content-Type must be application/json.");
    }
    if (getContentLengthLong() > MAX_BYTES) {
      throw tooLarge();
    }
    try {
      read(super.getInputStream());
    } catch (IOException cutShort) {
      throw new HttpError(400, "The body did not arrive whole.");
    }
  }

  private void read(InputStream in) throws HttpError, IOException {
    byte[] chunk = new byte[4096];
    for (int count = in.read(chunk); count >= 0; count = in.read(chunk)) {
      if (body.size() + count > MAX_BYTES) {
        throw tooLarge();
      }
      if (body.size() + count > FREE_BYTES) {
        if (!budget.tryAcquire(count)) {
          throw HttpError.busy();
        }
        taken += count;
      }
      body.write(chunk, 0, count);
    }
  }

  private static HttpError tooLarge() {
    return new HttpError(413, "A request may not pass 4 MiB.");
  }

  /** Reads what a refused client is still sending, up to a limit. */
  static void discardBody(HttpServletRequest request) {
    if (request.getHeader("Expect") != null) {
      return;
    }
    try {
      long unused = request.getInputStream().skip(MAX_DISCARDED_BYTES);
    } catch (IOException gone) {
      // It has its answer.
    }
  }

  String text() {
    return body.toString(UTF_8);
  }

  /** Without its parameters: JSON is UTF-8 whatever they say. */
  @Override
  public String getContentType() {
    return Objects.requireNonNullElse(getHeader("Content-Type"), "").split(";", 2)[0].strip();
  }

  @Override
  public String getCharacterEncoding() {
    return UTF_8.name();
  }

  @Override
  public String getRequestURI() {
    return McpServlet.PATH;
  }

  @Override
  public ServletInputStream getInputStream() {
    var bytes = new ByteArrayInputStream(body.toByteArray());
    return new ServletInputStream() {
      @Override
      public int read() {
        return bytes.read();
      }

      @Override
      public int read(byte[] target, int offset, int length) {
        return bytes.read(target, offset, length);
      }

      @Override
      public boolean isFinished() {
        return bytes.available() == 0;
      }

      @Override
      public boolean isReady() {
        return true;
      }

      @Override
      public void setReadListener(ReadListener listener) {
        throw new IllegalStateException("The body has been read");
      }
    };
  }

  @Override
  public void close() {
    budget.release(taken);
    taken = 0;
  }
}
