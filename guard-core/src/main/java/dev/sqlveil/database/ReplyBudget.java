package dev.sqlveil.database;

import dev.sqlveil.redaction.Envelope;
import java.util.List;
import java.util.function.IntFunction;

/** The size that a schema reply may have in its envelope, counted in bytes of UTF-8. */
record ReplyBudget(int bytes) {
  private static final int ENVELOPE = Envelope.wrap("").length();

  ReplyBudget atMost(int limit) {
    return new ReplyBudget(Math.min(bytes, limit));
  }

  boolean fits(Reply reply) {
    return reply.jsonBytes().length + ENVELOPE <= bytes;
  }

  /**
   * The reply for the largest amount up to {@code most} that fits. Replies must grow with the
   * amount, and the one for 0 must fit any budget.
   */
  <R extends Reply> R largest(int most, IntFunction<R> reply) {
    R whole = reply.apply(most);
    if (fits(whole)) {
      return whole;
    }
    int low = 0;
    int high = most - 1;
    while (low < high) {
      int middle = (low + high + 1) >>> 1;
      if (fits(reply.apply(middle))) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return reply.apply(low);
  }

  static <T> List<T> first(int count, List<T> items) {
    return items.subList(0, Math.min(count, items.size()));
  }
}
