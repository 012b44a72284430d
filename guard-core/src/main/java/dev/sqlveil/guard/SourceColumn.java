package dev.sqlveil.guard;

import dev.sqlveil.schema.QualifiedName;

/** A column of a table or view. */
public record SourceColumn(QualifiedName relation, String column) {
  @Override
  public String toString() {
    return relation + "." + column;
  }
}
