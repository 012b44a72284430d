package dev.sqlveil.redaction;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;

/** Redacts a JSON document by replacing single tokens in its text, so that all else is exact. */
final class JsonRedaction {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(Integer.MAX_VALUE)
                  .maxNumberLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .maxStringLength(Integer.MAX_VALUE)
                  .build())
          .build();

  /**
   * An object or array.
   *
   * @param hidden whether all values in it are hidden
   */
  private record Container(String parent, String name, boolean array, boolean hidden) {}

  private final String json;
  private final Redactor redactor;
  private final FieldNames fields;
  private final StringBuilder out = new StringBuilder();
  private int copied;
  private int count;

  private JsonRedaction(String json, Redactor redactor, FieldNames fields) {
    this.json = json;
    this.redactor = redactor;
    this.fields = fields;
  }

  static Redacted redact(String json, Redactor redactor, FieldNames fields) {
    try (JsonParser parser = JSON.createParser(json.toCharArray())) {
      return new JsonRedaction(json, redactor, fields).walk(parser);
    } catch (IOException notJson) {
      return redactor.redactCounting(json);
    }
  }

  private Redacted walk(JsonParser parser) throws IOException {
    Deque<Container> outer = new ArrayDeque<>();
    Container container = new Container("", "", true, false);
    String key = "";
    String label = "";
    for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
      String parent = container.array() ? container.parent() : container.name();
      String name = container.array() ? container.name() : key;
      // {"name": "DB_PASSWORD", "value": "..."}
      if (name.equalsIgnoreCase("value") && !label.isEmpty()) {
        name = label;
      }
      switch (token) {
        case START_OBJECT, START_ARRAY -> {
          boolean hidden = container.hidden() || hidesMembers(name);
          outer.push(container);
          container = new Container(parent, name, token == JsonToken.START_ARRAY, hidden);
          label = "";
        }
        case END_OBJECT, END_ARRAY -> {
          container = outer.pop();
          label = "";
        }
        case FIELD_NAME -> {
          key = parser.getText();
          replace(parser, redactor.redactCounting(key));
        }
        case VALUE_STRING, VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> {
          String value = parser.getText();
          ValueKind kind = token.isNumeric() ? ValueKind.NUMBER : ValueKind.TEXT;
          if (container.hidden() || fields.category(parent, name, kind) != null) {
            replace(
                parser,
                new Redacted(
                    Redactor.MARKER, value.isEmpty() || value.equals(Redactor.MARKER) ? 0 : 1));
          } else {
            replace(parser, redactor.redactCounting(value));
          }
          if (key.equalsIgnoreCase("name") || key.equalsIgnoreCase("key")) {
            label = value;
          }
        }
        default -> {}
      }
    }
    return new Redacted(
        count == 0 ? json : out.append(json, copied, json.length()).toString(), count);
  }

  /** Members of other objects, such as the country of an address, are judged one by one. */
  private boolean hidesMembers(String name) {
    Category category = fields.category("", name, ValueKind.TEXT);
    return category == Category.CREDENTIAL || category == Category.BIRTH_DATE;
  }

  private void replace(JsonParser parser, Redacted value) throws IOException {
    if (value.count() == 0) {
      return;
    }
    int start = (int) parser.currentTokenLocation().getCharOffset();
    out.append(json, copied, start).append('"');
    JsonStringEncoder.getInstance().quoteAsString(value.text(), out);
    out.append('"');
    copied =
        parser.currentToken().isNumeric() ? start + parser.getTextLength() : endOfString(start);
    count += value.count();
  }

  private int endOfString(int start) {
    int i = start + 1;
    while (json.charAt(i) != '"') {
      i += json.charAt(i) == '\\' ? 2 : 1;
    }
    return i + 1;
  }
}
