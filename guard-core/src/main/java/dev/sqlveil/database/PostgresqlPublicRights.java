package dev.sqlveil.database;

import static java.util.stream.Collectors.joining;

import dev.sqlveil.guard.PolicyReview;
import dev.sqlveil.schema.Dialect;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/**
 * Every role has the rights of PUBLIC, and none can be denied them. So those that would let the new
 * login write or read closed data move from PUBLIC to the roles that have them today.
 */
final class PostgresqlPublicRights {
  /** Each row: kind, schema, name, privilege, the object in SQL, and what goes before GRANT. */
  private static final String HELD =
      """
      WITH own AS (SELECT * FROM pg_namespace WHERE nspname !~ '^(pg_|information_schema$)'),
      shipped AS (SELECT classid, objid FROM pg_depend WHERE deptype = 'e')
      SELECT 'relation', nspname::text, relname::text, privilege_type::text,
          format('%s %I.%I', CASE relkind WHEN 'S' THEN 'SEQUENCE' ELSE 'TABLE' END, nspname, relname), ''
        FROM pg_class c JOIN own ON own.oid = relnamespace, aclexplode(relacl)
        WHERE grantee = 0 AND NOT (relkind = 'v' AND (c.tableoid, c.oid) IN (TABLE shipped))
      UNION SELECT 'relation', nspname, relname, format('%s (%I)', privilege_type, attname),
          format('TABLE %I.%I', nspname, relname), ''
        FROM pg_class c JOIN own ON own.oid = relnamespace
          JOIN pg_attribute ON attrelid = c.oid AND NOT attisdropped, aclexplode(attacl)
        WHERE grantee = 0
      UNION SELECT 'routine', nspname, proname, 'EXECUTE',
          format('ROUTINE %I.%I(%s)', nspname, proname, oidvectortypes(proargtypes)), ''
        FROM pg_proc p JOIN own ON own.oid = pronamespace
        WHERE prosecdef AND has_function_privilege('public', p.oid, 'EXECUTE')
          AND prorettype NOT IN ('trigger'::regtype, 'event_trigger'::regtype)
          AND (p.tableoid, p.oid) NOT IN (TABLE shipped)
      UNION SELECT '', '', '', 'CREATE', format('SCHEMA %I', nspname), ''
        FROM own WHERE has_schema_privilege('public', oid, 'CREATE')
      UNION SELECT '', '', '', 'CREATE', format('DATABASE %I', current_database()), ''
        WHERE has_database_privilege('public', current_database(), 'CREATE')
      UNION SELECT '', '', '', privilege_type,
          CASE defaclobjtype WHEN 'r' THEN 'TABLES' WHEN 'S' THEN 'SEQUENCES' ELSE 'SCHEMAS' END,
          format('ALTER DEFAULT PRIVILEGES FOR ROLE %s ', defaclrole::regrole)
            || coalesce('IN SCHEMA ' || nullif(defaclnamespace, 0)::regnamespace || ' ', '')
        FROM pg_default_acl, aclexplode(defaclacl)
        WHERE grantee = 0
          AND (defaclobjtype IN ('r', 'S') OR defaclobjtype = 'n' AND privilege_type = 'CREATE')
      ORDER BY 6, 5, 4""";

  /** Those that can connect, that one of these can switch to, or that own something here. */
  private static final String OTHER_ROLES =
      """
      WITH users AS (SELECT oid FROM pg_roles WHERE rolcanlogin AND NOT rolsuper
        AND has_database_privilege(oid, current_database(), 'CONNECT'))
      SELECT rolname FROM pg_roles r
      WHERE NOT rolsuper AND rolname !~ '^pg_'
        AND (EXISTS (SELECT FROM users WHERE pg_has_role(users.oid, r.oid, 'MEMBER'))
          OR r.oid IN (SELECT refobjid FROM pg_shdepend
            WHERE dbid = (SELECT oid FROM pg_database WHERE datname = current_database())))
      ORDER BY 1""";

  private final Inspector inspector;
  private final PolicyReview review;
  private final Set<QualifiedName> granted;

  private record Target(String prefix, String object) {}

  PostgresqlPublicRights(Inspector inspector, PolicyReview review, List<Relation> granted) {
    this.inspector = inspector;
    this.review = review;
    this.granted = granted.stream().map(Relation::name).collect(Collectors.toSet());
  }

  void withdraw(String login, ScriptWriter script) {
    Map<Target, StringJoiner> excess = new LinkedHashMap<>();
    Set<String> closed = new LinkedHashSet<>();
    for (List<String> row : inspector.rows(HELD)) {
      var name = new QualifiedName(row.get(1), row.get(2));
      boolean reads = row.get(0).equals("relation") && row.get(3).startsWith("SELECT");
      boolean wanted =
          reads ? granted.contains(name) : row.get(0).equals("routine") && review.vouchesFor(name);
      if (!wanted) {
        excess
            .computeIfAbsent(new Target(row.get(5), row.get(4)), unused -> new StringJoiner(", "))
            .add(row.get(3));
        if (reads) {
          closed.add(name.toSql(Dialect.POSTGRESQL));
        }
      }
    }
    if (excess.isEmpty()) {
      return;
    }
    String others =
        inspector.column(OTHER_ROLES).stream()
            .filter(role -> !role.equals(login))
            .map(Dialect.POSTGRESQL::quote)
            .collect(joining(", "));
    script.section("Every role has these rights through PUBLIC, so the new login would too.");
    script.comment(
        "The roles that use this database now keep them. Roles made later do not get them.");
    excess.forEach(
        (target, privileges) -> {
          String rights = privileges + " ON " + target.object();
          script.statement(target.prefix() + "REVOKE " + rights + " FROM PUBLIC");
          if (!others.isEmpty()) {
            script.statement(target.prefix() + "GRANT " + rights + " TO " + others);
          }
        });
    if (!closed.isEmpty()) {
      script.comment(
          "REVOKE skips what another role granted. If such a right is left, all is undone.");
      script.statement(failIfReadable(login, closed));
    }
  }

  private static String failIfReadable(String login, Set<String> relations) {
    String body =
        """
        DECLARE closed regclass; BEGIN FOREACH closed IN ARRAY ARRAY[%s]::regclass[] LOOP
          IF has_any_column_privilege(%s, closed, 'SELECT') THEN
            RAISE 'the login could still read %%; revoke that as the role that granted it', closed;
          END IF;
        END LOOP; END"""
            .formatted(
                relations.stream().map(ReadOnlyLogin::literal).collect(joining(", ")),
                ReadOnlyLogin.literal(login));
    String quote = "$check$";
    for (int i = 2; body.contains(quote); i++) {
      quote = "$check" + i + "$";
    }
    return "DO " + quote + " " + body + " " + quote;
  }
}
