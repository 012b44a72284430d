package dev.sqlveil.testing;

import dev.sqlveil.schema.Dialect;

/** The engines that tests run on. Meant for {@code @EnumSource(Engine.class)}. */
public enum Engine {
  POSTGRESQL,
  MYSQL,
  MARIADB,
  SQLITE,
  DUCKDB;

  public Dialect dialect() {
    return Dialect.valueOf(name());
  }

  /** Whether it runs in the caller's process, with no server and no logins. */
  public boolean embedded() {
    return this == SQLITE || this == DUCKDB;
  }

  /** The name that scripts and cases use: {@code mysql} stands for MariaDB too. */
  public String family() {
    return this == MARIADB ? MYSQL.family() : dialect().id();
  }
}
