package dev.sqlveil.mcp;

import dev.sqlveil.database.Call;
import dev.sqlveil.database.Reply;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A tool, apart from any transport or protocol era.
 *
 * @param unlisted parameters that are accepted but not worth the assistant's attention
 * @param planner turns arguments into work, or throws {@code SqlveilException} to turn them down
 */
record Tool(
    String name,
    String description,
    List<Parameter<?>> parameters,
    List<Parameter<?>> unlisted,
    boolean readOnly,
    Function<Arguments, Work> planner) {

  /** Answers a call, and leaves exactly one audit record of it. */
  interface Work {
    Reply run(Call call);
  }

  List<Parameter<?>> accepted() {
    List<Parameter<?>> accepted = new ArrayList<>(parameters);
    accepted.addAll(unlisted);
    return accepted;
  }

  /** As {@code tools/list} gives it. */
  Map<String, Object> definition() {
    Map<String, Object> annotations = new LinkedHashMap<>();
    annotations.put("readOnlyHint", readOnly);
    annotations.put("destructiveHint", !readOnly);
    annotations.put("openWorldHint", false);
    Map<String, Object> definition = new LinkedHashMap<>();
    definition.put("name", name);
    definition.put("description", description);
    definition.put("inputSchema", inputSchema());
    definition.put("annotations", annotations);
    return definition;
  }

  Map<String, Object> inputSchema() {
    Map<String, Object> properties = new LinkedHashMap<>();
    parameters.forEach(parameter -> properties.put(parameter.name(), parameter.schema()));
    Map<String, Object> schema = new LinkedHashMap<>();
    schema.put("type", "object");
    schema.put("properties", properties);
    List<String> required =
        parameters.stream().filter(Parameter::required).map(Parameter::name).toList();
    if (!required.isEmpty()) {
      schema.put("required", required);
    }
    return schema;
  }
}
