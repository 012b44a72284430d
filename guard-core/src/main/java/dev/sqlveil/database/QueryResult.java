package dev.sqlveil.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The masked, redacted and capped answer to a query. Immutable.
 *
 * <pre>{@code
 * {"columns":[{"name":"id","type":"int4"},{"name":"email","type":"text","masked":true}],
 *  "rows":[[1,"<redacted>"]],"truncated":false,"warnings":[]}
 * }</pre>
 */
public final class QueryResult implements Reply {
  /**
   * A column of the result.
   *
   * @param type the engine's name for it; empty where that is not known
   */
  public record Column(String name, String type, boolean masked) {}

  private final byte[] json;
  private final List<Column> columns;
  private final int rowCount;
  private final boolean truncated;
  private final List<String> warnings;
  private final int redacted;
  private volatile @Nullable List<List<@Nullable Object>> rows;

  QueryResult(
      byte[] json,
      List<Column> columns,
      int rowCount,
      boolean truncated,
      List<String> warnings,
      int redacted) {
    this.json = json;
    this.columns = List.copyOf(columns);
    this.rowCount = rowCount;
    this.truncated = truncated;
    this.warnings = List.copyOf(warnings);
    this.redacted = redacted;
  }

  /** In the order of the cells. Names may repeat. */
  public List<Column> columns() {
    return columns;
  }

  /**
   * The cells as {@link #json} has them: a {@code String}, {@code Long}, {@code BigDecimal}, {@code
   * Boolean} or null. A number that a double cannot hold exactly is a string.
   */
  public List<List<@Nullable Object>> rows() {
    List<List<@Nullable Object>> parsed = rows;
    if (parsed == null) {
      parsed = parseRows();
      rows = parsed;
    }
    return parsed;
  }

  @Override
  public int rowCount() {
    return rowCount;
  }

  /** Whether rows were left out or cells were cut; {@link #warnings} says which. */
  public boolean truncated() {
    return truncated;
  }

  /** Notes from sqlveil. The engine's own warnings can quote values and are never among them. */
  public List<String> warnings() {
    return warnings;
  }

  /** How many values the redactor replaced inside cells of columns that are not masked. */
  public int redacted() {
    return redacted;
  }

  @Override
  public String json() {
    return new String(json, UTF_8);
  }

  @Override
  public byte[] jsonBytes() {
    return json.clone();
  }

  int jsonSize() {
    return json.length;
  }

  @Override
  public String toString() {
    return json();
  }

  private List<List<@Nullable Object>> parseRows() {
    try (JsonParser parser = new JsonFactory().createParser(json)) {
      parser.nextToken();
      while (!"rows".equals(parser.nextFieldName())) {
        parser.nextToken();
        parser.skipChildren();
      }
      parser.nextToken();
      List<List<@Nullable Object>> all = new ArrayList<>(rowCount);
      while (parser.nextToken() == JsonToken.START_ARRAY) {
        List<@Nullable Object> row = new ArrayList<>(columns.size());
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          row.add(cell(parser));
        }
        all.add(Collections.unmodifiableList(row));
      }
      return List.copyOf(all);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static @Nullable Object cell(JsonParser parser) throws IOException {
    return switch (parser.currentToken()) {
      case VALUE_NULL -> null;
      case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
      case VALUE_NUMBER_INT -> parser.getLongValue();
      case VALUE_NUMBER_FLOAT -> parser.getDecimalValue();
      default -> parser.getText();
    };
  }
}
