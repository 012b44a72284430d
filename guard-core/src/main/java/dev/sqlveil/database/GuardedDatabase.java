package dev.sqlveil.database;

import dev.sqlveil.database.QueryCall.Purpose;
import dev.sqlveil.database.audit.AuditListener;
import dev.sqlveil.database.audit.AuditRecord;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.guard.SqlGuard;
import dev.sqlveil.redaction.Redactor;
import dev.sqlveil.schema.Catalog;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Lets an untrusted caller query a database under a policy.
 *
 * <pre>{@code
 * GuardedDatabase database = GuardedDatabase.of(dataSource, Policy.defaults());
 * QueryResult result = database.select("SELECT id, email FROM customers WHERE id = $1", List.of(1));
 * result.rows(); // [[1, <redacted>]]
 * }</pre>
 *
 * <p>Each query is checked by the guard, runs read-only and is rolled back. Its rows are masked,
 * redacted and capped, and are released only if the schema did not change meanwhile. Every
 * operation throws {@link SqlveilException} when it returns no data.
 *
 * <p>The data source may be a pool that an application also writes through: a connection goes back
 * as it was borrowed. Thread-safe, and there is nothing to close. Keep one per database, because it
 * holds the catalog.
 */
public final class GuardedDatabase {
  private static final int SAMPLE_ROWS = 10;

  /** A burst of schema questions shares one look at the engine. */
  private static final Duration GUIDE_MAX_AGE = Duration.ofSeconds(1);

  private final Settings settings;
  private final SchemaKeeper keeper;
  private final WarmUp warmUp;
  private final Call call;

  private GuardedDatabase(Settings settings, SchemaKeeper keeper, WarmUp warmUp, Call call) {
    this.settings = settings;
    this.keeper = keeper;
    this.warmUp = warmUp;
    this.call = call;
  }

  /** With the default redactor and no audit. Does no I/O: the first call reads the catalog. */
  public static GuardedDatabase of(DataSource dataSource, Policy policy) {
    return builder(dataSource, policy).build();
  }

  /** For a name, an audit, consent and the like. */
  public static Builder builder(DataSource dataSource, Policy policy) {
    return new Builder(dataSource, policy);
  }

  /** This database as one caller uses it. Costs nothing, and shares the catalog. */
  public GuardedDatabase with(Call caller) {
    return new GuardedDatabase(settings, keeper, warmUp, caller);
  }

  /** Runs one query, and returns at most the policy's {@code default_rows}. */
  public QueryResult select(String sql) {
    return select(sql, List.of());
  }

  /**
   * Runs one query with parameters: {@code $1} on PostgreSQL, {@code ?} elsewhere.
   *
   * @param params strings, numbers, booleans and nulls; UUIDs and {@code java.time} values count as
   *     their text
   */
  public QueryResult select(String sql, List<? extends @Nullable Object> params) {
    return audited(
        "run_select",
        params.isEmpty() ? List.of("sql") : List.of("sql", "params"),
        audit -> query(audit, Purpose.ROWS, sql, params, settings.policy().defaultRows()));
  }

  /** Runs one query for up to {@code limit} rows, and never more than {@code max_rows}. */
  public QueryResult select(String sql, List<? extends @Nullable Object> params, int limit) {
    return audited(
        "run_select",
        List.of("sql", "params", "limit"),
        audit -> query(audit, Purpose.ROWS, sql, params, capped(limit)));
  }

  /**
   * The engine's plan for a query, which is not run. Where the query reads a table with masked
   * columns, the plan shows its steps but no costs, estimates or conditions.
   */
  public QueryResult explain(String sql) {
    return explain(sql, List.of());
  }

  /** The plan for a query with parameters. */
  public QueryResult explain(String sql, List<? extends @Nullable Object> params) {
    return audited(
        "explain_query",
        params.isEmpty() ? List.of("sql") : List.of("sql", "params"),
        audit -> query(audit, Purpose.PLAN, sql, params, Plan.MAX_STEPS));
  }

  /** The first ten rows of a table or view. Its name may be bare or qualified, in any case. */
  public QueryResult sampleRows(String table) {
    return audited("sample_rows", List.of("table"), audit -> sample(audit, table, SAMPLE_ROWS));
  }

  /** The first rows of a table or view. */
  public QueryResult sampleRows(String table, int limit) {
    return audited("sample_rows", List.of("table", "limit"), audit -> sample(audit, table, limit));
  }

  /** A short map of the database. */
  public Orientation orient() {
    return audited("orient", List.of(), audit -> ask(SchemaGuide::orient, reply -> false));
  }

  /** The ten tables that best match keywords or a whole question. */
  public SearchResult searchSchema(String query) {
    return search(List.of("query"), query, SchemaGuide.DEFAULT_HITS);
  }

  /** The tables that best match. */
  public SearchResult searchSchema(String query, int limit) {
    return search(List.of("query", "limit"), query, limit);
  }

  /** The columns and keys of tables or views, and their definitions if {@code ddl} is set. */
  public Description describe(List<String> names, boolean ddl) {
    return audited(
        "describe_object",
        List.of("names", "ddl"),
        audit -> ask(guide -> guide.describe(names, ddl), reply -> !reply.notFound().isEmpty()));
  }

  /** The shortest ways to join two tables. */
  public JoinPaths joinPath(String from, String to) {
    return audited(
        "get_join_path",
        List.of("from", "to"),
        audit -> ask(guide -> guide.joinPath(from, to), reply -> reply.paths().isEmpty()));
  }

  /**
   * The guard as it stands, which reads the catalog if no call has yet. For the owner's use; it is
   * not audited.
   */
  public SqlGuard guard() {
    return keeper.current(call.cancellation).guard;
  }

  /** The whole catalog as it is now, denied tables included. For the owner's eyes; not audited. */
  public Catalog catalog() {
    return keeper.lookedAtSince(System.nanoTime(), call.cancellation).catalog();
  }

  /**
   * Does ahead of the first call what would make it slow: connects, reads the catalog, runs a few
   * dozen queries that read no table, and builds the search index. Meant for a background thread.
   * Not audited.
   *
   * @throws SqlveilException if the catalog cannot be read
   */
  public void warmUp() {
    Schema schema = keeper.current(call.cancellation);
    if (settings.policy().sendRows() == Policy.SendRows.ALWAYS) {
      warmUp.run(
          schema,
          sql ->
              new AuditedCall(call, AuditRecord::json, settings.name(), "", List.of("sql"))
                  .run(unkept -> query(unkept, Purpose.ROWS, sql, List.of(), SAMPLE_ROWS)));
    }
    prepareSearch(schema);
  }

  private void prepareSearch(Schema schema) {
    guide(schema).search("names of the customers with the most orders").json();
  }

  private <R extends Reply> R audited(
      String tool, List<String> arguments, Function<AuditedCall, R> work) {
    warmUp.stop();
    return new AuditedCall(call, settings.audit(), settings.name(), tool, arguments).run(work);
  }

  private QueryResult query(
      AuditedCall audit,
      Purpose purpose,
      String sql,
      List<? extends @Nullable Object> params,
      int limit) {
    return new QueryCall(settings, keeper, call, audit, purpose, sql, params, limit).run();
  }

  private QueryResult sample(AuditedCall audit, String table, int limit) {
    int rows = capped(limit);
    String name =
        ask(guide -> guide.table(table).name(), found -> false)
            .toSql(keeper.current(call.cancellation).catalog().dialect());
    // One row past a cap, so that the reply is flagged when it gives less than was asked for.
    String sql = "SELECT * FROM " + name + " LIMIT " + (limit > rows ? rows + 1 : rows);
    return query(audit, Purpose.ROWS, sql, List.of(), rows);
  }

  private int capped(int limit) {
    if (limit < 1) {
      throw new SqlveilException(
          "invalid_arguments", "The limit must be at least 1.", "Leave it out for the default.");
    }
    return Math.min(limit, settings.policy().maxRows());
  }

  private SearchResult search(List<String> arguments, String query, int limit) {
    return audited(
        "search_schema",
        arguments,
        audit ->
            keeper
                .whileLookingAgain(GUIDE_MAX_AGE, this::prepareSearch)
                .map(known -> guide(known).search(query, limit))
                .filter(reply -> !reply.results().isEmpty())
                .orElseGet(
                    () ->
                        ask(
                            guide -> guide.search(query, limit),
                            reply -> reply.results().isEmpty())));
  }

  /** A miss is asked again of the newest schema, so that a table made a moment ago is found. */
  private <R> R ask(Function<SchemaGuide, R> question, Predicate<R> isMiss) {
    long start = System.nanoTime();
    Schema recent = keeper.lookedAtSince(start - GUIDE_MAX_AGE.toNanos(), call.cancellation);
    if (recent.catalog().isOfFiles()) { // A look at a folder costs next to nothing.
      recent = keeper.lookedAtSince(start, call.cancellation);
    }
    try {
      R answer = question.apply(guide(recent));
      if (!isMiss.test(answer)) {
        return answer;
      }
    } catch (SqlveilException e) {
      if (!e.code().equals("unknown_table")) {
        throw e;
      }
    }
    return question.apply(guide(keeper.lookedAtSince(start, call.cancellation)));
  }

  private SchemaGuide guide(Schema schema) {
    return schema.guide(
        () ->
            SchemaGuide.of(
                schema.catalog(),
                schema.guard,
                settings.policy(),
                settings.redactor(),
                settings.indexCache()));
  }

  /** Sets up a {@link GuardedDatabase}. Not thread-safe. */
  public static final class Builder {
    private final DataSource dataSource;
    private final Policy policy;
    private String name = "default";
    private boolean exclusivePool;
    private Redactor redactor = Redactor.defaults();
    private @Nullable AuditListener audit;
    private @Nullable Pseudonyms pseudonyms;
    private @Nullable Consent consent;
    private @Nullable IndexCache indexCache;

    private Builder(DataSource dataSource, Policy policy) {
      this.dataSource = Objects.requireNonNull(dataSource, "dataSource");
      this.policy = Objects.requireNonNull(policy, "policy");
    }

    /** What audit records and consent requests call this database. Default: {@code default}. */
    public Builder name(String name) {
      this.name = Objects.requireNonNull(name, "name");
      return this;
    }

    /** For clear text cells, plans and errors. Default: {@link Redactor#defaults}. */
    public Builder redactor(Redactor redactor) {
      this.redactor = Objects.requireNonNull(redactor, "redactor");
      return this;
    }

    /** Gets one record per call, refusals included. Default: none. */
    public Builder audit(AuditListener listener) {
      this.audit = Objects.requireNonNull(listener, "listener");
      return this;
    }

    /**
     * The secret behind {@code mask_style: token}. Default: a random one, so that tokens agree only
     * within this object.
     *
     * @throws IllegalArgumentException if it has fewer than 16 bytes
     */
    public Builder tokenKey(byte[] key) {
      this.pseudonyms = new Pseudonyms(key);
      return this;
    }

    /** Asked under {@code send_rows: ask}. With none, that acts as {@code never}. */
    public Builder consent(Consent consent) {
      this.consent = Objects.requireNonNull(consent, "consent");
      return this;
    }

    /**
     * Says that nothing else borrows from the data source, so a connection may keep its settings
     * and, on PostgreSQL with no pooler in between, prepared statements. Default: it is shared.
     */
    public Builder exclusivePool(boolean exclusive) {
      this.exclusivePool = exclusive;
      return this;
    }

    /** Keeps the search index between runs. Default: it is built anew. */
    public Builder indexCache(IndexCache cache) {
      this.indexCache = Objects.requireNonNull(cache, "cache");
      return this;
    }

    /** Does no I/O. */
    public GuardedDatabase build() {
      Pseudonyms tokens =
          policy.maskStyle() == Policy.MaskStyle.TOKEN
              ? Objects.requireNonNullElseGet(pseudonyms, Pseudonyms::withRandomKey)
              : null;
      return new GuardedDatabase(
          new Settings(
              dataSource,
              exclusivePool,
              policy,
              name,
              redactor,
              audit,
              tokens,
              consent,
              indexCache),
          new SchemaKeeper(dataSource, policy),
          new WarmUp(),
          Call.of("library"));
    }
  }
}
