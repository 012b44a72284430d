package dev.sqlveil.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.sqlveil.cli.output.SourceText;
import dev.sqlveil.guard.StatementVerdict;
import dev.sqlveil.guard.Violation;
import java.io.IOException;
import java.io.StringWriter;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** A SARIF 2.1.0 log with a result for each violation, and a rule for each code among them. */
final class SarifReport implements CheckReport {
  private static final String SCHEMA =
      "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

  private final Terminal terminal;
  private final StringWriter pending = new StringWriter();
  private final JsonGenerator json;
  private final Set<String> codes = new TreeSet<>();
  private final Map<SqlFile, String> unreadable = new LinkedHashMap<>();

  /** Prints nothing yet, so that a run that finds no SQL leaves no half of a log. */
  SarifReport(Terminal terminal) throws IOException {
    this.terminal = terminal;
    json = new JsonFactory().createGenerator(pending);
    json.writeStartObject();
    json.writeStringField("$schema", SCHEMA);
    json.writeStringField("version", "2.1.0");
    json.writeArrayFieldStart("runs");
    json.writeStartObject();
    json.writeStringField("columnKind", "unicodeCodePoints");
    json.writeArrayFieldStart("results");
  }

  @Override
  public void add(SqlFile file, SourceText source, StatementVerdict statement) throws IOException {
    for (Violation violation : statement.verdict().violations()) {
      codes.add(violation.code());
      json.writeStartObject();
      json.writeStringField("ruleId", violation.code());
      error((violation.message() + " " + violation.hint()).strip(), file, violation);
      json.writeEndObject();
      print();
    }
  }

  @Override
  public void unreadable(SqlFile file, String reason) {
    unreadable.put(file, reason);
  }

  @Override
  public void end(int statements, int refused) throws IOException {
    json.writeEndArray();
    invocation();
    tool();
    json.writeEndObject();
    json.writeEndArray();
    json.writeEndObject();
    json.writeRaw('\n');
    print();
  }

  private void invocation() throws IOException {
    json.writeArrayFieldStart("invocations");
    json.writeStartObject();
    json.writeBooleanField("executionSuccessful", unreadable.isEmpty());
    json.writeArrayFieldStart("toolExecutionNotifications");
    for (Map.Entry<SqlFile, String> failure : unreadable.entrySet()) {
      json.writeStartObject();
      error(failure.getValue(), failure.getKey(), null);
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeEndObject();
    json.writeEndArray();
  }

  private void tool() throws IOException {
    json.writeObjectFieldStart("tool");
    json.writeObjectFieldStart("driver");
    json.writeStringField("name", "sqlveil");
    json.writeStringField("version", Main.VERSION);
    json.writeArrayFieldStart("rules");
    for (String code : codes) {
      json.writeStartObject();
      json.writeStringField("id", code);
      message("shortDescription", "Refused SQL: " + code.replace('_', ' '));
      message("fullDescription", "sqlveil would refuse this statement with the code " + code + ".");
      message("help", "The alert says what to write instead. See sqlveil's docs/refusals.md.");
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeEndObject();
    json.writeEndObject();
  }

  private void error(String text, SqlFile file, @Nullable Violation place) throws IOException {
    json.writeStringField("level", "error");
    message("message", text);
    json.writeArrayFieldStart("locations");
    json.writeStartObject();
    json.writeObjectFieldStart("physicalLocation");
    json.writeObjectFieldStart("artifactLocation");
    json.writeStringField("uri", uri(file));
    json.writeEndObject();
    if (place != null) {
      json.writeObjectFieldStart("region");
      json.writeNumberField("startLine", place.line());
      json.writeNumberField("startColumn", place.column());
      json.writeEndObject();
    }
    json.writeEndObject();
    json.writeEndObject();
    json.writeEndArray();
  }

  /** A viewer would read {@code {0}} as a placeholder and {@code [a](b)} as a link. */
  private void message(String field, String text) throws IOException {
    json.writeObjectFieldStart(field);
    json.writeStringField("text", text.replace("{", "{{").replace("}", "}}").replace("](", "] ("));
    json.writeEndObject();
  }

  private static String uri(SqlFile file) {
    if (file.isStandardInput()) {
      return "stdin";
    }
    if (file.path().isAbsolute()) {
      return file.path().normalize().toUri().toASCIIString();
    }
    return StreamSupport.stream(file.path().normalize().spliterator(), false)
        .map(name -> URLEncoder.encode(name.toString(), UTF_8).replace("+", "%20"))
        .collect(joining("/"));
  }

  private void print() throws IOException {
    json.flush();
    terminal.print(pending.toString());
    pending.getBuffer().setLength(0);
  }
}
