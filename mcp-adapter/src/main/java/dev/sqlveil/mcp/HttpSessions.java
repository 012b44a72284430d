package dev.sqlveil.mcp;

import dev.sqlveil.database.Cancellation;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** One token's sessions, bounded in number and in idle time. One with a call under way is kept. */
final class HttpSessions {
  /** A handshake client's conversation. */
  static final class Session {
    final HandshakeSession handshake;
    final Map<Object, Cancellation> pending = new ConcurrentHashMap<>();
    private volatile long usedAtNanos = System.nanoTime();

    Session(HandshakeSession handshake) {
      this.handshake = handshake;
    }

    void touch() {
      usedAtNanos = System.nanoTime();
    }
  }

  private final Map<String, Session> leastRecentFirst =
      new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);
  private final int capacity;
  private final Duration maxIdle;

  HttpSessions(int capacity, Duration maxIdle) {
    this.capacity = capacity;
    this.maxIdle = maxIdle;
  }

  /** Many clients never end their sessions, so the longest idle one makes room. Returns the id. */
  synchronized String add(Session session) throws HttpError {
    Iterator<Session> older = leastRecentFirst.values().iterator();
    while (older.hasNext()) {
      Session each = older.next();
      if (isExpired(each) || (leastRecentFirst.size() >= capacity && each.pending.isEmpty())) {
        older.remove();
      }
    }
    if (leastRecentFirst.size() >= capacity) {
      throw HttpError.busy();
    }
    String id = UUID.randomUUID().toString();
    leastRecentFirst.put(id, session);
    return id;
  }

  synchronized Session get(String id) throws HttpError {
    Session session = leastRecentFirst.get(id);
    if (session == null || isExpired(session)) {
      leastRecentFirst.remove(id);
      throw new HttpError(404, "There is no such session. Start a new one with initialize.");
    }
    session.touch();
    return session;
  }

  synchronized void end(String id) throws HttpError {
    get(id).pending.values().forEach(Cancellation::cancel);
    leastRecentFirst.remove(id);
  }

  synchronized void closeQuestions() {
    leastRecentFirst.values().forEach(session -> session.handshake.questions.close());
  }

  private boolean isExpired(Session session) {
    return session.pending.isEmpty()
        && Duration.ofNanos(System.nanoTime() - session.usedAtNanos).compareTo(maxIdle) > 0;
  }
}
