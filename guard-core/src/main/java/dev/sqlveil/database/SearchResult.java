package dev.sqlveil.database;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The tables that a search found. Names are spelt as SQL needs them.
 *
 * @param results best first
 * @param truncated whether hits were left out to keep the reply within its size limit
 */
public record SearchResult(List<Hit> results, boolean truncated, List<String> warnings)
    implements Reply {

  /**
   * One table or view, in enough detail to write most queries.
   *
   * @param kind such as {@code view}; null for a table
   * @param rows the engine's estimate, or -1
   * @param columns such as {@code customer_id int -> customers(id)} or {@code email text masked}
   * @param moreColumns how many columns of a wide table are left out; those that matched and keys
   *     are the last to go
   * @param foreignKeys those of several columns; the others stand with their column
   */
  public record Hit(
      String name,
      @Nullable String kind,
      long rows,
      @Nullable String comment,
      List<String> columns,
      int moreColumns,
      List<String> foreignKeys) {
    public Hit {
      columns = List.copyOf(columns);
      foreignKeys = List.copyOf(foreignKeys);
    }

    private JsonObject json() {
      return new JsonObject()
          .text("name", name)
          .text("kind", kind)
          .number("rows", rows)
          .text("comment", comment)
          .texts("columns", columns)
          .number("more_columns", moreColumns > 0 ? moreColumns : -1)
          .texts("foreign_keys", foreignKeys);
    }
  }

  public SearchResult {
    results = List.copyOf(results);
    warnings = List.copyOf(warnings);
  }

  @Override
  public String json() {
    return new JsonObject()
        .array("results", results, Hit::json)
        .flag("truncated", truncated)
        .texts("warnings", warnings)
        .toString();
  }
}
