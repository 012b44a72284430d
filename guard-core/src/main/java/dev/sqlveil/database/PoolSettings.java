package dev.sqlveil.database;

import java.util.Map;
import java.util.Set;

/**
 * How to set up a pool that serves only sqlveil.
 *
 * <pre>{@code
 * PoolSettings settings = PoolSettings.forUrl(url);
 * settings.driverProperties().forEach(config::addDataSourceProperty);
 * config.setReadOnly(settings.readOnly());
 * }</pre>
 *
 * <p>{@link GuardedDatabase} keeps a connection read-only without these. They bound the time spent
 * connecting and the memory that a driver takes for a huge row, which JDBC has no call for.
 */
public final class PoolSettings {
  private final Map<String, String> driverProperties;
  private final Set<String> refusedOptions;
  private final boolean readOnly;

  PoolSettings(Map<String, String> driverProperties, Set<String> refusedOptions, boolean readOnly) {
    this.driverProperties = driverProperties;
    this.refusedOptions = refusedOptions;
    this.readOnly = readOnly;
  }

  /**
   * The settings for a JDBC URL's engine.
   *
   * @throws IllegalArgumentException if the engine is unknown, or the URL has an option that would
   *     override a limit. The message never quotes the URL.
   */
  public static PoolSettings forUrl(String jdbcUrl) {
    String[] parts = jdbcUrl.split(":", 3);
    PoolSettings settings =
        switch (parts.length == 3 && parts[0].equals("jdbc") ? parts[1] : "") {
          case "postgresql" -> PostgresqlSession.POOL;
          case "mariadb", "mysql" -> MysqlSession.POOL;
          case "sqlite" -> SqliteSession.POOL;
          case "duckdb" -> DuckdbSession.POOL;
          default ->
              throw new IllegalArgumentException(
                  "A JDBC URL must begin with jdbc:postgresql:, jdbc:mariadb:, jdbc:mysql:,"
                      + " jdbc:sqlite: or jdbc:duckdb:.");
        };
    String[] options = jdbcUrl.split("[?&]", -1);
    for (int i = 1; i < options.length; i++) {
      String name = options[i].split("=", 2)[0].strip();
      if (settings.refusedOptions.stream().anyMatch(name::equalsIgnoreCase)) {
        throw new IllegalArgumentException(
            "The URL option " + name + " would lift one of sqlveil's limits; remove it.");
      }
    }
    return settings;
  }

  /** To be given to the driver with each new connection. */
  public Map<String, String> driverProperties() {
    return driverProperties;
  }

  /** The pool's read-only flag, which must agree with how the driver opens a connection. */
  public boolean readOnly() {
    return readOnly;
  }

  /** The pool's autocommit flag. Sessions begin and end their own transactions. */
  public boolean autoCommit() {
    return true;
  }
}
