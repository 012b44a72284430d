package dev.sqlveil.mcp;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.UncheckedIOException;
import java.util.Map;

/**
 * What a tool call sends back.
 *
 * @param json the result or the error, for a program to read
 * @param text the same JSON inside the envelope, for a model to read
 */
public record ToolResult(String json, String text, boolean isError) {
  /** The JSON as maps and lists, for MCP's field of this name. */
  public Map<String, Object> structuredContent() {
    try {
      return Json.MAPPER.readerForMapOf(Object.class).readValue(json);
    } catch (JsonProcessingException notAnObject) {
      throw new UncheckedIOException(notAnObject);
    }
  }
}
