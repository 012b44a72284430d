package dev.sqlveil.mcp;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.sqlveil.database.Reply;
import dev.sqlveil.database.SqlveilException;
import dev.sqlveil.redaction.Envelope;
import java.io.UncheckedIOException;
import java.util.Map;

/**
 * What a tool call sends back.
 *
 * @param json the result or the error, for a program to read
 * @param text the same JSON inside the envelope, for a model to read
 */
public record ToolResult(String json, String text, boolean isError) {
  /** Leaves room for the JSON-RPC frame. */
  private static final int MAX_BYTES = ToolServer.MAX_MESSAGE_BYTES - 4096;

  private static final int MAX_BYTES_PER_CHAR = 3;

  /** The JSON as maps and lists, for MCP's field of this name. */
  public Map<String, Object> structuredContent() {
    try {
      return Json.MAPPER.readerForMapOf(Object.class).readValue(json);
    } catch (JsonProcessingException notAnObject) {
      throw new UncheckedIOException(notAnObject);
    }
  }

  static ToolResult of(Reply reply) {
    String json = reply.json();
    String text = Envelope.wrap(json);
    if ((json.length() + text.length()) * (long) MAX_BYTES_PER_CHAR > MAX_BYTES
        && encodedSize(json, false) + encodedSize(text, true) > MAX_BYTES) {
      return of(
          new SqlveilException(
              "result_too_large",
              "The reply would pass 1 MiB.",
              "Ask for fewer rows or columns, or shorten long cells with substr()."));
    }
    return new ToolResult(json, text, reply instanceof SqlveilException);
  }

  /** The bytes of UTF-8 that the text takes, raw or inside a JSON string. */
  private static long encodedSize(String text, boolean escaped) {
    long size = text.length();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c >= 0x80) {
        size += c < 0x800 || Character.isSurrogate(c) ? 1 : 2;
      } else if (escaped && (c == '"' || c == '\\' || c == '\n')) {
        size++;
      }
    }
    return size;
  }
}
