package dev.sqlveil.schema;

import java.util.Locale;

/** The engines whose SQL and catalogs sqlveil reads. */
public enum Dialect {
  POSTGRESQL('"'),
  MYSQL('`'),
  MARIADB('`'),
  SQLITE('"'),
  DUCKDB('"');

  private final String quote;

  Dialect(char quote) {
    this.quote = String.valueOf(quote);
  }

  /** The name used in files and on the command line, such as {@code postgresql}. */
  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Writes any name so that the engine reads it as exactly that name. */
  public String quote(String name) {
    return quote + name.replace(quote, quote + quote) + quote;
  }
}
