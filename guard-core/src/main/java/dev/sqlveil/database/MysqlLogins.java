package dev.sqlveil.database;

import static java.util.stream.Collectors.joining;

import dev.sqlveil.guard.NamePattern;
import dev.sqlveil.guard.PolicyReview;
import dev.sqlveil.schema.Column;
import dev.sqlveil.schema.Dialect;
import dev.sqlveil.schema.Extensions;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Logins of MySQL and MariaDB. SHOW GRANTS may print a password's hash, so no line is passed on.
 */
final class MysqlLogins implements Logins {
  private static final String NAME = "(?:`(?:[^`]|``)*+`|\\*)";
  private static final Pattern GRANT =
      Pattern.compile(
          "GRANT ((?:`[^`]*+`|[^`])+?) ON ((?:[A-Z]+ )*+("
              + NAME
              + ")\\.("
              + NAME
              + ")) TO (\\S+)");
  private static final Pattern ROLES = Pattern.compile("GRANT (`.*?) TO ");
  private static final Set<String> HARMLESS =
      Set.of(
          "USAGE",
          "SELECT",
          "SHOW VIEW",
          "SHOW DATABASES",
          "SHOW_ROUTINE",
          "SHOW CREATE ROUTINE",
          "EXECUTE",
          "REFERENCES",
          "PROCESS",
          "LOCK TABLES",
          "CREATE TEMPORARY TABLES",
          "REPLICATION CLIENT",
          "BINLOG MONITOR",
          "SLAVE MONITOR");
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private final Inspector inspector;
  private final Dialect dialect;

  private record Grant(
      List<String> privileges, String object, String database, String table, boolean toPublic) {
    List<String> writes() {
      return privileges.stream().filter(each -> !HARMLESS.contains(each)).toList();
    }

    /** A grant on a whole database names it by a LIKE pattern. */
    boolean reaches(String schema) {
      if (database.equals("*")) {
        return true;
      }
      String pattern =
          Pattern.compile("(?s)\\\\?.")
              .matcher(unquote(database))
              .results()
              .map(each -> each.group())
              .map(
                  each ->
                      switch (each) {
                        case "%" -> ".*";
                        case "_" -> ".";
                        default -> Pattern.quote(each.substring(each.length() - 1));
                      })
              .collect(joining());
      return schema.matches("(?is)" + pattern);
    }

    boolean reaches(QualifiedName relation) {
      return (table.equals("*") || unquote(table).equals(relation.name()))
          && reaches(relation.schema());
    }

    private static String unquote(String name) {
      return name.substring(1, name.length() - 1).replace("``", "`");
    }
  }

  MysqlLogins(Inspector inspector) {
    this.inspector = inspector;
    this.dialect = inspector.catalog().dialect();
  }

  @Override
  public String oldestTestedVersion() {
    return dialect == Dialect.MARIADB ? "10.11" : "9";
  }

  @Override
  public String tlsVersion() {
    return inspector.rows("SHOW SESSION STATUS LIKE 'Ssl_version'").stream()
        .map(row -> row.get(1))
        .collect(joining());
  }

  @Override
  public Rights rights() {
    List<String> lines = inspector.column("SHOW GRANTS");
    boolean superuser = false;
    List<String> writes = new ArrayList<>();
    for (Grant grant : parse(lines)) {
      superuser |=
          grant.database().equals("*")
              && grant.privileges().stream().anyMatch(Set.of("ALL PRIVILEGES", "SUPER")::contains);
      // MariaDB ships with the database `test` open to all.
      boolean relevant = !grant.toPublic() || grant.reaches(inspector.catalog().database());
      if (relevant && !grant.writes().isEmpty()) {
        writes.add(String.join("/", grant.writes()) + " on " + grant.object());
      }
    }
    List<String> roles =
        lines.stream()
            .map(ROLES::matcher)
            .filter(Matcher::lookingAt)
            .map(it -> it.group(1))
            .toList();
    return new Rights(superuser, writes, roles);
  }

  private static List<Grant> parse(List<String> lines) {
    List<Grant> grants = new ArrayList<>();
    for (String line : lines) {
      Matcher grant = GRANT.matcher(line);
      if (grant.lookingAt()) {
        String privileges =
            grant.group(1).replaceAll("`[^`]*`", "").replaceAll(" ?\\([^)]*\\)", "");
        grants.add(
            new Grant(
                List.of(privileges.split(", ?", -1)),
                grant.group(2),
                grant.group(3),
                grant.group(4),
                grant.group(5).equals("PUBLIC")));
      }
    }
    return grants;
  }

  @Override
  public void writeGrants(ReadOnlyLogin login, PolicyReview review, ScriptWriter script) {
    String account = ReadOnlyLogin.literal(login.name) + "@" + ReadOnlyLogin.literal(login.host);
    script.section("The login");
    script.statement(
        login.password == null
            ? "REVOKE ALL PRIVILEGES, GRANT OPTION FROM " + account
            : "CREATE USER " + account + " IDENTIFIED BY " + ReadOnlyLogin.literal(login.password));

    script.section("What it may read. SHOW VIEW lets sqlveil follow masks through a view.");
    // A view's functions run with its definer's rights.
    List<Relation> granted =
        script.grantable(review, review.viewsWithUnlistedFunctions()::containsKey);
    for (Relation relation : granted) {
      script.statement(
          "GRANT %s ON %s TO %s"
              .formatted(
                  relation.isView() ? "SELECT, SHOW VIEW" : "SELECT",
                  relation.name().toSql(dialect),
                  account));
    }
    List<Extensions.Routine> functions =
        review.catalog().extensions().routines().stream()
            .filter(routine -> review.vouchesFor(routine.name()))
            .filter(routine -> !routine.name().schema().isEmpty())
            .toList();
    for (Extensions.Routine function : functions) {
      script.statement(
          "GRANT EXECUTE ON FUNCTION " + function.name().toSql(dialect) + " TO " + account);
    }
    warnOfUnseenTables(review, granted, script);
    warnOfSharedRights(review, granted, script);
  }

  /** The new login's catalog will hold only what is granted, so the policy may mean less there. */
  private static void warnOfUnseenTables(
      PolicyReview review, List<Relation> granted, ScriptWriter script) {
    PolicyReview after =
        PolicyReview.ofPartial(review.catalog().withRelations(granted), review.policy());
    String cause = "The new login does not see the tables that it cannot read, so its policy must ";
    after.unmatchedRules().forEach(rule -> script.warning(cause + "do without this rule: " + rule));
    for (Relation table : granted) {
      for (Column column : table.isView() ? List.<Column>of() : table.columns()) {
        if (review.maskReason(table.name(), column.name()).isPresent()
            && after.maskReason(table.name(), column.name()).isEmpty()) {
          script.warning(
              cause
                  + "list "
                  + NamePattern.of(table.name().name(), column.name())
                  + " under mask: today that mask comes from one of them.");
        }
      }
    }
  }

  /** Taking these away would change the rights of every account on the server. */
  private void warnOfSharedRights(
      PolicyReview review, List<Relation> granted, ScriptWriter script) {
    Set<QualifiedName> open = granted.stream().map(Relation::name).collect(Collectors.toSet());
    Set<String> schemas = new HashSet<>(review.catalog().searchPath());
    Stream.concat(open.stream(), review.denied().stream()).forEach(it -> schemas.add(it.schema()));
    List<QualifiedName> hidden =
        review.catalog().relations().stream()
            .map(Relation::name)
            .filter(name -> schemas.contains(name.schema()) && !open.contains(name))
            .toList();
    if (dialect == Dialect.MYSQL) {
      if (!inspector.column("SELECT @@global.mandatory_roles").get(0).isEmpty()) {
        script.warning("Every login also has the rights of mandatory_roles. Run doctor with it.");
      }
      return;
    }
    List<List<String>> lines =
        inspector.attempt("SHOW GRANTS FOR PUBLIC", TIMEOUT).orElse(List.of());
    for (Grant grant : parse(lines.stream().map(row -> row.get(0)).toList())) {
      boolean acts = !grant.writes().isEmpty() || grant.privileges().contains("EXECUTE");
      if ((acts && schemas.stream().anyMatch(grant::reaches))
          || (grant.privileges().contains("SELECT") && hidden.stream().anyMatch(grant::reaches))) {
        script.warning(
            "Every login has %s on %s, through PUBLIC. Grant that to those who need it, then revoke it from PUBLIC."
                .formatted(String.join(", ", grant.privileges()), grant.object()));
      }
    }
  }
}
