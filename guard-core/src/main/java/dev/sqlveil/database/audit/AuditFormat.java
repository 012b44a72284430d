package dev.sqlveil.database.audit;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;

/** The line that stands for a record. Writing needs no ObjectMapper, which is slow to start. */
final class AuditFormat {
  private static final int VERSION = 1;
  private static final JsonFactory FACTORY = new JsonFactory();

  private final ObjectMapper mapper = new ObjectMapper();

  /** In UTF-8, with its line feed. */
  static byte[] line(AuditRecord record) {
    var line = new ByteArrayOutputStream(400);
    try (JsonGenerator json = FACTORY.createGenerator(line)) {
      json.writeStartObject();
      json.writeNumberField("version", VERSION);
      json.writeStringField("time", record.time().toString());
      json.writeStringField("source", record.source());
      json.writeStringField("user", record.user());
      json.writeStringField("client", record.client());
      json.writeStringField("tool", record.tool());
      json.writeStringField("connection", record.connection());
      writeNames(json, "arguments", record.arguments());
      json.writeNumberField("duration_ms", record.durationMillis());
      json.writeNumberField("rows", record.rows());
      json.writeNumberField("bytes", record.bytes());
      json.writeStringField("outcome", record.outcome());
      json.writeBooleanField("refused", record.refused());
      writeNames(json, "tables", record.tables());
      writeNames(json, "masked_columns", record.maskedColumns());
      json.writeEndObject();
      json.writeRaw('\n');
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return line.toByteArray();
  }

  private static void writeNames(JsonGenerator json, String field, List<String> names)
      throws IOException {
    json.writeArrayFieldStart(field);
    for (String name : names) {
      json.writeString(name);
    }
    json.writeEndArray();
  }

  /**
   * Empty for what is no record, such as the half line that a killed process left.
   *
   * @throws IOException for a record in a newer format, which must not go missing unnoticed
   */
  Optional<AuditRecord> read(String line) throws IOException {
    try {
      JsonNode json = mapper.readTree(line);
      int version = json.path("version").asInt();
      if (version > VERSION) {
        throw new IOException(
            "The audit log holds records of format " + version + "; a newer sqlveil reads them.");
      }
      return Optional.of(
          new AuditRecord(
              Instant.parse(json.path("time").asText()),
              json.path("source").asText(),
              json.path("user").asText(),
              json.path("client").asText(),
              json.path("tool").asText(),
              json.path("connection").asText(),
              names(json.path("arguments")),
              json.path("duration_ms").asLong(),
              json.path("rows").asInt(),
              json.path("bytes").asLong(),
              json.path("outcome").asText(),
              json.path("refused").asBoolean(),
              names(json.path("tables")),
              names(json.path("masked_columns"))));
    } catch (JsonProcessingException | DateTimeParseException e) {
      return Optional.empty();
    }
  }

  private static List<String> names(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }
}
