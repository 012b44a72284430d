package dev.sqlveil.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;

/** A {@code --param}: a JSON scalar, as MCP clients send them, or else the text as typed. */
record ParameterValue(@Nullable Object value) {

  static final class Converter implements ITypeConverter<ParameterValue> {
    @Override
    public ParameterValue convert(String text) {
      try {
        Object json =
            new ObjectMapper()
                .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .readValue(text, Object.class);
        return new ParameterValue(json instanceof List || json instanceof Map ? text : json);
      } catch (JsonProcessingException notJson) {
        return new ParameterValue(text);
      }
    }
  }
}
