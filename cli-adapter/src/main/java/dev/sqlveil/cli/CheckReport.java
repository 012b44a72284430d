package dev.sqlveil.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.sqlveil.cli.output.SourceText;
import dev.sqlveil.guard.StatementVerdict;
import dev.sqlveil.guard.Violation;
import java.io.IOException;
import java.io.StringWriter;

/** Prints the verdicts of {@code check} in one format. */
interface CheckReport {
  void add(SqlFile file, SourceText source, StatementVerdict statement) throws IOException;

  /** Standard error has been told already. */
  default void unreadable(SqlFile file, String reason) {}

  default void end(int statements, int refused) throws IOException {}

  /** As a compiler reports: the place, the line over a caret, and the hint. */
  record Text(Terminal terminal) implements CheckReport {
    @Override
    public void add(SqlFile file, SourceText source, StatementVerdict statement)
        throws IOException {
      for (Violation violation : statement.verdict().violations()) {
        terminal.print(Diagnostics.of(violation, file.name(), source));
      }
    }

    @Override
    public void end(int statements, int refused) throws IOException {
      terminal.print(Words.count(statements, "statement") + " checked, " + refused + " refused\n");
    }
  }

  /** One JSON object for each statement. */
  record JsonLines(Terminal terminal) implements CheckReport {
    private static final JsonFactory JSON = new JsonFactory();

    @Override
    public void add(SqlFile file, SourceText source, StatementVerdict statement)
        throws IOException {
      StringWriter line = new StringWriter();
      try (JsonGenerator json = JSON.createGenerator(line)) {
        json.writeStartObject();
        json.writeStringField("file", file.name());
        json.writeNumberField("line", statement.line());
        json.writeBooleanField("allowed", statement.verdict().allowed());
        json.writeArrayFieldStart("violations");
        for (Violation violation : statement.verdict().violations()) {
          json.writeStartObject();
          json.writeStringField("code", violation.code());
          json.writeStringField("message", violation.message());
          json.writeStringField("hint", violation.hint());
          json.writeNumberField("line", violation.line());
          json.writeNumberField("column", violation.column());
          json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
      }
      terminal.print(line + "\n");
    }
  }
}
