package dev.sqlveil.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.mariadb.jdbc.MariaDbDataSource;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.images.builder.Transferable;

/** MySQL and MariaDB, both through MariaDB's driver. */
record MysqlAdministration(Engine engine, Path folder, int port) implements Administration {
  private static final List<String> TUNING =
      List.of(
          "skip-name-resolve",
          "skip-log-bin",
          "character-set-server=utf8mb4",
          "innodb-flush-log-at-trx-commit=0",
          "innodb-doublewrite=0");

  private static final String CREATE_ADMIN =
      """
      CREATE USER IF NOT EXISTS %1$s IDENTIFIED BY '%2$s';
      GRANT ALL ON *.* TO %1$s WITH GRANT OPTION;
      """
          .formatted(Login.ADMIN.user(), Login.ADMIN.password());

  private static final int UNKNOWN_THREAD = 1094;

  @Override
  public ServerProcess process(List<String> options, boolean newest) throws IOException {
    List<String> arguments = new ArrayList<>();
    Stream.concat(TUNING.stream(), options.stream())
        .forEach(option -> arguments.add("--" + option));
    if (DockerServer.available()) {
      GenericContainer<?> container =
          new GenericContainer<>(engine == Engine.MYSQL ? "mysql:9" : "mariadb:11.4");
      container.addEnv("MYSQL_ROOT_PASSWORD", Login.ADMIN.password());
      container.withCopyToContainer(
          Transferable.of(CREATE_ADMIN), "/docker-entrypoint-initdb.d/admin.sql");
      return new DockerServer(container, port, 3306, arguments);
    }
    arguments.add("--init-file=" + Files.writeString(folder.resolve("admin.sql"), CREATE_ADMIN));
    arguments.add("--bind-address=" + Scratch.HOST);
    arguments.add("--user=" + System.getProperty("user.name"));
    return engine == Engine.MYSQL
        ? new InstalledMysql(folder, port, arguments)
        : new EmbeddedMariadb(folder, port, arguments);
  }

  @Override
  public String maintenanceDatabase() {
    return "mysql";
  }

  @Override
  public String url(String database, Login login) {
    return "%s://%s:%s@%s:%d/%s"
        .formatted(
            engine.dialect().id(), login.user(), login.password(), Scratch.HOST, port, database);
  }

  @Override
  public String jdbcUrl(String database, Login login) {
    return "jdbc:mariadb://%s:%d/%s?user=%s&password=%s&allowPublicKeyRetrieval=true"
        .formatted(Scratch.HOST, port, database, login.user(), login.password());
  }

  @Override
  public DataSource dataSource(String jdbcUrl) throws SQLException {
    return new MariaDbDataSource(jdbcUrl);
  }

  @Override
  public void run(String jdbcUrl, String script) throws SQLException {
    try (Connection connection = DriverManager.getConnection(jdbcUrl + "&allowMultiQueries=true");
        Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute(script);
    }
  }

  @Override
  public void create(String database, Login admin) throws SQLException {
    run(
        jdbcUrl(maintenanceDatabase(), admin),
        "CREATE DATABASE " + engine.dialect().quote(database));
  }

  @Override
  public void drop(String database, List<Login> logins, Login admin) throws SQLException {
    try (Connection connection =
            DriverManager.getConnection(jdbcUrl(maintenanceDatabase(), admin));
        Statement statement = connection.createStatement()) {
      disconnectUsersOf(database, connection);
      statement.execute("SET foreign_key_checks = 0, lock_wait_timeout = 30");
      statement.execute("DROP DATABASE IF EXISTS " + engine.dialect().quote(database));
      for (Login login : logins) {
        statement.execute("DROP USER IF EXISTS " + login.user());
      }
    }
  }

  /** A transaction that a test left open would block the drop. */
  private static void disconnectUsersOf(String database, Connection connection)
      throws SQLException {
    try (PreparedStatement users =
            connection.prepareStatement(
                "SELECT id FROM information_schema.processlist WHERE db = ?");
        Statement kill = connection.createStatement()) {
      users.setString(1, database);
      for (ResultSet rows = users.executeQuery(); rows.next(); ) {
        try {
          kill.execute("KILL " + rows.getLong(1));
        } catch (SQLException e) {
          if (e.getErrorCode() != UNKNOWN_THREAD) {
            throw e;
          }
        }
      }
    }
  }

  /** Connecting to a database takes some right in it; this one shows no table. */
  @Override
  public String createLogin(String database, Login login) {
    return "CREATE USER %1$s IDENTIFIED BY '%2$s'; GRANT CREATE TEMPORARY TABLES ON %3$s.* TO %1$s"
        .formatted(login.user(), login.password(), engine.dialect().quote(database));
  }

  @Override
  public String grantSelect(String database, Login login) {
    return "GRANT SELECT ON %1$s.* TO %2$s; REVOKE CREATE TEMPORARY TABLES ON %1$s.* FROM %2$s"
        .formatted(engine.dialect().quote(database), login.user());
  }
}
