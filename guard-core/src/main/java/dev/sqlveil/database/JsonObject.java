package dev.sqlveil.database;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A JSON object that leaves out what says nothing: null, false, empty lists, negative numbers. */
final class JsonObject {
  private final StringBuilder json = new StringBuilder("{");

  JsonObject text(String name, @Nullable String value) {
    if (value != null) {
      JsonText.appendString(field(name), value);
    }
    return this;
  }

  JsonObject number(String name, long value) {
    if (value >= 0) {
      field(name).append(value);
    }
    return this;
  }

  JsonObject flag(String name, boolean value) {
    if (value) {
      field(name).append(true);
    }
    return this;
  }

  JsonObject texts(String name, List<String> values) {
    return values.isEmpty()
        ? this
        : array(name, values, value -> JsonText.appendString(new StringBuilder(), value));
  }

  <T> JsonObject objects(String name, List<T> values, Function<T, JsonObject> writer) {
    return values.isEmpty() ? this : array(name, values, writer);
  }

  /** Written even when empty. Each item's {@code toString} is its JSON. */
  <T> JsonObject array(String name, List<T> values, Function<T, ?> writer) {
    field(name).append('[');
    for (int i = 0; i < values.size(); i++) {
      json.append(i == 0 ? "" : ",").append(writer.apply(values.get(i)));
    }
    json.append(']');
    return this;
  }

  private StringBuilder field(String name) {
    return json.append(json.length() == 1 ? "\"" : ",\"").append(name).append("\":");
  }

  @Override
  public String toString() {
    return json + "}";
  }
}
