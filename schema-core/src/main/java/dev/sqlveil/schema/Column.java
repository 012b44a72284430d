package dev.sqlveil.schema;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table or view.
 *
 * @param id survives a rename (PostgreSQL's {@code attnum}); 0 where the engine has none
 * @param type as the engine prints it, such as {@code character varying(45)}; may be empty on
 *     SQLite
 * @param collation empty for the default, or for a type that has none
 * @param hidden whether {@code *} leaves it out
 * @param generatedBy the expression of a generated column
 */
public record Column(
    String name,
    int id,
    String type,
    String collation,
    boolean nullable,
    boolean hidden,
    @Nullable String defaultValue,
    @Nullable String generatedBy,
    @Nullable String comment,
    List<String> enumValues) {

  public Column {
    enumValues = List.copyOf(enumValues);
  }

  /** A nullable column with nothing else to say about it. */
  public static Column of(String name, String type) {
    return new Column(name, 0, type, "", true, false, null, null, null, List.of());
  }
}
