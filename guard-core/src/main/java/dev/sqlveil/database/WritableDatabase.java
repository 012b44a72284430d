package dev.sqlveil.database;

import dev.sqlveil.database.audit.AuditListener;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.redaction.Redactor;
import java.util.List;
import java.util.Objects;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Lets an untrusted caller make small changes to a database under a policy.
 *
 * <pre>{@code
 * WritableDatabase database =
 *     WritableDatabase.builder(dataSource, policy).consent(request -> confirm(request.sql())).build();
 * database.execute("UPDATE orders SET status = $1 WHERE id = $2", List.of("paid", 7));
 * }</pre>
 *
 * <p>It takes one INSERT, UPDATE or DELETE that changes a plain table without masked columns, reads
 * no masked or denied data, and has a WHERE clause unless it inserts. The user confirms it. It is
 * committed only if it stayed within the row limit and the timeout, the schema held, and its audit
 * record was kept. Triggers are the owner's code, and run unchecked.
 *
 * <p>Give it a pool of its own, so that the login of a {@link GuardedDatabase} can stay read-only.
 * Thread-safe, and there is nothing to close.
 */
public final class WritableDatabase {
  /** The row limit of a statement, unless {@link Builder#maxAffectedRows} sets another. */
  public static final int DEFAULT_MAX_AFFECTED_ROWS = 100;

  private final WriteSettings settings;
  private final SchemaKeeper keeper;
  private final Call call;

  private WritableDatabase(WriteSettings settings, SchemaKeeper keeper, Call call) {
    this.settings = settings;
    this.keeper = keeper;
    this.call = call;
  }

  /** With neither {@link Builder#consent} nor {@link Builder#unattended}, nothing is changed. */
  public static Builder builder(DataSource dataSource, Policy policy) {
    return new Builder(dataSource, policy);
  }

  /** This database as one caller uses it. Costs nothing, and shares the catalog. */
  public WritableDatabase with(Call caller) {
    return new WritableDatabase(settings, keeper, caller);
  }

  /**
   * Runs and commits one statement.
   *
   * @throws SqlveilException if nothing was changed; after {@code commit_failed}, that is not known
   */
  public WriteResult execute(String sql) {
    return execute(sql, List.of());
  }

  /**
   * Runs and commits one statement with parameters, as {@link GuardedDatabase#select} takes them.
   */
  public WriteResult execute(String sql, List<? extends @Nullable Object> params) {
    List<String> arguments = params.isEmpty() ? List.of("sql") : List.of("sql", "params");
    return new WriteCall(settings, keeper, call, sql, arguments).run(params);
  }

  /** Sets up a {@link WritableDatabase}. Not thread-safe. */
  public static final class Builder {
    private final DataSource dataSource;
    private final Policy policy;
    private String name = "default";
    private Redactor redactor = Redactor.defaults();
    private @Nullable AuditListener audit;
    private @Nullable Consent consent;
    private boolean unattended;
    private int maxAffectedRows = DEFAULT_MAX_AFFECTED_ROWS;

    private Builder(DataSource dataSource, Policy policy) {
      this.dataSource = Objects.requireNonNull(dataSource, "dataSource");
      this.policy = Objects.requireNonNull(policy, "policy");
    }

    /** What audit records and consent requests call this database. Default: {@code default}. */
    public Builder name(String name) {
      this.name = Objects.requireNonNull(name, "name");
      return this;
    }

    /** For the engine's errors. Default: {@link Redactor#defaults}. */
    public Builder redactor(Redactor redactor) {
      this.redactor = Objects.requireNonNull(redactor, "redactor");
      return this;
    }

    /** Gets one record per call, before the commit. Default: none. */
    public Builder audit(AuditListener listener) {
      this.audit = Objects.requireNonNull(listener, "listener");
      return this;
    }

    /** Asked to confirm each statement that the guard has allowed. */
    public Builder consent(Consent consent) {
      this.consent = Objects.requireNonNull(consent, "consent");
      return this;
    }

    /** If true, statements are committed with nobody asked. Default: false. */
    public Builder unattended(boolean unattended) {
      this.unattended = unattended;
      return this;
    }

    /**
     * A statement that changes more rows, with those that foreign keys change, is rolled back.
     *
     * @throws IllegalArgumentException if it is less than 1
     */
    public Builder maxAffectedRows(int rows) {
      if (rows < 1) {
        throw new IllegalArgumentException("max_affected_rows must be at least 1");
      }
      this.maxAffectedRows = rows;
      return this;
    }

    /**
     * Does no I/O.
     *
     * @throws IllegalStateException if it is unattended and has a {@link Consent}
     */
    public WritableDatabase build() {
      if (unattended && consent != null) {
        throw new IllegalStateException("An unattended database would never ask its consent");
      }
      return new WritableDatabase(
          new WriteSettings(
              dataSource, policy, name, redactor, audit, consent, unattended, maxAffectedRows),
          new SchemaKeeper(dataSource, policy),
          Call.of("library"));
    }
  }
}
