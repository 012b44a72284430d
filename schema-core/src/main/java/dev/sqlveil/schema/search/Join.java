package dev.sqlveil.schema.search;

import dev.sqlveil.schema.Index;
import dev.sqlveil.schema.Relation;
import java.util.List;

/**
 * A reference from one relation's columns to another's, which pair up by position.
 *
 * @param inferred whether it was guessed from names rather than declared as a foreign key
 */
public record Join(
    Relation source,
    List<String> columns,
    Relation target,
    List<String> targetColumns,
    boolean inferred) {

  public Join {
    columns = List.copyOf(columns);
    targetColumns = List.copyOf(targetColumns);
  }

  /** Whether several rows of the source may refer to one row of the target. */
  public boolean manyToOne() {
    if (!source.primaryKey().isEmpty() && columns.containsAll(source.primaryKey())) {
      return false;
    }
    for (Index index : source.indexes()) {
      if (index.unique() && columns.containsAll(index.columns())) {
        return false;
      }
    }
    return true;
  }
}
