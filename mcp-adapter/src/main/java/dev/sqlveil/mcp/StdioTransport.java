package dev.sqlveil.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.sqlveil.database.Cancellation;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCMessage;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCRequest;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * JSON-RPC over a pair of streams, one message a line.
 *
 * <p>The SDK's own stdio transport queues without bound, leaves an overlong request unanswered and
 * drops pending replies at the end of input. This one stops reading while its queue is full, so a
 * client that sends faster than we answer is slowed down and loses nothing.
 */
final class StdioTransport {
  static final int MAX_LINE_BYTES = 4 << 20;
  private static final int MAX_QUEUED_BYTES = 16 << 20;
  private static final int BYTES_PER_QUEUE_ENTRY = 1024;
  private static final int STOP_WAIT_SECONDS = 2;

  /** Half a pipe: the client reads one piece of a long reply while the next is written. */
  private static final int PIECE_BYTES = 32 << 10;

  private final HandshakeSession session;
  private final LineSplitter lines;
  private final OutputStream out;
  private final ExecutorService toolCalls =
      Workers.upTo(ToolServer.CONCURRENT_CALLS, "sqlveil-call");
  // Apart from the tool calls, so that a ping or a listing never waits behind a slow query.
  private final ExecutorService protocolCalls = Workers.upTo(1, "sqlveil-protocol");
  private final ExecutorService readers = Workers.upTo(2, "sqlveil-reader");
  private final Standby standby = new Standby(() -> readers.execute(this::read));
  private final CompletableFuture<Void> inputEnded = new CompletableFuture<>();
  private final AtomicInteger callsUnderWay = new AtomicInteger();
  private final Semaphore callSlots = new Semaphore(ToolServer.CONCURRENT_CALLS, /* fair= */ true);
  private final Semaphore queueSpace = new Semaphore(MAX_QUEUED_BYTES);
  private final Map<Object, Cancellation> pending = new ConcurrentHashMap<>();
  private volatile boolean clientGone;

  /** A call that the thread which read it will run. Only the reading thread touches this. */
  private @Nullable Runnable ownCall;

  StdioTransport(HandshakeSession session, InputStream in, OutputStream out) {
    this.session = session;
    this.lines = new LineSplitter(in);
    this.out = new BufferedOutputStream(out, PIECE_BYTES);
  }

  /** Serves until the input ends and every request that was read has its reply. */
  void run() throws IOException {
    standby.start();
    readers.execute(this::read);
    try (standby) {
      inputEnded.join();
    } catch (CompletionException failure) {
      throw failure.getCause() instanceof IOException cause ? cause : new IOException(failure);
    } finally {
      session.questions.close();
      queueSpace.acquireUninterruptibly(MAX_QUEUED_BYTES);
      queueSpace.release(MAX_QUEUED_BYTES);
      List.of(readers, toolCalls, protocolCalls).forEach(ExecutorService::shutdown);
    }
  }

  /** A lone call runs where it was read, and so waits for no thread to wake. */
  private void read() {
    try {
      while (!clientGone && lines.nextLine()) {
        byte[] line = lines.readNBytes(MAX_LINE_BYTES + 1);
        if (line.length > MAX_LINE_BYTES) {
          reject(idOfOverlong(line), ErrorCodes.INVALID_REQUEST, "A message may not pass 4 MiB");
        } else {
          receive(new String(line, UTF_8));
        }
        Runnable call = ownCall;
        ownCall = null;
        if (call != null && !standby.leaveFor(call)) {
          return;
        }
      }
      inputEnded.complete(null);
    } catch (IOException | RuntimeException | Error failure) {
      inputEnded.completeExceptionally(failure);
    }
  }

  /** Cancels every call, and gives the queries a moment to stop in their databases. */
  void stop() {
    cancelAll();
    try {
      if (queueSpace.tryAcquire(MAX_QUEUED_BYTES, STOP_WAIT_SECONDS, TimeUnit.SECONDS)) {
        queueSpace.release(MAX_QUEUED_BYTES);
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void cancelAll() {
    pending.values().forEach(Cancellation::cancel);
  }

  private void receive(String line) {
    if (line.isBlank()) {
      return;
    }
    JSONRPCMessage message;
    try {
      message = Messages.parse(line);
    } catch (IOException notJson) {
      reject(null, ErrorCodes.PARSE_ERROR, "Parse error: expected one JSON object a line");
      return;
    } catch (Messages.Invalid invalid) {
      reject(invalid.id, ErrorCodes.INVALID_REQUEST, "Invalid JSON-RPC message");
      return;
    }
    if (message instanceof JSONRPCRequest request) {
      dispatch(request, line.length());
    } else if (message instanceof JSONRPCResponse answer) {
      session.questions.answer(answer);
    } else {
      Messages.cancelled(message).map(pending::remove).ifPresent(Cancellation::cancel);
    }
  }

  private void dispatch(JSONRPCRequest request, int size) {
    Object key = Messages.key(request.id());
    Cancellation cancellation = new Cancellation();
    if (pending.putIfAbsent(key, cancellation) != null) {
      reject(request.id(), ErrorCodes.INVALID_REQUEST, "A request with this id is still running");
      return;
    }
    // Assembled here, so that a handshake takes effect in order; the work starts in await().
    Supplier<JSONRPCResponse> work =
        session.handle(new Exchange(cancellation, this::send), request);
    enqueue(
        request.method().equals("tools/call") ? this::startCall : protocolCalls,
        size,
        () -> {
          JSONRPCResponse response = Messages.await(work, request.id());
          // A cancelled request is no longer pending, and gets no reply.
          if (pending.remove(key, cancellation)) {
            send(response);
          }
          if (session.toolsChanged()) {
            send(Messages.TOOLS_CHANGED);
          }
        });
  }

  private void startCall(Runnable call) {
    Runnable limited =
        () -> {
          callSlots.acquireUninterruptibly();
          try {
            call.run();
          } finally {
            callSlots.release();
            callsUnderWay.decrementAndGet();
          }
        };
    if (callsUnderWay.getAndIncrement() == 0 && !lines.hasReadAhead()) {
      ownCall = limited;
    } else {
      toolCalls.execute(limited);
    }
  }

  private void reject(@Nullable Object id, int code, String message) {
    int size = id instanceof String text ? Math.min(text.length(), MAX_LINE_BYTES) : 0;
    enqueue(protocolCalls, size, () -> send(Messages.error(id, code, message)));
  }

  private void enqueue(Executor executor, int size, Runnable task) {
    int space = size + BYTES_PER_QUEUE_ENTRY;
    queueSpace.acquireUninterruptibly(space);
    executor.execute(
        () -> {
          try {
            task.run();
          } finally {
            queueSpace.release(space);
          }
        });
  }

  private void send(JSONRPCMessage message) {
    try {
      synchronized (this) {
        Messages.writeLine(message, out);
        out.flush();
      }
    } catch (IOException closed) {
      clientGone = true;
      cancelAll();
    }
  }

  /** Some clients write the id last, so it is looked for while the rest of the line streams by. */
  private @Nullable Object idOfOverlong(byte[] start) throws IOException {
    InputStream line = new SequenceInputStream(new ByteArrayInputStream(start), lines);
    try (JsonParser parser = PlainJson.FACTORY.createParser(line)) {
      parser.nextToken();
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        JsonToken value = parser.nextToken();
        if (name.equals("id") && value == JsonToken.VALUE_NUMBER_INT) {
          return parser.getLongValue();
        }
        if (name.equals("id") && value == JsonToken.VALUE_STRING) {
          return parser.getText();
        }
        parser.skipChildren();
      }
      return null;
    } catch (IOException notJson) {
      return null;
    }
  }
}
