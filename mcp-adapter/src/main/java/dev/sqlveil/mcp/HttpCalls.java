package dev.sqlveil.mcp;

import dev.sqlveil.database.Cancellation;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.eclipse.jetty.ee11.servlet.ServletContextRequest;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.BufferUtil;

/**
 * The calls under way over HTTP. One whose client hangs up is cancelled. Jetty does not read a
 * connection while it handles a request, so each is probed here.
 */
final class HttpCalls implements AutoCloseable {
  private static final int PROBE_MILLIS = 200;

  private final Set<Watched> calls = ConcurrentHashMap.newKeySet();
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(
          task -> {
            var thread = new Thread(task, "sqlveil-hang-ups");
            thread.setDaemon(true);
            return thread;
          });

  HttpCalls() {
    Future<?> unused =
        timer.scheduleWithFixedDelay(
            () -> calls.forEach(Watched::probe), PROBE_MILLIS, PROBE_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** The body must have been read, and {@code work} must not complete the response. */
  <T> T watching(HttpServletRequest request, Cancellation cancellation, Supplier<T> work) {
    Request core = ServletContextRequest.getServletContextRequest(request);
    EndPoint endPoint = core.getConnectionMetaData().getConnection().getEndPoint();
    var call = new Watched(endPoint, cancellation);
    calls.add(call);
    try {
      return work.get();
    } finally {
      calls.remove(call);
      if (call.finish()) {
        Request.addCompletionListener(core, failure -> endPoint.close());
      }
    }
  }

  void cancelAll() {
    calls.forEach(call -> call.cancellation.cancel());
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }

  private static final class Watched {
    private final EndPoint endPoint;
    private final Cancellation cancellation;
    private boolean seenBefore;
    private boolean finished;
    private boolean tookInput;

    Watched(EndPoint endPoint, Cancellation cancellation) {
      this.endPoint = endPoint;
      this.cancellation = cancellation;
    }

    /** Spares a quick call, whose client may have closed only its own half. */
    synchronized void probe() {
      try {
        if (seenBefore && !finished && !tookInput) {
          int count = endPoint.fill(BufferUtil.allocate(1));
          tookInput = count > 0;
          if (count < 0) {
            cancellation.cancel();
          }
        }
        seenBefore = true;
      } catch (IOException | RuntimeException broken) {
        cancellation.cancel();
      }
    }

    /** Whether a probe ate a byte of a pipelined request, which the client must then send again. */
    synchronized boolean finish() {
      finished = true;
      return tookInput;
    }
  }
}
