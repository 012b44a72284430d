package dev.sqlveil.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sqlveil.schema.Dialect;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;

/**
 * A throwaway database on a real engine, reached as its administrator.
 *
 * <pre>{@code
 * try (TestDatabase shop = TestDatabase.shop(engine);
 *     Connection connection = shop.connect()) {
 *   shop.execute("ALTER TABLE orders ADD COLUMN coupon TEXT");
 * }
 * }</pre>
 *
 * <p>Asking for an engine that cannot run here skips the test, or fails it when {@code CI=true}.
 */
public final class TestDatabase implements AutoCloseable {
  private final TestServer server;
  private final String name;
  private final Login login;
  private final List<Login> createdLogins = new CopyOnWriteArrayList<>();

  TestDatabase(TestServer server, String name, Login login) {
    this.server = server;
    this.name = name;
    this.login = login;
  }

  /** An empty database with a name of its own, on the engine's shared server. */
  public static TestDatabase create(Engine engine) {
    return TestServer.shared(engine).createDatabase();
  }

  /**
   * The shop that the conformance cases assume. Its name is not {@code shop}: see {@link #name}.
   */
  public static TestDatabase shop(Engine engine) {
    return create(engine).loadShop();
  }

  /** Fills this empty database with the shop. */
  public TestDatabase loadShop() {
    return execute(script("shop"));
  }

  /** Changes every masked value of the shop, and nothing else. */
  public TestDatabase loadTwin() {
    return execute(script("twin"));
  }

  private String script(String kind) {
    return Unchecked.get(
        () -> {
          try (InputStream in =
              TestDatabase.class.getResourceAsStream(kind + "." + engine().family() + ".sql")) {
            return new String(in.readAllBytes(), UTF_8);
          }
        });
  }

  /**
   * Runs any number of statements on a connection of its own, and commits. PostgreSQL's may hold
   * {@code COPY ... FROM stdin} blocks.
   *
   * @throws IllegalStateException caused by the engine's error
   */
  public TestDatabase execute(String script) {
    Unchecked.run(() -> server.administration().run(jdbcUrl(), script));
    return this;
  }

  /**
   * This database through a new login that may read nothing until it is granted more. The login
   * ends with the database; closing the returned handle does nothing.
   */
  public TestDatabase asNewLogin() {
    var created = new Login(Scratch.name("login"), Scratch.name("pw"));
    execute(server.administration().createLogin(name, created));
    createdLogins.add(created);
    return new TestDatabase(server, name, created);
  }

  /** Like {@link #asNewLogin}, with SELECT, and only that, on all that the database now holds. */
  public TestDatabase asReader() {
    TestDatabase reader = asNewLogin();
    execute(server.administration().grantSelect(name, reader.login));
    return reader;
  }

  /** Lets others open a DuckDB file, which nobody can while the fixture has it open to write. */
  public TestDatabase release() {
    Unchecked.run(() -> server.administration().release(name));
    return this;
  }

  public Engine engine() {
    return server.engine();
  }

  public Dialect dialect() {
    return engine().dialect();
  }

  public TestServer server() {
    return server;
  }

  public String name() {
    return name;
  }

  /** The schema in which a table with a bare name is created. */
  public String defaultSchema() {
    return switch (engine()) {
      case POSTGRESQL -> "public";
      case MYSQL, MARIADB -> name;
      case SQLITE, DUCKDB -> "main";
    };
  }

  public String user() {
    return login.user();
  }

  public String password() {
    return login.password();
  }

  public int port() {
    return server.port();
  }

  /** As the command line takes it: {@code postgresql://user:password@host:port/name}. */
  public String url() {
    release();
    return server.administration().url(name, login);
  }

  /** Holds the login. On a server, further options are appended with {@code &}. */
  public String jdbcUrl() {
    return server.administration().jdbcUrl(name, login);
  }

  /** The driver's own source, with no pool. */
  public DataSource dataSource() {
    return Unchecked.get(() -> server.administration().dataSource(jdbcUrl()));
  }

  public Connection connect() throws SQLException {
    return dataSource().getConnection();
  }

  /** Drops the database, even while it is in use. The end of the JVM does so too. */
  @Override
  public void close() {
    server.drop(this, createdLogins);
  }

  @Override
  public String toString() {
    return engine() + " " + name;
  }
}
