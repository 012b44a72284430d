package dev.sqlveil.mcp;

import dev.sqlveil.database.Call;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One of sqlveil's tools, for a server or an agent framework of your own.
 *
 * <pre>{@code
 * for (ToolDefinition tool : server.tools()) {
 *   register(tool.name(), tool.description(), tool.inputSchema(),
 *       arguments -> tool.call(arguments, Call.of("mcp")).text());
 * }
 * }</pre>
 *
 * <p>Thread-safe.
 */
public final class ToolDefinition {
  private final Toolbox toolbox;
  private final Tool tool;

  ToolDefinition(Toolbox toolbox, Tool tool) {
    this.toolbox = toolbox;
    this.tool = tool;
  }

  /** Such as {@code run_select}. */
  public String name() {
    return tool.name();
  }

  /** Written for a model. */
  public String description() {
    return tool.description();
  }

  /** The JSON Schema of its arguments. */
  public Map<String, Object> inputSchema() {
    return tool.inputSchema();
  }

  /** True of all but {@code execute}. */
  public boolean readOnly() {
    return tool.readOnly();
  }

  /**
   * Checks the arguments, runs the tool and audits the call. A refusal is a result, not thrown.
   *
   * @param arguments as a JSON parser gives them; null stands for none
   * @param caller who asks, and how the call is cancelled and confirmed
   */
  public ToolResult call(@Nullable Map<String, Object> arguments, Call caller) {
    return toolbox.call(tool, arguments == null ? Map.of() : arguments, caller).result();
  }
}
