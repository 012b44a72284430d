package dev.sqlveil.schema.snapshot;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The members of one object of a snapshot. A member that nobody asks for is an error. */
final class Fields {
  private final JsonNode object;
  private final String path;
  private final Set<String> asked = new HashSet<>();

  private Fields(JsonNode object, String path) {
    this.object = object;
    this.path = path;
  }

  static <T> T read(JsonNode node, String path, Function<Fields, T> reader) {
    if (!node.isObject()) {
      throw new SnapshotException(path + " must be an object");
    }
    var fields = new Fields(node, path);
    T value = reader.apply(fields);
    for (var member : node.properties()) {
      if (!fields.asked.contains(member.getKey())) {
        throw fields.error("has the unknown key " + new TextNode(member.getKey()));
      }
    }
    return value;
  }

  SnapshotException error(String problem) {
    return new SnapshotException(path + " " + problem);
  }

  JsonNode node(String key) {
    asked.add(key);
    return object.path(key);
  }

  private boolean has(String key) {
    return !node(key).isMissingNode() && !node(key).isNull();
  }

  private String pathOf(String key) {
    return path + "." + key;
  }

  String text(String key) {
    return text(node(key), pathOf(key));
  }

  private static String text(JsonNode node, String path) {
    if (!node.isTextual()) {
      throw new SnapshotException(
          path + (node.isMissingNode() ? " is missing" : " must be a string"));
    }
    return node.textValue();
  }

  @Nullable String optionalText(String key) {
    return has(key) ? text(key) : null;
  }

  boolean flag(String key) {
    if (has(key) && !node(key).isBoolean()) {
      throw new SnapshotException(pathOf(key) + " must be true or false");
    }
    return node(key).booleanValue();
  }

  <E extends Enum<E>> E oneOf(String key, E[] choices) {
    String text = text(key);
    return Arrays.stream(choices)
        .filter(choice -> choice.name().equalsIgnoreCase(text))
        .findAny()
        .orElseThrow(
            () ->
                new SnapshotException(
                    pathOf(key)
                        + " must be one of "
                        + Arrays.stream(choices).map(SnapshotWriter::id).toList()));
  }

  <T> T object(String key, Function<Fields, T> reader) {
    return read(node(key), pathOf(key), reader);
  }

  List<String> texts(String key) {
    return list(key, Fields::text);
  }

  <T> List<T> objects(String key, Function<Fields, T> reader) {
    return list(key, (item, itemPath) -> read(item, itemPath, reader));
  }

  private <T> List<T> list(String key, BiFunction<JsonNode, String, T> reader) {
    if (has(key) && !node(key).isArray()) {
      throw new SnapshotException(pathOf(key) + " must be a list");
    }
    List<T> items = new ArrayList<>();
    for (JsonNode item : node(key)) {
      items.add(reader.apply(item, pathOf(key) + "[" + items.size() + "]"));
    }
    return items;
  }
}
