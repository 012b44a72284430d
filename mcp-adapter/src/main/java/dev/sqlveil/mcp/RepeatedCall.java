package dev.sqlveil.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sqlveil.database.Consent;
import dev.sqlveil.database.SqlveilException;
import io.modelcontextprotocol.modern.McpSchema.CallToolRequest;
import io.modelcontextprotocol.modern.McpSchema.ElicitFormRequest;
import io.modelcontextprotocol.modern.McpSchema.InputRequiredResult;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Consent from a 2026-07-28 client, for one call: it ends with a question, and the client repeats
 * it with the answer. An answer to any other question, or one that was used before, is asked anew.
 */
final class RepeatedCall implements Consent {
  private static final String KEY = "consent";

  private final Tickets tickets;
  private final CallToolRequest call;
  private @Nullable InputRequiredResult question;

  RepeatedCall(Tickets tickets, CallToolRequest call) {
    this.tickets = tickets;
    this.call = call;
  }

  @Override
  public boolean allows(Request request) {
    String message = Question.about(request);
    Map<String, Object> arguments = Objects.requireNonNullElse(call.arguments(), Map.of());
    String subject = Json.MAPPER.<JsonNode>valueToTree(new TreeMap<>(arguments)) + message;
    Object answer = call.inputResponses() == null ? null : call.inputResponses().get(KEY);
    String ticket = call.requestState();
    if (answer != null && ticket != null && tickets.redeem(ticket, subject)) {
      return Question.isYes(answer);
    }
    question =
        InputRequiredResult.builder()
            .elicit(KEY, ElicitFormRequest.builder(message, Question.FORM).build())
            .requestState(tickets.issue(subject))
            .build();
    throw new SqlveilException("consent_required", "The user has been asked.", "");
  }

  /** What to send in place of the call's result. */
  Optional<InputRequiredResult> question() {
    return Optional.ofNullable(question);
  }
}
