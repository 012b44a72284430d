package dev.sqlveil.database;

import dev.sqlveil.guard.PolicyReview;
import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.Dialect;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Roles of PostgreSQL. */
final class PostgresqlLogins implements Logins {
  private static final Dialect DIALECT = Dialect.POSTGRESQL;

  /** SET ROLE reaches every role that the login is a member of, inherited or not. */
  private static final String MINE =
      "WITH mine AS (SELECT * FROM pg_roles WHERE pg_has_role(session_user, oid, 'MEMBER')) ";

  private static final String WRITES =
      MINE
          + """
          SELECT 'it may create roles' FROM mine WHERE rolcreaterole
          UNION SELECT 'it may create databases' FROM mine WHERE rolcreatedb
          UNION SELECT 'it is a member of ' || rolname FROM mine
            WHERE rolname IN ('pg_write_server_files', 'pg_execute_server_program')
          UNION SELECT 'it may create schemas' FROM mine
            WHERE has_database_privilege(oid, current_database(), 'CREATE')
          UNION SELECT 'it may create tables in ' || nspname FROM mine, pg_namespace n
            WHERE nspname !~ '^pg_' AND has_schema_privilege(mine.oid, n.oid, 'CREATE')
          UNION SELECT 'table ' || nspname || '.' || relname
            FROM mine, pg_class c JOIN pg_namespace n ON n.oid = relnamespace
            WHERE relkind IN ('r', 'p', 'v', 'f') AND nspname !~ '^(pg_|information_schema$)'
              AND (relowner = mine.oid
                OR has_table_privilege(mine.oid, c.oid, 'DELETE, TRUNCATE, TRIGGER')
                OR has_any_column_privilege(mine.oid, c.oid, 'INSERT, UPDATE'))
          ORDER BY 1""";

  private final Inspector inspector;

  PostgresqlLogins(Inspector inspector) {
    this.inspector = inspector;
  }

  @Override
  public String oldestTestedVersion() {
    return "14";
  }

  @Override
  public String tlsVersion() {
    return String.join(
        "",
        inspector.column("SELECT version FROM pg_stat_ssl WHERE ssl AND pid = pg_backend_pid()"));
  }

  @Override
  public Rights rights() {
    boolean superuser = !inspector.rows(MINE + "SELECT 1 FROM mine WHERE rolsuper").isEmpty();
    return new Rights(superuser, superuser ? List.of() : inspector.column(WRITES), List.of());
  }

  @Override
  public void writeGrants(ReadOnlyLogin login, PolicyReview review, ScriptWriter script) {
    String role = DIALECT.quote(login.name);
    Catalog catalog = review.catalog();
    script.statement("BEGIN");
    script.section("The login");
    if (login.password == null) {
      for (String schema : schemas(catalog.relations().stream().filter(each -> !each.system()))) {
        script.statement("REVOKE ALL ON ALL TABLES IN SCHEMA " + schema + " FROM " + role);
      }
    } else {
      script.statement(
          "CREATE ROLE " + role + " LOGIN PASSWORD " + ReadOnlyLogin.literal(login.password));
      script.statement("ALTER ROLE " + role + " SET default_transaction_read_only = on");
    }
    script.statement(
        "GRANT CONNECT ON DATABASE " + DIALECT.quote(catalog.database()) + " TO " + role);

    script.section("What it may read");
    List<Relation> granted = script.grantable(review, storesUnlistedResults(review)::contains);
    for (String schema : schemas(granted.stream())) {
      script.statement("GRANT USAGE ON SCHEMA " + schema + " TO " + role);
    }
    for (Relation relation : granted) {
      script.statement("GRANT SELECT ON " + relation.name().toSql(DIALECT) + " TO " + role);
    }
    List<String> withPolicies =
        inspector.column("SELECT oid::regclass FROM pg_class WHERE relrowsecurity ORDER BY 1");
    if (!withPolicies.isEmpty()) {
      script.section(
          "Row security applies to it, and may hide every row, in "
              + PolicyItems.some(withPolicies));
    }
    new PostgresqlPublicRights(inspector, review, granted).withdraw(login.name, script);
    script.statement("COMMIT");
  }

  /**
   * A plain view's functions run with the reader's rights; a materialized one's ran with the
   * owner's.
   */
  private static Set<QualifiedName> storesUnlistedResults(PolicyReview review) {
    Map<QualifiedName, Set<QualifiedName>> views = review.viewsWithUnlistedFunctions();
    Set<QualifiedName> stored =
        review.open().stream()
            .filter(each -> each.kind() == Relation.Kind.MATERIALIZED_VIEW)
            .map(Relation::name)
            .filter(views::containsKey)
            .collect(Collectors.toSet());
    views.values().removeIf(read -> Collections.disjoint(read, stored));
    return views.keySet();
  }

  private static List<String> schemas(Stream<Relation> relations) {
    return relations.map(each -> DIALECT.quote(each.name().schema())).distinct().toList();
  }
}
