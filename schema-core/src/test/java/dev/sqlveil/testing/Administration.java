package dev.sqlveil.testing;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;

/** What the fixture does differently on each engine. */
interface Administration {
  static Administration of(Engine engine, Path folder, int port) {
    return switch (engine) {
      case POSTGRESQL -> new PostgresqlAdministration(folder, port);
      case MYSQL, MARIADB -> new MysqlAdministration(engine, folder, port);
      case SQLITE -> new SqliteAdministration(folder);
      case DUCKDB -> new DuckdbAdministration(folder);
    };
  }

  ServerProcess process(List<String> options, boolean newest) throws IOException;

  /** A database that is there from the start. */
  String maintenanceDatabase();

  String url(String database, Login login);

  String jdbcUrl(String database, Login login);

  DataSource dataSource(String jdbcUrl) throws SQLException;

  void run(String jdbcUrl, String script) throws SQLException, IOException;

  void create(String database, Login admin) throws SQLException, IOException;

  default void release(String database) throws SQLException {}

  void drop(String database, List<Login> logins, Login admin) throws SQLException, IOException;

  /** A script that makes a login which may connect to the database and read nothing. */
  String createLogin(String database, Login login);

  /** A script that lets a login read every table and view that the database now holds. */
  String grantSelect(String database, Login login);
}
