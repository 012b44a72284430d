package dev.sqlveil.mcp;

import static java.util.stream.Collectors.joining;

import dev.sqlveil.database.SqlveilException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The arguments of one call, known to fit the tool's parameters. A null counts as left out. */
final class Arguments {
  private static final int MAX_QUOTED_NAME = 40;

  private final Map<String, Object> values;

  private Arguments(Map<String, Object> values) {
    this.values = values;
  }

  /**
   * Throws {@link SqlveilException} for an argument that is unknown, missing or of a wrong type.
   */
  static Arguments check(Map<String, Object> values, List<Parameter<?>> parameters) {
    for (String name : values.keySet()) {
      if (!isOneOf(name, parameters)) {
        String quoted = name.length() > MAX_QUOTED_NAME ? "of that name" : "`" + name + "`";
        throw invalid("There is no argument " + quoted + ".", parameters);
      }
    }
    for (Parameter<?> parameter : parameters) {
      Object value = values.get(parameter.name());
      if (value == null ? parameter.required() : parameter.reader().apply(value).isEmpty()) {
        String fault = value == null ? "is missing; it must be " : "must be ";
        throw invalid(
            "`" + parameter.name() + "` " + fault + parameter.expected() + ".", parameters);
      }
    }
    return new Arguments(values);
  }

  static boolean isOneOf(String name, List<Parameter<?>> parameters) {
    for (Parameter<?> parameter : parameters) {
      if (parameter.name().equals(name)) {
        return true;
      }
    }
    return false;
  }

  <T> Optional<T> find(Parameter<T> parameter) {
    return Optional.ofNullable(values.get(parameter.name())).flatMap(parameter.reader());
  }

  <T> T get(Parameter<T> required) {
    return find(required).orElseThrow();
  }

  private static SqlveilException invalid(String message, List<Parameter<?>> parameters) {
    String usage =
        parameters.stream()
            .map(parameter -> parameter.name() + (parameter.required() ? "" : " (optional)"))
            .collect(joining(", "));
    return new SqlveilException(
        "invalid_arguments",
        message,
        "This tool takes " + (usage.isEmpty() ? "no arguments" : usage) + ".");
  }
}
