package dev.sqlveil.database;

import dev.sqlveil.database.Query.Trait;
import dev.sqlveil.guard.CheckedQuery;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.guard.Verdict;
import dev.sqlveil.guard.Violation;
import dev.sqlveil.schema.Fingerprint;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One query on its way: checked, consented to, run, and released only if the schema held. */
final class QueryCall {
  /** Refusals that the text alone earns, which no newer schema would lift. */
  private static final Set<String> REFUSALS_OF_TEXT =
      Set.of(
          "empty_statement",
          "multiple_statements",
          "not_a_query",
          "not_read_only",
          "syntax_error",
          "invalid_parameters");

  enum Purpose {
    ROWS,
    PLAN
  }

  private final Settings settings;
  private final SchemaKeeper keeper;
  private final Call call;
  private final AuditedCall audit;
  private final Purpose purpose;
  private final String sql;
  private final List<@Nullable Object> parameters;
  private final int rowLimit;

  /** A verdict is good only for the schema that it was reached on. */
  private record Checked(Schema schema, CheckedQuery query) {}

  QueryCall(
      Settings settings,
      SchemaKeeper keeper,
      Call call,
      AuditedCall audit,
      Purpose purpose,
      String sql,
      List<? extends @Nullable Object> parameters,
      int rowLimit) {
    this.settings = settings;
    this.keeper = keeper;
    this.call = call;
    this.audit = audit;
    this.purpose = purpose;
    this.sql = sql;
    this.parameters = Parameters.normalize(parameters);
    this.rowLimit = rowLimit;
  }

  QueryResult run() {
    Checked checked = checkOnCurrentSchema();
    Optional<String> withheld = reasonToWithhold(checked);
    if (withheld.isPresent()) {
      ResultWriter columnsOnly = settings.writer(expectedColumns(checked), 0);
      columnsOnly.flagIncomplete(withheld.get());
      return columnsOnly.finish();
    }
    Optional<QueryResult> result = attempt(checked);
    if (result.isEmpty()) {
      result = attempt(check(keeper.replacing(checked.schema(), call.cancellation)));
    }
    return result.orElseThrow(
        () ->
            new SqlveilException(
                "schema_changed",
                "The schema kept changing while the query ran, so its answer is withheld.",
                "Try again."));
  }

  /** A table made a moment ago is unknown to the guard, and must not be refused for it. */
  private Checked checkOnCurrentSchema() {
    long start = System.nanoTime();
    Schema known = keeper.current(call.cancellation);
    try {
      return check(known);
    } catch (SqlveilException refusal) {
      if (REFUSALS_OF_TEXT.contains(refusal.code())) {
        throw refusal;
      }
      Schema newest = keeper.lookedAtSince(start, call.cancellation);
      if (newest.equals(known)) {
        throw refusal;
      }
      return check(newest);
    }
  }

  private Checked check(Schema schema) {
    Verdict verdict = schema.guard.check(sql);
    CheckedQuery query =
        verdict.query().orElseThrow(() -> SqlveilException.refusal(verdict.violations()));
    audit.touched(query.relations(), query.maskedColumns());
    List<Violation> violations = query.checkParameters(parameters);
    if (!violations.isEmpty()) {
      throw SqlveilException.refusal(violations);
    }
    return new Checked(schema, query);
  }

  private Optional<String> reasonToWithhold(Checked checked) {
    Policy.SendRows rule = settings.policy().sendRows();
    if (rule == Policy.SendRows.ALWAYS) {
      return Optional.empty();
    }
    String notRun = "The query is allowed but was not run: ";
    if (rule == Policy.SendRows.NEVER) {
      return Optional.of(notRun + "the policy has send_rows: never. Give the user the SQL to run.");
    }
    Consent consent = call.consent != null ? call.consent : settings.consent();
    if (consent == null) {
      return Optional.of(
          notRun + "the policy has send_rows: ask, and this client cannot ask the user.");
    }
    String shown = purpose == Purpose.PLAN ? "EXPLAIN " + sql : sql;
    var request =
        new Consent.Request(
            settings.name(), shown, parameters, expectedColumns(checked), List.of());
    return consent.allows(request)
        ? Optional.empty()
        : Optional.of(notRun + "the user did not agree to send its result.");
  }

  private List<QueryResult.Column> expectedColumns(Checked checked) {
    if (purpose == Purpose.PLAN) {
      return Plan.ONE_COLUMN;
    }
    return checked.query().columns().orElse(List.of()).stream()
        .map(column -> new QueryResult.Column(column.name(), "", column.masked()))
        .toList();
  }

  /** Empty if the schema had moved. Then neither rows nor an error may be shown. */
  private Optional<QueryResult> attempt(Checked checked) {
    return attempt(checked, new Deadline(settings.policy().timeout(), call.cancellation), false);
  }

  private Optional<QueryResult> attempt(Checked checked, Deadline deadline, boolean rowByRow) {
    Fingerprint fingerprint =
        checked
            .schema()
            .watched
            .fingerprint(checked.query().relations(), checked.query().functions());
    SqlveilException failure;
    boolean smallerBatchMayPass;
    try (Session session = Session.borrow(settings.dataSource(), deadline)) {
      try {
        return execute(session, checked, fingerprint, rowByRow);
      } catch (SqlveilException e) {
        failure = e;
      }
      if (mayReflectData(failure) && session.keepsLocksAfterError()) {
        return failIfHeld(failure, session, fingerprint);
      }
      smallerBatchMayPass = session.buffersRows() && !rowByRow;
    }
    if (mayReflectData(failure)) {
      // Not on the first connection: a pool may have closed it at the sight of the error.
      try (Session session = Session.borrow(settings.dataSource(), deadline)) {
        try {
          session.beginInspection(checked.schema().catalog());
        } catch (SQLException e) {
          throw EngineErrors.whileInspecting(session, e);
        }
        return failIfHeld(failure, session, fingerprint);
      }
    }
    if (failure.code().equals("result_too_large") && smallerBatchMayPass) {
      return attempt(checked, deadline, true);
    }
    throw failure;
  }

  private static boolean mayReflectData(SqlveilException failure) {
    return failure.code().equals(EngineErrors.DATABASE_ERROR) || failure.refused();
  }

  private static Optional<QueryResult> failIfHeld(
      SqlveilException failure, Session session, Fingerprint fingerprint) {
    try {
      if (fingerprint.holds(session.connection)) {
        throw failure;
      }
      return Optional.empty();
    } catch (SQLException e) {
      throw EngineErrors.whileInspecting(session, e);
    }
  }

  private Optional<QueryResult> execute(
      Session session, Checked checked, Fingerprint fingerprint, boolean rowByRow) {
    CheckedQuery query = checked.query();
    List<@Nullable Object> bound = new ArrayList<>();
    query.parameterOrder().forEach(index -> bound.add(parameters.get(index)));
    boolean shapeOnly = query.readsMaskedRelation();
    Set<Trait> traits = traits(session, checked, rowByRow);
    boolean limited = traits.contains(Trait.LIMITED_IN_TEXT);
    String prefix =
        purpose == Purpose.PLAN
            ? session.explainPrefix(shapeOnly)
            : limited ? "SELECT * FROM (" : "";
    String sent = prefix + query.sql() + (limited ? limit(rowLimit + 1) : "");
    Session.RowsReader reader =
        purpose == Purpose.PLAN
            ? rows -> readPlan(session, rows, shapeOnly)
            : new MaskingReader(session, checked.schema(), query.columns(), settings, rowLimit);
    session.ownsConnection = settings.exclusivePool();
    try {
      return session.run(
          new Query(sent, bound, rowLimit + 1, traits, checked.schema(), fingerprint), reader);
    } catch (SQLException e) {
      throw EngineErrors.whileQuerying(
          session, e, query, prefix.length(), checked.schema(), settings.redactor());
    } catch (OutOfMemoryError e) {
      // A driver with no cap asked for one huge buffer, and has lost its place in the protocol.
      session.abort();
      throw EngineErrors.tooLarge();
    }
  }

  /** For a constant, the planner bets on finding rows early, and can take quadratic time. */
  private static String limit(int rows) {
    return ") AS sqlveil LIMIT (SELECT " + rows + ")";
  }

  private Set<Trait> traits(Session session, Checked checked, boolean rowByRow) {
    Set<Trait> traits = EnumSet.noneOf(Trait.class);
    if (purpose == Purpose.PLAN) {
      traits.add(Trait.PLAN);
    } else if (session.limitsInText(checked.schema(), checked.query())) {
      traits.add(Trait.LIMITED_IN_TEXT);
    }
    if (rowByRow) {
      traits.add(Trait.ROW_BY_ROW);
    }
    if (checked.query().readsMaskedRelation()) {
      traits.add(Trait.READS_MASKS);
    }
    if (checked.schema().mayRunUsersCode(checked.query())) {
      traits.add(Trait.MAY_RUN_USERS_CODE);
    }
    return traits;
  }

  private ResultWriter readPlan(Session session, ResultSet rows, boolean shapeOnly)
      throws SQLException {
    Plan plan = session.readPlan(rows, shapeOnly);
    ResultWriter writer = settings.writer(plan.columns(), rowLimit);
    for (List<Cell> step : plan.rows()) {
      if (!writer.acceptsRow()
          || !writer.add(
              step.stream().map(writer::prepare).toArray(ResultWriter.Prepared[]::new))) {
        break;
      }
    }
    return writer;
  }
}
