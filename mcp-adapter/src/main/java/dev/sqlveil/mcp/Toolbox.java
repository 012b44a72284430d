package dev.sqlveil.mcp;

import dev.sqlveil.database.Call;
import dev.sqlveil.database.Reply;
import dev.sqlveil.database.SqlveilException;
import dev.sqlveil.database.audit.AuditListener;
import dev.sqlveil.guard.PolicyException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Runs tools so that every call, good or bad, gets one audit record and one enveloped result. */
final class Toolbox {
  private final Databases databases;
  private final Logs logs;
  private final AuditListener audit;
  private volatile Listing listing;

  /** The tools' wording and arguments depend on the databases. */
  private record Listing(List<NamedDatabase> databases, List<Tool> tools) {}

  Toolbox(Databases databases, Logs logs, AuditListener audit) {
    this.databases = databases;
    this.logs = logs;
    this.audit = audit;
    listing = new Listing(databases.entries(), new Tools(databases, logs, audit).all());
  }

  /** The tools of a client that may use only these databases and logs. */
  Toolbox only(Set<String> databaseNames, Set<String> logNames) {
    return new Toolbox(databases.only(databaseNames), logs.only(logNames), audit);
  }

  String instructions() {
    return Tools.instructions(databases.anyWritable());
  }

  List<Tool> tools() {
    List<NamedDatabase> entries = databases.entries();
    Listing known = listing;
    if (known.databases().size() != entries.size()) {
      known = new Listing(entries, new Tools(databases, logs, audit).all());
      listing = known;
    }
    return known.tools();
  }

  /** The tools, after a look for databases that the user has added. */
  List<Tool> refreshed() {
    databases.refresh();
    return tools();
  }

  @Nullable Tool find(String name) {
    for (Tool tool : tools()) {
      if (tool.name().equals(name)) {
        return tool;
      }
    }
    return null;
  }

  /** The name of the database that a call would use; empty if it reaches none. */
  String databaseOf(Tool tool, Map<String, Object> arguments) {
    String key = Tools.CONNECTION.name();
    if (!Arguments.isOneOf(key, tool.accepted())) {
      return "";
    }
    Optional<String> name = Optional.ofNullable(arguments.get(key)).map(Object::toString);
    return databases.find(name).map(NamedDatabase::name).orElse("");
  }

  Answer call(Tool tool, Map<String, Object> arguments, Call caller) {
    Tool.Work work;
    try {
      work = tool.planner().apply(Arguments.check(arguments, tool.accepted()));
    } catch (SqlveilException refusal) {
      work = refusing(refusal);
    }
    return Answer.of(run(work, named(tool, arguments, caller)));
  }

  /** Answers and audits a call that is not let in. */
  Answer refuse(Tool tool, Map<String, Object> arguments, Call caller, SqlveilException refusal) {
    return Answer.of(run(refusing(refusal), named(tool, arguments, caller)));
  }

  /** Only names of ours reach the audit: a caller could put anything in the others. */
  private static Call named(Tool tool, Map<String, Object> arguments, Call caller) {
    List<String> names = new ArrayList<>();
    for (Parameter<?> parameter : tool.accepted()) {
      if (arguments.containsKey(parameter.name())) {
        names.add(parameter.name());
      }
    }
    return caller.tool(tool.name()).arguments(names);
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
        LoggerFactory.getLogger(Toolbox.class)
            .error("The policy does not fit the database: {}", rule.getMessage());
      }
      return error;
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError fault) {
      LoggerFactory.getLogger(Toolbox.class).error("A tool failed", fault);
      return new SqlveilException(
          "internal_error",
          "sqlveil failed to answer this call.",
          "Tell the user; the server's log has the details.");
    }
  }
}
