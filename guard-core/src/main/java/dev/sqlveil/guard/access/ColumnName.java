package dev.sqlveil.guard.access;

import dev.sqlveil.schema.QualifiedName;
import org.jspecify.annotations.Nullable;

/** A column of a table or view. */
public record ColumnName(QualifiedName relation, String name) {
  // A record's own two methods are slow to link and to run before the JVM has warmed up.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ColumnName that
        && name.equals(that.name)
        && relation.equals(that.relation);
  }

  @Override
  public int hashCode() {
    return 31 * relation.hashCode() + name.hashCode();
  }
}
