package dev.sqlveil.mcp;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sqlveil.database.Consent;
import dev.sqlveil.database.SqlveilException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the user is asked before a query or a write, in either protocol era. */
final class Question {
  /** How long the user has to answer. */
  static final Duration PATIENCE = Duration.ofMinutes(10);

  /** A form with no fields: the user accepts or declines. */
  static final Map<String, Object> FORM = Map.of("type", "object", "properties", Map.of());

  private static final int MAX_CHARS = 50_000;

  /** What could redraw a terminal, reorder the text or hide a part of it. */
  private static final Pattern INVISIBLE =
      Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}&&[^\\n\\t]]");

  private Question() {}

  /**
   * The statement comes last and whole, so that it can neither pose as our words nor hide a part.
   */
  static String about(Consent.Request request) {
    var text = new StringBuilder();
    List<String> changes = request.changes();
    if (changes.isEmpty()) {
      text.append("Run this query on ").append(request.connection());
      text.append(" and send its result to the assistant?");
      if (!request.columns().isEmpty()) {
        text.append("\nColumns: ").append(columns(request));
      }
    } else {
      text.append("Change ").append(changes.get(0)).append(" on ").append(request.connection());
      text.append(" with this statement? It will be committed.");
      if (changes.size() > 1) {
        text.append("\nForeign keys may carry the change to: ");
        text.append(String.join(", ", changes.subList(1, changes.size())));
      }
    }
    if (!request.params().isEmpty()) {
      text.append("\nParameters: ").append(Json.MAPPER.<JsonNode>valueToTree(request.params()));
    }
    text.append("\n\n").append(request.sql().replace("\r\n", "\n").strip());
    if (text.length() > MAX_CHARS) {
      throw new SqlveilException(
          "invalid_arguments",
          "The statement is too long to show to the user, who must agree to it.",
          "Keep it and its parameters under 50,000 characters.");
    }
    return INVISIBLE
        .matcher(text)
        .replaceAll(found -> "<U+%04X>".formatted(found.group().codePointAt(0)));
  }

  /** The assistant chooses aliases, so they are kept to one line. */
  private static String columns(Consent.Request request) {
    return request.columns().stream()
        .map(column -> column.name().replace('\n', ' ') + (column.masked() ? " (masked)" : ""))
        .collect(joining(", "));
  }

  /** Anything but a plain "accept" is a no. */
  static boolean isYes(@Nullable Object answer) {
    return answer instanceof Map<?, ?> fields && "accept".equals(fields.get("action"));
  }
}
