package dev.sqlveil.schema;

/**
 * A name within a schema, spelt as the engine stores it. On MySQL and MariaDB the schema is the
 * database; on SQLite it is {@code main}.
 */
public record QualifiedName(String schema, String name) {
  /** Both parts quoted, for use in SQL. */
  public String toSql(Dialect dialect) {
    return dialect.quote(schema) + "." + dialect.quote(name);
  }

  @Override
  public String toString() {
    return schema + "." + name;
  }
}
