package dev.sqlveil.mcp;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One argument of a tool: its JSON Schema and its check, side by side so that they cannot drift.
 *
 * @param expected what a valid value is, for the refusal
 * @param reader gives the value, or nothing if the JSON is not valid here
 */
record Parameter<T>(
    String name,
    boolean required,
    Map<String, Object> schema,
    String expected,
    Function<Object, Optional<T>> reader) {

  static Parameter<String> text(String name, String description) {
    return new Parameter<>(
        name,
        true,
        schema("string", description, Map.of()),
        "a string",
        json -> json instanceof String text ? Optional.of(text) : Optional.empty());
  }

  static Parameter<Boolean> flag(String name, String description) {
    return new Parameter<>(
        name,
        false,
        schema("boolean", description, Map.of()),
        "true or false",
        json -> json instanceof Boolean flag ? Optional.of(flag) : Optional.empty());
  }

  static Parameter<Integer> count(String name, String description) {
    return new Parameter<>(
        name,
        false,
        schema("integer", description, Map.of("minimum", 1)),
        "a whole number, 1 or more",
        Parameter::readCount);
  }

  static Parameter<List<String>> names(String name, String description) {
    return new Parameter<>(
        name,
        true,
        schema("array", description, Map.of("items", Map.of("type", "string"))),
        "an array of one or more strings",
        Parameter::readNames);
  }

  static Parameter<List<@Nullable Object>> scalars(String name, String description) {
    // Not a list under one `type`, which some model providers refuse.
    List<Map<String, String>> types =
        List.of(
            Map.of("type", "string"),
            Map.of("type", "number"),
            Map.of("type", "boolean"),
            Map.of("type", "null"));
    return new Parameter<>(
        name,
        false,
        schema("array", description, Map.of("items", Map.of("anyOf", types))),
        "an array of strings, numbers, booleans and nulls",
        Parameter::readScalars);
  }

  Parameter<T> optional() {
    return new Parameter<>(name, false, schema, expected, reader);
  }

  private static Map<String, Object> schema(String type, String description, Map<String, ?> more) {
    Map<String, Object> schema = new LinkedHashMap<>();
    schema.put("type", type);
    schema.put("description", description);
    schema.putAll(more);
    return schema;
  }

  /** Any count past an int's range means "as many as the policy allows". */
  private static Optional<Integer> readCount(Object json) {
    if (json instanceof Integer
        || json instanceof Long
        || json instanceof BigInteger
        || json instanceof BigDecimal) {
      double value = ((Number) json).doubleValue();
      if (value >= 1 && value == Math.rint(value)) {
        return Optional.of((int) value);
      }
    }
    return Optional.empty();
  }

  private static Optional<List<String>> readNames(Object json) {
    List<?> items = json instanceof List<?> list ? list : List.of(json);
    return !items.isEmpty() && items.stream().allMatch(String.class::isInstance)
        ? Optional.of(items.stream().map(String.class::cast).toList())
        : Optional.empty();
  }

  private static Optional<List<@Nullable Object>> readScalars(Object json) {
    return json instanceof List<?> items
            && items.stream().noneMatch(item -> item instanceof List || item instanceof Map)
        ? Optional.of(new ArrayList<>(items))
        : Optional.empty();
  }
}
