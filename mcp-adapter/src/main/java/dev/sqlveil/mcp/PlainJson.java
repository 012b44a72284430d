package dev.sqlveil.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.util.RawValue;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * JSON as maps, lists and scalars. Starting {@link Json}'s mapper would double a server's start.
 */
final class PlainJson {
  static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
          .build();

  private PlainJson() {}

  /** Reads decimals exactly, because they become query parameters. */
  static @Nullable Object read(String text) throws IOException {
    try (JsonParser parser = FACTORY.createParser(text)) {
      Object value = read(parser, parser.nextToken());
      if (parser.nextToken() != null) {
        throw new JsonParseException(parser, "More than one value");
      }
      return value;
    } catch (NumberFormatException exponentOutOfRange) {
      throw new IOException(exponentOutOfRange);
    }
  }

  /** The parser bounds the depth. */
  private static @Nullable Object read(JsonParser parser, @Nullable JsonToken token)
      throws IOException {
    if (token == null) {
      throw new JsonParseException(parser, "No value");
    }
    switch (token) {
      case START_OBJECT -> {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
          fields.put(name, read(parser, parser.nextToken()));
        }
        return fields;
      }
      case START_ARRAY -> {
        List<@Nullable Object> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          items.add(read(parser, parser.currentToken()));
        }
        return items;
      }
      default -> {
        return scalar(parser, token);
      }
    }
  }

  private static @Nullable Object scalar(JsonParser parser, JsonToken token) throws IOException {
    return switch (token) {
      case VALUE_STRING -> parser.getText();
      case VALUE_NUMBER_INT -> parser.getNumberValue();
      case VALUE_NUMBER_FLOAT -> parser.getDecimalValue();
      case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
      default -> null;
    };
  }

  /**
   * Needs a generator over a stream. Any other type, such as one of the SDK's, takes the mapper.
   */
  static void write(JsonGenerator json, @Nullable Object value) throws IOException {
    if (value instanceof Answer answer) {
      answer.write(json);
    } else if (value instanceof String text) {
      // As bytes, because writeString would spend twelve of them on an emoji.
      byte[] bytes = text.getBytes(UTF_8);
      json.writeUTF8String(bytes, 0, bytes.length);
    } else if (value instanceof Map<?, ?> fields) {
      json.writeStartObject();
      for (Map.Entry<?, ?> field : fields.entrySet()) {
        json.writeFieldName(field.getKey().toString());
        write(json, field.getValue());
      }
      json.writeEndObject();
    } else if (value instanceof List<?> items) {
      json.writeStartArray();
      for (Object item : items) {
        write(json, item);
      }
      json.writeEndArray();
    } else if (value instanceof RawValue raw && raw.rawValue() instanceof String text) {
      writeRaw(json, text.getBytes(UTF_8));
    } else if (value == null || value instanceof Number || value instanceof Boolean) {
      json.writeObject(value);
    } else {
      writeRaw(json, Json.MAPPER.writeValueAsString(value).getBytes(UTF_8));
    }
  }

  /** Writes a value that is JSON already. */
  static void writeRaw(JsonGenerator json, byte[] utf8) throws IOException {
    // The generator writes the separator. It would copy the rest a character at a time.
    json.writeRawValue("");
    json.flush();
    ((OutputStream) json.getOutputTarget()).write(utf8);
  }
}
