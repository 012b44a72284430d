package dev.sqlveil.mcp;

import dev.sqlveil.database.Call;
import dev.sqlveil.database.Reply;
import dev.sqlveil.database.SqlveilException;
import dev.sqlveil.database.audit.AuditListener;
import dev.sqlveil.guard.PolicyException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs tools so that every call, good or bad, gets one audit record and one enveloped result. */
record Toolbox(List<Tool> tools, AuditListener audit) {
  private static final Logger LOG = LoggerFactory.getLogger(Toolbox.class);

  ToolResult call(Tool tool, Map<String, Object> arguments, Call caller) {
    List<Parameter<?>> accepted = new ArrayList<>(tool.parameters());
    accepted.addAll(tool.unlisted());
    // Only names of ours reach the audit: a caller could put anything in the others.
    List<String> names =
        accepted.stream().map(Parameter::name).filter(arguments::containsKey).toList();
    Call call = caller.tool(tool.name()).arguments(names);
    Tool.Work work;
    try {
      work = tool.planner().apply(Arguments.check(arguments, accepted));
    } catch (SqlveilException refusal) {
      work = refusing(refusal);
    }
    return ToolResult.of(run(work, call));
  }

  /** Notes a call to a tool that does not exist, which the protocol itself then answers. */
  void recordUnknownTool(Call caller) {
    run(refusing(new SqlveilException("unknown_tool", "", "")), caller.tool("?"));
  }

  private Tool.Work refusing(SqlveilException refusal) {
    return call ->
        call.audited(
            audit,
            () -> {
              throw refusal;
            });
  }

  private static Reply run(Tool.Work work, Call call) {
    try {
      return work.run(call);
    } catch (SqlveilException error) {
      // The reply does not say which rule is wrong, because it may name a denied table.
      if (error.getCause() instanceof PolicyException rule) {
        LOG.error("The policy does not fit the database: {}", rule.getMessage());
      }
      return error;
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError fault) {
      LOG.error("A tool failed", fault);
      return new SqlveilException(
          "internal_error",
          "sqlveil failed to answer this call.",
          "Tell the user; the server's log has the details.");
    }
  }
}
