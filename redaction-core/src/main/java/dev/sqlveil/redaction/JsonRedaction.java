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

  /** Redacts the strings that their key does not hide. */
  interface Strings {
    Redacted redact(String key, String value);
  }

  private final String json;
  private final Strings strings;
  private final FieldNames fields;
  private final StringBuilder out = new StringBuilder();
  private int copied;
  private int count;

  private JsonRedaction(String json, Strings strings, FieldNames fields) {
    this.json = json;
    this.strings = strings;
    this.fields = fields;
  }

  static Redacted redact(String json, Strings strings, FieldNames fields) {
    JsonRedaction redaction = new JsonRedaction(json, strings, fields);
    try (JsonParser parser = JSON.createParser(json.toCharArray())) {
      redaction.walk(parser);
      return redaction.result();
    } catch (IOException notJson) {
      // A document that was cut short keeps what was hidden by key before the cut.
      Redacted asText = strings.redact("", redaction.result().text());
      return new Redacted(asText.text(), asText.count() + redaction.count);
    }
  }

  private Redacted result() {
    return new Redacted(count == 0 ? json : out + json.substring(copied), count);
  }

  private void walk(JsonParser parser) throws IOException {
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
          replace(parser, strings.redact("", key));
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
            replace(parser, strings.redact(token.isNumeric() ? "" : name, value));
          }
          if (key.equalsIgnoreCase("name") || key.equalsIgnoreCase("key")) {
            label = value;
          }
        }
        default -> {}
      }
    }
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
