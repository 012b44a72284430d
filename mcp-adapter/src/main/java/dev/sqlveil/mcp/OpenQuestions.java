package dev.sqlveil.mcp;

import dev.sqlveil.database.Consent;
import dev.sqlveil.database.SqlveilException;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCNotification;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCRequest;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse;
import java.io.IOException;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * Consent from one handshake client: the server sends {@code elicitation/create}, and the call
 * waits. An answer reaches only the call that asked.
 */
final class OpenQuestions {
  private static final int STEP_MILLIS = 50;
  private static final int STEPS_BETWEEN_KEEP_ALIVES = 400;

  private final Map<String, BlockingQueue<Boolean>> waiting = new ConcurrentHashMap<>();
  private volatile boolean closed;

  boolean ask(Consent.Request request, Exchange exchange) {
    Map<String, Object> params =
        Map.of("message", Question.about(request), "requestedSchema", Question.FORM);
    String id = UUID.randomUUID().toString();
    BlockingQueue<Boolean> answer = new ArrayBlockingQueue<>(1);
    waiting.put(id, answer);
    try {
      if (closed || exchange.cancellation().isCancelled()) {
        return unanswered(exchange);
      }
      exchange.channel().send(new JSONRPCRequest("elicitation/create", id, params));
      return await(id, answer, exchange);
    } catch (IOException gone) {
      return unanswered(exchange);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      return false;
    } finally {
      waiting.remove(id);
    }
  }

  private boolean await(String id, BlockingQueue<Boolean> answer, Exchange exchange)
      throws IOException, InterruptedException {
    for (long step = 1; step <= Question.PATIENCE.toMillis() / STEP_MILLIS; step++) {
      // Read first: an answer that came before the close still counts.
      boolean over = closed || exchange.cancellation().isCancelled();
      Boolean yes = answer.poll(over ? 0 : STEP_MILLIS, TimeUnit.MILLISECONDS);
      if (yes != null) {
        return yes;
      }
      if (over) {
        break;
      }
      if (step % STEPS_BETWEEN_KEEP_ALIVES == 0) {
        exchange.channel().keepAlive();
      }
    }
    var withdrawal = new JSONRPCNotification("notifications/cancelled", Map.of("requestId", id));
    exchange.channel().send(withdrawal);
    return unanswered(exchange);
  }

  private static boolean unanswered(Exchange exchange) {
    if (exchange.cancellation().isCancelled()) {
      throw new SqlveilException("cancelled", "The call was cancelled.", "");
    }
    return false;
  }

  /** Ignores a response to no open question. An error is a no. */
  void answer(JSONRPCResponse response) {
    BlockingQueue<Boolean> answer = waiting.remove(String.valueOf(response.id()));
    if (answer != null) {
      answer.add(Question.isYes(response.result()));
    }
  }

  /** No more answers can come. */
  void close() {
    closed = true;
  }
}
