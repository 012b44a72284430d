package dev.sqlveil.schema;

import java.util.List;

/**
 * An index other than the primary key.
 *
 * @param columns column names, or the text of an expression
 * @param unique whether no two rows of the table share these columns; false for a partial index
 */
public record Index(String name, List<String> columns, boolean unique) {
  public Index {
    columns = List.copyOf(columns);
  }
}
