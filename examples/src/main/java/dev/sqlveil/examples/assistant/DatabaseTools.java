package dev.sqlveil.examples.assistant;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.agent.tool.ToolSpecification;
import dev.langchain4j.model.chat.request.json.JsonObjectSchema;
import dev.sqlveil.database.GuardedDatabase;
import dev.sqlveil.database.Reply;
import dev.sqlveil.database.SqlveilException;
import dev.sqlveil.redaction.Envelope;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;

/** All that the model can do. Nothing here writes or shows DDL. */
record DatabaseTools(GuardedDatabase database) {
  static final int MAX_STRING = 256;

  static final List<ToolSpecification> SPECIFICATIONS =
      List.of(
          tool("search_schema", "query", "Finds tables and their columns by keywords."),
          tool("describe_object", "name", "Lists the columns and keys of one table or view."),
          tool("run_select", "sql", "Runs one read-only query, if the user agrees."));

  private static final ObjectMapper JSON = new ObjectMapper();

  private static ToolSpecification tool(String name, String argument, String description) {
    var schema = JsonObjectSchema.builder().addStringProperty(argument).required(argument).build();
    return ToolSpecification.builder()
        .name(name)
        .description(description)
        .parameters(schema)
        .build();
  }

  String overview() {
    return fenced(database.orient());
  }

  String run(ToolExecutionRequest call) {
    try {
      return fenced(
          switch (call.name()) {
            case "search_schema" -> database.searchSchema(argument(call, "query"));
            case "describe_object" -> database.describe(List.of(argument(call, "name")), false);
            case "run_select" -> database.select(argument(call, "sql"));
            default -> throw misuse("There is no such tool.");
          });
    } catch (SqlveilException refusal) {
      return fenced(refusal);
    }
  }

  private static String argument(ToolExecutionRequest call, String name) {
    try {
      JsonNode value = JSON.readTree(String.valueOf(call.arguments())).path(name);
      if (!value.isTextual()) {
        throw misuse("The string `" + name + "` is missing.");
      }
      return value.asText();
    } catch (JsonProcessingException malformed) {
      throw misuse("The arguments are not JSON.");
    }
  }

  private static SqlveilException misuse(String message) {
    return new SqlveilException("invalid_arguments", message, "See the list of tools.");
  }

  /** Cuts every string, since comments and errors can be as long as cells. */
  private static String fenced(Reply reply) {
    JsonFactory factory = JSON.getFactory();
    StringWriter json = new StringWriter();
    try (JsonParser in = factory.createParser(reply.json());
        JsonGenerator out = factory.createGenerator(json)) {
      for (JsonToken token = in.nextToken(); token != null; token = in.nextToken()) {
        if (token == JsonToken.VALUE_STRING) {
          out.writeString(cut(in.getText()));
        } else {
          out.copyCurrentEventExact(in);
        }
      }
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return Envelope.wrap(json.toString());
  }

  private static String cut(String text) {
    return text.codePointCount(0, text.length()) <= MAX_STRING
        ? text
        : text.substring(0, text.offsetByCodePoints(0, MAX_STRING - 1)) + "…";
  }
}
