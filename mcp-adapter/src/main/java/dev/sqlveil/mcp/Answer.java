package dev.sqlveil.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.sqlveil.database.Reply;
import dev.sqlveil.database.SqlveilException;
import dev.sqlveil.redaction.Envelope;
import java.io.IOException;

/** A {@link ToolResult} in UTF-8, known to fit in a message. */
final class Answer {
  /** Leaves room for the JSON-RPC frame. */
  private static final int MAX_BYTES = ToolServer.MAX_MESSAGE_BYTES - 4096;

  private final byte[] json;
  private final byte[] text;
  private final boolean isError;

  private Answer(Reply reply) {
    json = reply.jsonBytes();
    text = Envelope.wrapUtf8(json);
    isError = reply instanceof SqlveilException;
  }

  static Answer of(Reply reply) {
    var answer = new Answer(reply);
    return answer.fits()
        ? answer
        : new Answer(
            new SqlveilException(
                "result_too_large",
                "The reply would pass 1 MiB.",
                "Ask for fewer rows or columns, or shorten long cells with substr()."));
  }

  /** The text travels inside a JSON string, where a byte of it can take two. */
  private boolean fits() {
    long size = (long) json.length + text.length;
    if (size + text.length > MAX_BYTES) {
      for (byte next : text) {
        size += next == '"' || next == '\\' || next == '\n' ? 1 : 0;
      }
    }
    return size <= MAX_BYTES;
  }

  /** As the result of {@code tools/call} in the handshake era. */
  void write(JsonGenerator out) throws IOException {
    out.writeStartObject();
    out.writeArrayFieldStart("content");
    out.writeStartObject();
    out.writeStringField("type", "text");
    out.writeFieldName("text");
    out.writeUTF8String(text, 0, text.length);
    out.writeEndObject();
    out.writeEndArray();
    out.writeFieldName("structuredContent");
    PlainJson.writeRaw(out, json);
    out.writeBooleanField("isError", isError);
    out.writeEndObject();
  }

  ToolResult result() {
    return new ToolResult(new String(json, UTF_8), new String(text, UTF_8), isError);
  }
}
