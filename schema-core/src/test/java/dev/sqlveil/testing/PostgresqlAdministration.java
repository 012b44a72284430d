package dev.sqlveil.testing;

import dev.sqlveil.schema.Dialect;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.postgresql.PGConnection;
import org.postgresql.ds.PGSimpleDataSource;
import org.testcontainers.containers.GenericContainer;

record PostgresqlAdministration(Path folder, int port) implements Administration {
  private static final List<String> TUNING =
      List.of(
          "fsync=off",
          "full_page_writes=off",
          "synchronous_commit=off",
          "max_locks_per_transaction=256");

  /** The inline data of a dump. */
  private static final Pattern COPY =
      Pattern.compile(
          "^(COPY [^\\n]* FROM stdin);\\n(.*?)^\\\\\\.$", Pattern.MULTILINE | Pattern.DOTALL);

  @Override
  public ServerProcess process(List<String> options, boolean newest) {
    List<String> all = Stream.concat(TUNING.stream(), options.stream()).toList();
    if (!DockerServer.available()) {
      return new EmbeddedPostgresql(folder, port, all, newest);
    }
    GenericContainer<?> container =
        new GenericContainer<>(newest ? "postgres:latest" : "postgres:14");
    container.addEnv("POSTGRES_USER", Login.ADMIN.user());
    container.addEnv("POSTGRES_PASSWORD", Login.ADMIN.password());
    return new DockerServer(
        container, port, 5432, all.stream().map(option -> "--" + option).toList());
  }

  @Override
  public String maintenanceDatabase() {
    return "postgres";
  }

  @Override
  public String url(String database, Login login) {
    return "postgresql://%s:%s@%s:%d/%s"
        .formatted(login.user(), login.password(), Scratch.HOST, port, database);
  }

  @Override
  public String jdbcUrl(String database, Login login) {
    return "jdbc:postgresql://%s:%d/%s?user=%s&password=%s"
        .formatted(Scratch.HOST, port, database, login.user(), login.password());
  }

  @Override
  public DataSource dataSource(String jdbcUrl) {
    var source = new PGSimpleDataSource();
    source.setUrl(jdbcUrl);
    return source;
  }

  @Override
  public void run(String jdbcUrl, String script) throws SQLException, IOException {
    try (Connection connection = DriverManager.getConnection(jdbcUrl + "&preferQueryMode=simple");
        Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      int done = 0;
      for (Matcher copy = COPY.matcher(script); copy.find(); done = copy.end()) {
        statement.execute(script.substring(done, copy.start()));
        connection
            .unwrap(PGConnection.class)
            .getCopyAPI()
            .copyIn(copy.group(1), new StringReader(copy.group(2)));
      }
      statement.execute(script.substring(done));
    }
  }

  @Override
  public void create(String database, Login admin) throws SQLException, IOException {
    run(
        jdbcUrl(maintenanceDatabase(), admin),
        "CREATE DATABASE " + Dialect.POSTGRESQL.quote(database) + " TEMPLATE template0");
  }

  @Override
  public void drop(String database, List<Login> logins, Login admin)
      throws SQLException, IOException {
    String server = jdbcUrl(maintenanceDatabase(), admin);
    run(server, "DROP DATABASE IF EXISTS " + Dialect.POSTGRESQL.quote(database) + " WITH (FORCE)");
    for (Login login : logins) {
      run(server, "DROP ROLE IF EXISTS " + login.user());
    }
  }

  @Override
  public String createLogin(String database, Login login) {
    return "CREATE ROLE %s LOGIN PASSWORD '%s'".formatted(login.user(), login.password());
  }

  @Override
  public String grantSelect(String database, Login login) {
    return """
        DO $$ DECLARE s name; BEGIN
          FOR s IN SELECT nspname FROM pg_namespace WHERE nspname !~ '^(pg_|information_schema$)' LOOP
            EXECUTE format('GRANT USAGE ON SCHEMA %I TO LOGIN', s);
            EXECUTE format('GRANT SELECT ON ALL TABLES IN SCHEMA %I TO LOGIN', s);
          END LOOP;
        END $$
        """
        .replace("LOGIN", login.user());
  }
}
