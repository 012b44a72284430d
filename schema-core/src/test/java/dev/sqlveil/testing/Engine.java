package dev.sqlveil.testing;

import dev.sqlveil.schema.Dialect;

/** The engines that tests run on. Meant for {@code @EnumSource(Engine.class)}. */
public enum Engine {
  POSTGRESQL,
  MYSQL,
  MARIADB,
  SQLITE;

  public Dialect dialect() {
    return Dialect.valueOf(name());
  }

  /** The name that scripts and cases use: {@code mysql} stands for MariaDB too. */
  public String family() {
    return this == MARIADB ? MYSQL.family() : dialect().id();
  }
}
