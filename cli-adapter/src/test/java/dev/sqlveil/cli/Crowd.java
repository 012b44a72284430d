package dev.sqlveil.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sqlveil.cli.ServerProcess.Era;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Clients of both eras that query the shop without a pause, and check that each reply is theirs.
 */
final class Crowd implements AutoCloseable {
  private static final int CALLS_PER_SESSION = 200;

  final AtomicLong answered = new AtomicLong();
  final AtomicLong busy = new AtomicLong();

  /** Replies that were lost, wrong or another's. A client stops at its first. */
  final Queue<String> faults = new ConcurrentLinkedQueue<>();

  private final List<Thread> clients = new ArrayList<>();
  private volatile boolean stopping;

  Crowd(int size, URI uri, String token) {
    for (int i = 0; i < size; i++) {
      Era era = i % 2 == 0 ? Era.HANDSHAKE : Era.SESSIONLESS;
      clients.add(new Thread(() -> work(uri, token, era), "client-" + i));
    }
    clients.forEach(Thread::start);
  }

  private void work(URI uri, String token, Era era) {
    try {
      HttpCaller caller = null;
      for (int call = 0; !stopping; call++) {
        // The old session is left behind, as many clients leave theirs.
        if (call % CALLS_PER_SESSION == 0) {
          caller = new HttpCaller(HttpCaller.PLAIN, uri, token, era);
        }
        ask(caller, Thread.currentThread().getName() + " call " + call);
      }
    } catch (IOException | InterruptedException | RuntimeException | AssertionError fault) {
      faults.add(fault.toString());
    }
  }

  private void ask(HttpCaller caller, String mark) throws IOException, InterruptedException {
    String sql = "SELECT id, email, '" + mark + "' AS mark FROM customers WHERE id = 1";
    JsonNode reply = caller.call("run_select", Map.of("sql", sql));
    if (reply.path("rows").toString().equals("[[1,\"<redacted>\",\"" + mark + "\"]]")) {
      answered.incrementAndGet();
    } else if (reply.at("/error/code").asText().equals("busy")) {
      busy.incrementAndGet();
    } else {
      throw new AssertionError(mark + " got " + reply);
    }
  }

  /** Returns once this many more calls have been answered, or at a fault. */
  void awaitAnswers(int count) throws InterruptedException {
    long goal = answered.get() + count;
    while (answered.get() < goal && faults.isEmpty()) {
      Thread.sleep(20);
    }
  }

  @Override
  public void close() {
    stopping = true;
    try {
      for (Thread client : clients) {
        client.join();
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public String toString() {
    return answered + " answered, " + busy + " busy, " + faults.size() + " lost or mixed up";
  }
}
