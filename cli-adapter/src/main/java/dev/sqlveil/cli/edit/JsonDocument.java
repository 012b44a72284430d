package dev.sqlveil.cli.edit;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A JSON object as editors keep it: perhaps with comments and trailing commas. */
public record JsonDocument(String text) {
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .build();
  private static final Pattern INDENT = Pattern.compile("(?m)^[ \\t]+(?=\")");

  /** Text that holds no value yet gets an empty object. */
  public static JsonDocument of(String text) {
    try (JsonParser parser = JSON.createParser(text)) {
      if (parser.nextToken() == null) {
        return new JsonDocument(
            text + (text.isEmpty() || text.endsWith("\n") ? "" : "\n") + "{}\n");
      }
      parser.skipChildren();
      if (parser.nextToken() != null) {
        throw new EditException("it holds more than one JSON value");
      }
      return new JsonDocument(text);
    } catch (IOException malformed) {
      throw invalid(malformed);
    }
  }

  /** The value under these keys, or a missing node. */
  public JsonNode get(List<String> path) {
    try {
      JsonNode node = JSON.readTree(text);
      for (String key : path) {
        node = node.path(key);
      }
      return node;
    } catch (IOException malformed) {
      throw invalid(malformed);
    }
  }

  /** Sets a value, merging objects key by key. No other character of the text changes. */
  public JsonDocument merge(List<String> path, JsonNode value) {
    JsonNode present = get(path);
    if (present.equals(value)) {
      return this;
    }
    if (!present.isObject() || !value.isObject()) {
      return set(path, value);
    }
    JsonDocument merged = this;
    for (Map.Entry<String, JsonNode> member : value.properties()) {
      List<String> deeper = Stream.concat(path.stream(), Stream.of(member.getKey())).toList();
      merged = merged.merge(deeper, member.getValue());
    }
    return merged;
  }

  private JsonDocument set(List<String> path, JsonNode value) {
    try (JsonParser parser = JSON.createParser(text.toCharArray())) {
      parser.nextToken();
      for (int depth = 0; depth < path.size(); depth++) {
        if (parser.currentToken() != JsonToken.START_OBJECT) {
          throw new EditException(
              (depth == 0 ? "its top level" : "`" + path.get(depth - 1) + "`")
                  + " is not a JSON object");
        }
        int inside = (int) parser.currentTokenLocation().getCharOffset() + 1;
        if (!moveToValue(parser, path.get(depth))) {
          return addMember(inside, path, depth, value);
        }
      }
      int start = (int) parser.currentTokenLocation().getCharOffset();
      parser.skipChildren().finishToken();
      int end = (int) parser.currentLocation().getCharOffset();
      return splice(start, end, print(value, path.size()));
    } catch (IOException malformed) {
      throw invalid(malformed);
    }
  }

  private static boolean moveToValue(JsonParser parser, String key) throws IOException {
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      parser.nextToken();
      if (name.equals(key)) {
        return true;
      }
      parser.skipChildren();
    }
    return false;
  }

  /** As the first member, since a comma after the last one might land in a comment. */
  private JsonDocument addMember(int inside, List<String> path, int depth, JsonNode value)
      throws IOException {
    JsonNode nested = value;
    for (int i = path.size() - 1; i > depth; i--) {
      nested = JSON.createObjectNode().set(path.get(i), nested);
    }
    String member =
        newLine(depth + 1)
            + JSON.writeValueAsString(path.get(depth))
            + ": "
            + print(nested, depth + 1);
    String closing = text.charAt(inside) == '}' ? newLine(depth) : "";
    return splice(inside, inside, member + (get(path.subList(0, depth)).isEmpty() ? closing : ","));
  }

  private String print(JsonNode value, int depth) throws IOException {
    Separators separators =
        Separators.createDefaultInstance()
            .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
            .withArrayValueSpacing(Separators.Spacing.AFTER);
    return JSON.writer(
            new DefaultPrettyPrinter(separators)
                .withObjectIndenter(new DefaultIndenter(indent(), newLine(depth)))
                .withArrayIndenter(DefaultPrettyPrinter.NopIndenter.instance))
        .writeValueAsString(value);
  }

  private String newLine(int depth) {
    return (text.contains("\r\n") ? "\r\n" : "\n") + indent().repeat(depth);
  }

  private String indent() {
    Matcher first = INDENT.matcher(text);
    return first.find() ? first.group() : "  ";
  }

  private JsonDocument splice(int start, int end, String replacement) {
    return of(text.substring(0, start) + replacement + text.substring(end));
  }

  /** Jackson's message may quote another server's token. */
  private static EditException invalid(IOException failure) {
    String place =
        failure instanceof JsonProcessingException json && json.getLocation() != null
            ? " on line " + json.getLocation().getLineNr()
            : "";
    boolean repeated = String.valueOf(failure.getMessage()).startsWith("Duplicate");
    return new EditException((repeated ? "it repeats a key" : "it is not valid JSON") + place);
  }
}
