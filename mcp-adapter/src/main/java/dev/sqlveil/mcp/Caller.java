package dev.sqlveil.mcp;

import dev.sqlveil.database.Call;
import dev.sqlveil.database.Cancellation;
import dev.sqlveil.database.Consent;
import dev.sqlveil.database.SqlveilException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One user's way to their tools, in either protocol era.
 *
 * @param admission null where the transport bounds the calls itself
 */
record Caller(Toolbox toolbox, Call user, @Nullable Admission admission) {
  /** Null if there is no such tool, which is audited. */
  @Nullable Tool find(String name, @Nullable String client) {
    Tool tool = toolbox.find(name);
    if (tool == null) {
      toolbox.recordUnknownTool(through(client));
    }
    return tool;
  }

  Answer run(
      Tool tool,
      Map<String, Object> arguments,
      @Nullable String client,
      Cancellation cancellation,
      @Nullable Consent consent) {
    Call call = through(client).cancellation(cancellation);
    if (admission == null) {
      return toolbox.call(tool, arguments, consent == null ? call : call.consent(consent));
    }
    try (Admission.Turn turn = admission.enter(toolbox.databaseOf(tool, arguments), cancellation)) {
      return toolbox.call(
          tool, arguments, consent == null ? call : call.consent(turn.yieldingTo(consent)));
    } catch (SqlveilException busy) {
      return toolbox.refuse(tool, arguments, call, busy);
    }
  }

  private Call through(@Nullable String client) {
    return client == null ? user : user.client(client);
  }
}
