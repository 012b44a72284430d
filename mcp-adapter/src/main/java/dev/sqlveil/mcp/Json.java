package dev.sqlveil.mcp;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;

/** The one JSON mapper of this module. Slow to start: see {@link PlainJson}. */
final class Json {
  /** Reads decimals exactly, because they become query parameters. */
  static final ObjectMapper MAPPER =
      new ObjectMapper()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  static final McpJsonMapper SDK = new JacksonMcpJsonMapper(MAPPER);

  private Json() {}
}
