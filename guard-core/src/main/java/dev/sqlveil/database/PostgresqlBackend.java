package dev.sqlveil.database;

import dev.sqlveil.schema.Dialect;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The server process behind a connection of an exclusive pool. With no pooler in between, it keeps
 * our settings and the plans of our schema checks from one query to the next. A query cannot undo
 * them, because its transaction is rolled back; should anything else, the schema check shows it.
 */
final class PostgresqlBackend {
  private static final int MOST_PROBES = 100;

  /** By the driver's connection, which only one session holds at a time. */
  private static final Map<Object, PostgresqlBackend> KNOWN =
      Collections.synchronizedMap(new WeakHashMap<>());

  final PostgresqlPlans plans = new PostgresqlPlans();

  private final String unpin;
  private final Map<String, String> probes = new HashMap<>();
  private boolean keepsState;
  private boolean mayBePinned;
  private long pinnedTimeout;

  /** The schema under which statements were prepared. */
  private @Nullable Object preparedFor;

  private PostgresqlBackend(Session session, DriverApi driver) throws SQLException {
    List<@Nullable String> found =
        session.row(
            """
            SELECT pg_catalog.pg_backend_pid(), pg_catalog.current_setting('standard_conforming_strings'),
              pg_catalog.format('SELECT pg_catalog.set_config(%L, %L, false), pg_catalog.set_config(%L, %L, false)',
                'search_path', pg_catalog.current_setting('search_path'),
                'statement_timeout', pg_catalog.current_setting('statement_timeout'))
            """);
    unpin = String.valueOf(found.get(2));
    // A pooler makes a number up. How text is read must not rest on a setting that could be lost.
    keepsState =
        driver.get("getBackendPID").toString().equals(found.get(0)) && "on".equals(found.get(1));
    if (keepsState) {
      // A prepared statement would send binary values, which the driver spells in its own way.
      new DriverApi(driver.get("getQueryExecutor")).call("setBinaryReceiveOids", Set.of());
    }
  }

  /** Null where every setting must travel with its query. */
  static @Nullable PostgresqlBackend of(Session session, DriverApi driver) throws SQLException {
    PostgresqlBackend backend = KNOWN.get(driver.target());
    if (backend == null) {
      backend = new PostgresqlBackend(session, driver);
      KNOWN.put(driver.target(), backend);
    }
    return backend.keepsState ? backend : null;
  }

  /** The catalog is read under the login's own search path, and may take longer than a query. */
  static void unpin(Session session, DriverApi driver) throws SQLException {
    PostgresqlBackend backend = KNOWN.get(driver.target());
    if (backend != null && backend.mayBePinned) {
      backend.pinnedTimeout = 0;
      session.execute(backend.unpin);
      backend.mayBePinned = false;
    }
  }

  /** Set here, whatever the server, the role, the URL or the pool's other users chose. */
  static StringBuilder appendSettings(
      StringBuilder script, String set, Schema schema, long timeoutMillis) {
    script.append(set).append(" statement_timeout = ").append(timeoutMillis).append(';');
    script.append(set).append(" standard_conforming_strings = on;");
    script.append(set).append(" client_min_messages = error;");
    script.append(set).append(" TimeZone = ").append(Dialect.POSTGRESQL.quote(schema.timeZone));
    script.append(';').append(set).append(" search_path = ");
    List<String> path = schema.catalog().searchPath();
    // It is searched first unless it is named, and naming it would make it the current_schema().
    for (String name : path.indexOf("pg_catalog") == 0 ? path.subList(1, path.size()) : path) {
      script.append(Dialect.POSTGRESQL.quote(name)).append(',');
    }
    // Unless it is named, the temporary schema is searched first.
    return script.append("pg_temp;");
  }

  /**
   * Appends what must go before a query's transaction, which is mostly nothing. If the script then
   * fails, call {@link #forget}.
   *
   * @return a statement that runs the probe, and gives no row if the settings were lost
   */
  String appendPreamble(StringBuilder script, Schema schema, long timeoutMillis, String probe) {
    boolean anew = !schema.identity.equals(preparedFor) || probes.size() >= MOST_PROBES;
    if (anew || pinnedTimeout != timeoutMillis) {
      script.append(anew ? "BEGIN;DEALLOCATE ALL;" : "BEGIN;");
      appendSettings(script, "SET", schema, timeoutMillis)
          .append("SET sqlveil.pinned = on;COMMIT;");
      pinnedTimeout = timeoutMillis;
      mayBePinned = true;
    }
    if (anew) {
      probes.clear();
      preparedFor = schema.identity;
    }
    String execute = probes.get(probe);
    if (execute == null) {
      String name = "sqlveil_" + probes.size();
      script.append("BEGIN;PREPARE ").append(name).append(" AS SELECT * FROM (").append(probe);
      script.append(") p WHERE pg_catalog.current_setting('sqlveil.pinned', true)");
      script.append(" OPERATOR(pg_catalog.=) 'on';COMMIT;");
      execute = "EXECUTE " + name;
      probes.put(probe, execute);
    }
    return execute;
  }

  /** Has the next preamble set and prepare everything again. */
  void forget() {
    preparedFor = null;
  }

  /** Something resets this connection between queries. */
  void giveUp() {
    keepsState = false;
  }
}
