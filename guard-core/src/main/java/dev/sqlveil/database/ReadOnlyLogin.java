package dev.sqlveil.database;

import dev.sqlveil.guard.Policy;
import dev.sqlveil.guard.PolicyException;
import dev.sqlveil.guard.PolicyReview;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Writes the SQL for a login that can read what a policy leaves open, and do nothing else. The
 * database then enforces the denials too. Masks stay sqlveil's job: the login can read those
 * columns.
 *
 * <pre>{@code
 * String sql = ReadOnlyLogin.create("agent", password).script(adminSource, policy).sql();
 * }</pre>
 *
 * <p>It runs none of that SQL. Immutable and thread-safe.
 */
public final class ReadOnlyLogin {
  final String name;
  final String host;

  /** Null for a login that exists. */
  final @Nullable String password;

  /**
   * SQL for an administrator to review and run.
   *
   * @param sql holds the new login's password
   * @param warnings what the SQL cannot put right
   */
  public record Script(String sql, List<String> warnings) {
    /** Copies the list. */
    public Script {
      warnings = List.copyOf(warnings);
    }

    @Override
    public String toString() {
      return "Script" + warnings;
    }
  }

  private ReadOnlyLogin(String name, String host, @Nullable String password) {
    require(
        name.matches("(?i)(?!(public|none)$|pg_)[a-z_][\\w-]{0,31}"),
        "A login's name is 1 to 32 letters, digits, _ or -, and not a reserved one.");
    require(host.matches("[\\w.%:/-]{1,255}"), "A host is a name, an address or a pattern.");
    // What a backslash in a string means depends on settings of the administrator's session.
    require(
        password == null || password.matches("[^\\\\\\p{Cc}]+"),
        "A password is not empty, and holds no backslash or control character.");
    this.name = name;
    this.host = host;
    this.password = password;
  }

  /**
   * A new login. The script fails if the name is taken.
   *
   * @throws IllegalArgumentException if the name or password cannot be written safely
   */
  public static ReadOnlyLogin create(String name, String password) {
    return new ReadOnlyLogin(name, "%", password);
  }

  /**
   * A login that an earlier script made, whose rights are to follow the schema and policy of now.
   */
  public static ReadOnlyLogin update(String name) {
    return new ReadOnlyLogin(name, "%", null);
  }

  /** Where a login of MySQL or MariaDB may connect from. Default: {@code %}, anywhere. */
  public ReadOnlyLogin from(String hostPattern) {
    return new ReadOnlyLogin(name, hostPattern, password);
  }

  /**
   * Reads the schema and its present grants, through a login that sees every table.
   *
   * @throws PolicyException if a rule matches nothing, since a misspelt denial would be granted
   * @throws SqlveilException if the database cannot be read, or has no logins
   */
  public Script script(DataSource administrator, Policy policy) {
    var inspector = new Inspector(administrator, policy);
    Logins logins =
        Logins.of(inspector)
            .orElseThrow(
                () ->
                    new SqlveilException(
                        EngineErrors.DATABASE_ERROR,
                        "Only PostgreSQL, MySQL and MariaDB have logins.",
                        "A file needs none: sqlveil opens it read-only."));
    PolicyReview review = PolicyReview.of(inspector.catalog(), policy);
    if (!review.unmatchedRules().isEmpty()) {
      throw new PolicyException(String.join(" ", review.unmatchedRules()));
    }
    var script = new ScriptWriter();
    script.comment(
        "A read-only login for sqlveil, on " + PolicyItems.engine(review.catalog()) + ".");
    script.comment(
        "Review it, then run it as an administrator of " + review.catalog().database() + ".");
    script.comment("Tables made later stay closed to it until `sqlveil grant --update` is run.");
    logins.writeGrants(this, review, script);
    return script.finish();
  }

  static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  private static void require(boolean holds, String rule) {
    if (!holds) {
      throw new IllegalArgumentException(rule);
    }
  }
}
