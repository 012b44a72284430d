package dev.sqlveil.database;

import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.fail;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import javax.sql.DataSource;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What the tests of this package share. */
public final class Fixtures {
  private static final Map<Engine, TestDatabase> SHOPS = new EnumMap<>(Engine.class);

  private Fixtures() {}

  /** One shop per engine for all tests that change nothing. */
  static synchronized TestDatabase sharedShop(Engine engine) {
    return SHOPS.computeIfAbsent(engine, TestDatabase::shop);
  }

  static Policy.Builder shopPolicy(TestDatabase shop) {
    return openPolicy()
        .schemas(shop.defaultSchema())
        .denyTables("payroll")
        .mask("customers.email", "customers.phone", "customers.password_hash", "customers.ssn");
  }

  static Policy.Builder openPolicy() {
    return Policy.builder().autoMask(false).scanValues(false);
  }

  static GuardedDatabase guardedShop(Engine engine) {
    TestDatabase shop = sharedShop(engine);
    return GuardedDatabase.of(shop.dataSource(), shopPolicy(shop).build());
  }

  /** A pool as an application that writes has one. */
  static HikariConfig applicationPool(String jdbcUrl, int size) {
    var config = new HikariConfig();
    config.setJdbcUrl(jdbcUrl);
    config.setMaximumPoolSize(size);
    config.setMinimumIdle(0);
    config.setInitializationFailTimeout(-1);
    config.setConnectionTimeout(10_000);
    return config;
  }

  /** A pool as the command line makes one. */
  static HikariConfig ownPool(String jdbcUrl, int size) {
    HikariConfig config = applicationPool(jdbcUrl, size);
    if (jdbcUrl.startsWith("jdbc:duckdb:")) {
      return config; // A process can open a file in one way only, and the fixture writes to it.
    }
    PoolSettings settings = PoolSettings.forUrl(jdbcUrl.split("\\?", 2)[0]);
    settings.driverProperties().forEach(config::addDataSourceProperty);
    config.setReadOnly(settings.readOnly());
    return config;
  }

  static HikariDataSource oneConnection(String jdbcUrl) {
    return new HikariDataSource(applicationPool(jdbcUrl, 1));
  }

  static SqlveilException failure(ThrowingCallable call) {
    SqlveilException failure = catchThrowableOfType(SqlveilException.class, call);
    return failure != null ? failure : fail("The call returned data.");
  }

  static Object cell(QueryResult result) {
    return result.rows().get(0).get(0);
  }

  /** The first row, by plain JDBC. */
  static List<String> direct(DataSource source, String sql) throws SQLException {
    try (Connection connection = source.getConnection();
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      List<String> cells = new ArrayList<>();
      rows.next();
      for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
        cells.add(rows.getString(i));
      }
      return cells;
    }
  }

  static String parameter(Engine engine) {
    return engine == Engine.POSTGRESQL ? "$1" : "?";
  }

  /** Runs on the shop for hours, and needs no memory. */
  static String endlessQuery() {
    return "SELECT sum(a.id * b.id + c.id * d.id + e.id * f.id + g.id * h.id + i.id * j.id + k.id)"
        + " AS endless FROM orders a, orders b, orders c, orders d, orders e, orders f, orders g,"
        + " orders h, orders i, orders j, orders k";
  }

  /** How many statements of others the server is running in this database. */
  static int runningQueries(TestDatabase database) throws SQLException {
    String sql =
        switch (database.engine()) {
          case POSTGRESQL ->
              "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND state"
                  + " <> 'idle' AND backend_type = 'client backend' AND pid <> pg_backend_pid()";
          case MYSQL, MARIADB ->
              "SELECT count(*) FROM information_schema.PROCESSLIST WHERE DB = DATABASE()"
                  + " AND INFO IS NOT NULL AND ID <> CONNECTION_ID()";
          case SQLITE, DUCKDB -> "SELECT 0";
        };
    return Integer.parseInt(direct(database.dataSource(), sql).get(0));
  }

  static void await(String what, Callable<Boolean> condition) throws Exception {
    for (int tries = 0; !condition.call(); tries++) {
      if (tries == 600) {
        fail("Waited in vain until " + what);
      }
      Thread.sleep(50);
    }
  }

  /** Another JVM with this one's class path and a small heap. */
  public static ProcessBuilder childJvm(Class<?> main, String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx128m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command).redirectErrorStream(true);
  }
}
