package dev.sqlveil.schema.snapshot;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Anything in a catalog, reduced to what is compared. Equal keys mean the same object. */
record SchemaObject(
    String type,
    String name,
    Object key,
    String summary,
    Map<String, String> properties,
    List<SchemaObject> parts) {

  SchemaObject(String type, String name, Object key, String summary) {
    this(type, name, key, summary, new LinkedHashMap<>(), new ArrayList<>());
  }

  /** An object that can only be there or not. */
  static SchemaObject fact(String type, String name, String summary) {
    return new SchemaObject(type, name, List.of(type, name, summary), summary);
  }

  SchemaObject with(String property, @Nullable Object value) {
    properties.put(
        property,
        value instanceof List<?> list && list.isEmpty() ? "" : Objects.toString(value, ""));
    return this;
  }
}
