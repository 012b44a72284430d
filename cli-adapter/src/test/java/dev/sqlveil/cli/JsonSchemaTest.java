package dev.sqlveil.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.sqlveil.guard.PolicyException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the JSON Schemas under {@code docs} to the code that reads config and policy files. */
class JsonSchemaTest {
  private static final JsonNode CONFIG = read("config.schema.json");
  private static final Schema SCHEMA =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(CONFIG);
  private static final String BASE = "{\"connections\": {\"a\": {\"url\": \"sqlite:a\"}}}";

  @TempDir Path folder;

  /** A part of the schema, and the keys that lead to what it describes. */
  private record Place(List<String> path, JsonNode schema) {
    @Override
    public String toString() {
      return "/" + String.join("/", path);
    }
  }

  static Stream<Place> mappings() {
    return places(List.of(), CONFIG).filter(place -> place.schema().has("properties"));
  }

  static Stream<Place> boundedValues() {
    return places(List.of(), CONFIG)
        .filter(place -> Stream.of("default", "enum", "minimum").anyMatch(place.schema()::has))
        // The HTTP server checks the range of its own settings when it starts.
        .filter(place -> !place.path().contains("http"));
  }

  @ParameterizedTest
  @MethodSource("mappings")
  void eachMappingHasTheKeysThatTheReaderTakes(Place place) throws IOException {
    ObjectNode config = config(place.path(), "zzzzzzzz", Run.parse("1"));
    String complaint = complaint(config.toString());

    assertThat(SCHEMA.validate(config)).isNotEmpty();
    assertThat(complaint.replaceFirst(".*the keys here are ", "").split(", "))
        .containsExactlyInAnyOrderElementsOf(
            place.schema().get("properties").propertyStream().map(Map.Entry::getKey).toList());
  }

  @ParameterizedTest
  @MethodSource("boundedValues")
  void bothTakeTheSameValues(Place place) throws IOException {
    JsonNode schema = place.schema();
    List<JsonNode> values = new ArrayList<>(List.of(Run.parse("\"other\""), Run.parse("[]")));
    schema.path("enum").forEach(values::add);
    schema.optional("default").ifPresent(values::add);
    for (String bound : List.of("minimum", "maximum")) {
      for (int step = -1; step <= 1 && schema.has(bound); step++) {
        values.add(Run.parse(String.valueOf(schema.get(bound).asInt() + step)));
      }
    }
    List<String> path = place.path();
    String key = path.get(path.size() - 1);
    for (JsonNode value : values) {
      ObjectNode config = config(path.subList(0, path.size() - 1), key, value);
      if (key.equals("default_rows")) {
        config.withObject("/connections/a/policy").put("max_rows", schema.get("maximum").asInt());
      }
      assertAgree(config);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'connections': {'a': {'url': 'mysql://u@h:1/d', 'password': '${command:x {y}}'}}, 'expose': 'a'}",
        "{'connections': {'a': {'url': 'mysql://u@h/d', 'password': 'literal'}}}",
        "{'connections': {'a': {'url': 'mysql://u:literal@h/d'}}}",
        "{'connections': {'a': {'url': 'postgres://h/d?password=literal'}}}",
        "{'connections': {'a': {'url': '${env:URL}', 'policy': {'schemas': []}}}}",
        "{'connections': {'a': {'url': '${env:URL}', 'policy': {'mask': ['*.a'], 'timeout': '2m'}}}}",
        "{'connections': {'a': {}}}",
        "{'connections': {'a b': {'url': 'sqlite:a'}}}",
        "{'connections': {'größe': {'url': 'sqlite:a'}}, 'allow_writes': ['größe']}",
        "{'http': {'token': 'literal'}}",
        "{'http': {'tls': {'keystore': 'k.p12'}}}",
        "{'logs': {'a': '/x/*.log'}, 'redact': {'fields': 'badge', 'patterns': ['a+']}}",
      })
  void bothJudgeAWholeFileAlike(String json) throws IOException {
    assertAgree(Run.parse(json.replace('\'', '"')));
  }

  private void assertAgree(JsonNode config) throws IOException {
    String complaint = complaint(config.toString());
    assertThat(SCHEMA.validate(config).isEmpty())
        .as("%s, of which the reader says: %s", config, complaint)
        .isEqualTo(complaint.isEmpty());
  }

  private String complaint(String config) throws IOException {
    Path file = Files.writeString(folder.resolve("config.yaml"), config);
    var terminal = new Terminal(System.in, System.out, System.err, Map.of());
    try {
      new ConfigFile(file, terminal).check();
      return "";
    } catch (PolicyException wrong) {
      return wrong.getMessage();
    }
  }

  private static ObjectNode config(List<String> path, String key, JsonNode value) {
    ObjectNode config = (ObjectNode) Run.parse(BASE);
    ObjectNode parent = config;
    for (String step : path) {
      parent = parent.withObjectProperty(step);
    }
    parent.set(key, value);
    return config;
  }

  private static Stream<Place> places(List<String> path, JsonNode schema) {
    List<Place> found = new ArrayList<>(List.of(new Place(path, schema)));
    Map<String, JsonNode> children = new LinkedHashMap<>();
    schema.path("properties").forEachEntry(children::put);
    if (schema.path("additionalProperties").isObject()) {
      children.put("a", schema.get("additionalProperties"));
    }
    children.forEach(
        (key, child) ->
            places(Stream.concat(path.stream(), Stream.of(key)).toList(), child)
                .forEach(found::add));
    schema.path("anyOf").forEach(choice -> places(path, choice).forEach(found::add));
    return found.stream();
  }

  /** With the policy's schema in place of the reference to its file. */
  private static JsonNode read(String name) {
    try {
      Path docs = Path.of("..", "docs");
      String policy =
          Files.readString(docs.resolve("policy.schema.json"))
              .replace(
                  "#/", "#/properties/connections/additionalProperties/properties/policy/anyOf/1/");
      return Run.parse(
          Files.readString(docs.resolve(name))
              .replace("{\"$ref\": \"policy.schema.json\"}", policy));
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }
}
