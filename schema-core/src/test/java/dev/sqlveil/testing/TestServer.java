package dev.sqlveil.testing;

import java.net.URI;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A real server on a loopback port. Most tests need only {@link TestDatabase}.
 *
 * <pre>{@code
 * try (TestServer server = TestServer.start(Engine.MARIADB, "sql_mode=ANSI_QUOTES")) {
 *   TestDatabase shop = server.createDatabase().loadShop();
 *   server.stop();
 *   server.restart();
 * }
 * }</pre>
 */
public final class TestServer implements AutoCloseable {
  private static final Duration STARTUP = Duration.ofMinutes(2);
  private static final Map<Engine, TestServer> SHARED = new HashMap<>();
  private static TestServer sharedNewest;

  private final Engine engine;
  private final int port;
  private final Login admin;
  private final Path folder = Scratch.folder();
  private final Administration administration;
  private final Set<TestDatabase> databases = ConcurrentHashMap.newKeySet();
  private ServerProcess process = ServerProcess.NONE;
  private boolean shared;
  private volatile boolean closed;

  private TestServer(Engine engine, int port, Login admin) {
    this.engine = engine;
    this.port = port;
    this.admin = admin;
    this.administration = Administration.of(engine, folder, port);
    Runtime.getRuntime().addShutdownHook(new Thread(this::dispose));
  }

  /**
   * The server that all tests of this JVM share, started on first use: the running one that {@code
   * SQLVEIL_TEST_<ENGINE>_URL} names, or else a new one. Change nothing global on it.
   */
  public static synchronized TestServer shared(Engine engine) {
    return SHARED.computeIfAbsent(engine, absent -> attachOrStart(absent).share());
  }

  /** A shared server of the newest PostgreSQL; the others run the oldest that is supported. */
  public static synchronized TestServer newestPostgresql() {
    if (sharedNewest == null) {
      sharedNewest = launch(Engine.POSTGRESQL, List.of(), true).share();
    }
    return sharedNewest;
  }

  /**
   * Starts a server for one test, which takes seconds.
   *
   * @param options server settings, each as {@code name=value}
   */
  public static TestServer start(Engine engine, String... options) {
    return launch(engine, List.of(options), false);
  }

  private static TestServer attachOrStart(Engine engine) {
    String url = System.getenv("SQLVEIL_TEST_" + engine + "_URL");
    if (url == null || url.isEmpty()) {
      return start(engine);
    }
    URI address = URI.create(url);
    if (!Set.of(Scratch.HOST, "localhost").contains(address.getHost())) {
      throw new IllegalArgumentException("A test server must be on " + Scratch.HOST);
    }
    String[] login = address.getUserInfo().split(":", 2);
    return new TestServer(engine, address.getPort(), new Login(login[0], login[1]));
  }

  private static TestServer launch(Engine engine, List<String> options, boolean newest) {
    var server = new TestServer(engine, Scratch.freePort(), Login.ADMIN);
    server.process = Unchecked.get(() -> server.administration.process(options, newest));
    server.restart();
    return server;
  }

  private TestServer share() {
    shared = true;
    return this;
  }

  public Engine engine() {
    return engine;
  }

  public int port() {
    return port;
  }

  /** A fresh, empty database with a name of its own. */
  public TestDatabase createDatabase() {
    // Not "test": MariaDB gives everybody all rights on databases with that prefix.
    return createDatabase(Scratch.name("db"));
  }

  /** A fresh, empty database. On a shared server, a fixed name can clash with another test's. */
  public TestDatabase createDatabase(String name) {
    Unchecked.run(() -> administration.create(name, admin));
    var database = new TestDatabase(this, name, admin);
    databases.add(database);
    return database;
  }

  /** Ends the server's process and keeps its data. */
  public void stop() {
    requirePrivate();
    Unchecked.run(process::stop);
  }

  /** Stops the server if it runs, and starts it with the same port and data. */
  public void restart() {
    stop();
    Unchecked.run(process::start);
    Unchecked.run(
        () ->
            awaitConnections(administration.jdbcUrl(administration.maintenanceDatabase(), admin)));
  }

  static void awaitConnections(String jdbcUrl) throws SQLException, InterruptedException {
    long deadline = System.nanoTime() + STARTUP.toNanos();
    while (true) {
      try {
        DriverManager.getConnection(jdbcUrl).close();
        return;
      } catch (SQLException notYet) {
        if (System.nanoTime() > deadline) {
          throw notYet;
        }
        Thread.sleep(100);
      }
    }
  }

  @Override
  public void close() {
    requirePrivate();
    dispose();
  }

  private void requirePrivate() {
    if (shared) {
      throw new IllegalStateException("Other tests use this server; call TestServer.start");
    }
  }

  private void dispose() {
    if (process == ServerProcess.NONE) {
      databases.forEach(TestDatabase::close);
    }
    closed = true;
    Unchecked.run(process::stop);
    process.discard();
    Unchecked.run(() -> Scratch.delete(folder));
  }

  Administration administration() {
    return administration;
  }

  void drop(TestDatabase database, List<Login> logins) {
    if (databases.remove(database) && !closed) {
      Unchecked.run(() -> administration.drop(database.name(), logins, admin));
    }
  }
}
