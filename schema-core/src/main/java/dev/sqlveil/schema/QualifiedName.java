package dev.sqlveil.schema;

import org.jspecify.annotations.Nullable;

/**
 * A name within a schema, spelt as the engine stores it. On MySQL and MariaDB the schema is the
 * database; on SQLite it is {@code main}.
 */
public record QualifiedName(String schema, String name) {
  /** Both parts quoted, for use in SQL. */
  public String toSql(Dialect dialect) {
    return dialect.quote(schema) + "." + dialect.quote(name);
  }

  // A record's own two methods are slow to link and to run before the JVM has warmed up.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof QualifiedName that
        && name.equals(that.name)
        && schema.equals(that.schema);
  }

  @Override
  public int hashCode() {
    return 31 * schema.hashCode() + name.hashCode();
  }

  @Override
  public String toString() {
    return schema + "." + name;
  }
}
