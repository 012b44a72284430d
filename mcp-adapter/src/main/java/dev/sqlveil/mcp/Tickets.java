package dev.sqlveil.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;

/**
 * The {@code requestState} of a question. The SDK signs it, but neither ties it to the arguments
 * nor stops its reuse. A ticket is good for one subject, once. Security-critical.
 */
final class Tickets {
  private static final int MAX_REMEMBERED = 10_000;

  private final Map<String, Long> spent = new LinkedHashMap<>();

  /** Tickets from before this may have been spent and forgotten, here or by an earlier process. */
  private long earliestMillis = System.currentTimeMillis();

  String issue(String subject) {
    return digest(subject) + ":" + System.currentTimeMillis() + ":" + UUID.randomUUID();
  }

  /** Whether the ticket was issued for this subject and had not been used. */
  synchronized boolean redeem(String ticket, String subject) {
    String[] parts = ticket.split(":", -1);
    if (parts.length != 3 || !parts[0].equals(digest(subject))) {
      return false;
    }
    long issued = Long.parseLong(parts[1]);
    if (issued < earliestMillis || spent.putIfAbsent(parts[2], issued) != null) {
      return false;
    }
    if (spent.size() > MAX_REMEMBERED) {
      Iterator<Long> oldest = spent.values().iterator();
      earliestMillis = Math.max(earliestMillis, oldest.next() + 1);
      oldest.remove();
    }
    return true;
  }

  private static String digest(String subject) {
    return HexFormat.of().formatHex(Sha256.of(subject.getBytes(UTF_8)));
  }
}
