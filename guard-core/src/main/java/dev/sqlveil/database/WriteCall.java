package dev.sqlveil.database;

import dev.sqlveil.guard.CheckedWrite;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.guard.Verdict;
import dev.sqlveil.guard.Violation;
import dev.sqlveil.schema.Fingerprint;
import dev.sqlveil.schema.QualifiedName;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One write on its way: checked, confirmed, run, counted and audited, and only then committed.
 * Security-critical.
 */
final class WriteCall {
  private final WriteSettings settings;
  private final SchemaKeeper keeper;
  private final Call call;
  private final String sql;
  private final List<String> argumentNames;
  private @Nullable Session session;
  private @Nullable WriteTransaction transaction;

  /** A verdict is good only for the schema that it was reached on. */
  private record Checked(Schema schema, CheckedWrite write, List<@Nullable Object> parameters) {
    Set<QualifiedName> changes() {
      Set<QualifiedName> tables = new LinkedHashSet<>(List.of(write.target()));
      tables.addAll(write.cascades());
      return tables;
    }

    Set<QualifiedName> touches() {
      Set<QualifiedName> tables = changes();
      tables.addAll(write.relations());
      return tables;
    }
  }

  WriteCall(
      WriteSettings settings,
      SchemaKeeper keeper,
      Call call,
      String sql,
      List<String> argumentNames) {
    this.settings = settings;
    this.keeper = keeper;
    this.call = call;
    this.sql = sql;
    this.argumentNames = argumentNames;
  }

  WriteResult run(List<? extends @Nullable Object> parameters) {
    try {
      WriteResult result = audit().run(audit -> stage(audit, Parameters.normalize(parameters)));
      commit();
      return result;
    } finally {
      endSession();
    }
  }

  private AuditedCall audit() {
    return new AuditedCall(call, settings.audit(), settings.name(), "execute", argumentNames);
  }

  private WriteResult stage(AuditedCall audit, List<@Nullable Object> parameters) {
    Checked checked = check(newestSchema(), parameters, audit);
    if (!settings.unattended()) {
      confirm(checked);
      // The user may have taken minutes, and agreed to a change of those tables only.
      checked = sameChanges(checked, check(newestSchema(), parameters, audit));
    }
    Optional<WriteResult> result = attempt(checked);
    if (result.isEmpty()) {
      endSession();
      Schema reloaded = keeper.replacing(checked.schema(), call.cancellation);
      result = attempt(sameChanges(checked, check(reloaded, parameters, audit)));
    }
    return withinLimit(result.orElseThrow(WriteCall::schemaChanged));
  }

  /** Another table's new key to the target is not part of a fingerprint. */
  private Schema newestSchema() {
    return keeper.lookedAtSince(System.nanoTime(), call.cancellation);
  }

  private Checked check(Schema schema, List<@Nullable Object> parameters, AuditedCall audit) {
    Verdict verdict = schema.guard.checkWrite(sql);
    CheckedWrite write =
        verdict.write().orElseThrow(() -> SqlveilException.refusal(verdict.violations()));
    var checked = new Checked(schema, write, parameters);
    audit.touched(checked.touches(), List.of());
    List<Violation> violations = write.checkParameters(parameters);
    if (!violations.isEmpty()) {
      throw SqlveilException.refusal(violations);
    }
    return checked;
  }

  private static Checked sameChanges(Checked before, Checked now) {
    if (!before.changes().equals(now.changes())) {
      throw schemaChanged();
    }
    return now;
  }

  private void confirm(Checked checked) {
    Consent consent = call.consent != null ? call.consent : settings.consent();
    if (consent == null) {
      throw new SqlveilException(
          "confirmation_unavailable",
          "The user must confirm each change, and this client cannot ask the user.",
          "Nothing was changed. Give the user the SQL to run.");
    }
    List<String> changes = checked.changes().stream().map(QualifiedName::toString).toList();
    if (!consent.allows(
        new Consent.Request(settings.name(), sql, checked.parameters(), List.of(), changes))) {
      throw new SqlveilException(
          "not_confirmed",
          "The user did not confirm the change.",
          "Nothing was changed. Do not try again unless the user asks.");
    }
  }

  /** Leaves the transaction open. Empty if the schema had moved. */
  private Optional<WriteResult> attempt(Checked checked) {
    Schema schema = checked.schema();
    Fingerprint fingerprint =
        schema.watched.fingerprint(checked.touches(), checked.write().functions());
    var deadline = new Deadline(settings.policy().timeout(), call.cancellation);
    Session borrowed = Session.borrow(settings.dataSource(), deadline);
    session = borrowed;
    try {
      WriteTransaction begun = borrowed.beginWrite(schema);
      transaction = begun;
      WriteResult result = begun.run(checked.write(), checked.parameters());
      boolean held = fingerprint.holds(borrowed.connection);
      deadline.check();
      return held ? Optional.of(result) : Optional.empty();
    } catch (SQLException e) {
      boolean mayQuote = mayShowData() && !checked.write().withholdsErrors();
      SqlveilException failure =
          EngineErrors.whileWriting(borrowed, e, mayQuote, schema, settings.redactor());
      endSession();
      // Under another schema the error could quote a column that is now masked.
      if (!newestSchema().equals(schema)) {
        return Optional.empty();
      }
      throw failure;
    }
  }

  private WriteResult withinLimit(WriteResult result) {
    long rows = result.affectedRows() + result.cascadedRows();
    if (rows > settings.maxAffectedRows()) {
      throw new SqlveilException(
          "too_many_rows",
          "The statement changed "
              + (mayShowData() ? rows + " rows, " : "")
              + "more than max_affected_rows ("
              + settings.maxAffectedRows()
              + "), and was rolled back.",
          "Nothing was changed. Narrow the statement, or ask the user to make this change.");
    }
    return mayShowData() ? result : WriteResult.WITHHELD;
  }

  /** A count or an error's text answers a question about the data, as a query would. */
  private boolean mayShowData() {
    Policy.SendRows rule = settings.policy().sendRows();
    return rule == Policy.SendRows.ALWAYS
        || (rule == Policy.SendRows.ASK && !settings.unattended());
  }

  /** No change goes unrecorded, so the record comes first; a second one corrects it if need be. */
  private void commit() {
    try {
      Objects.requireNonNull(transaction).commit();
    } catch (SQLException e) {
      audit()
          .run(
              audit -> {
                throw new SqlveilException(
                    "commit_failed",
                    "The database did not confirm the commit, so the change may not have been made.",
                    "Check with run_select before trying again.");
              });
    }
  }

  private void endSession() {
    if (session != null) {
      session.close();
      session = null;
    }
  }

  private static SqlveilException schemaChanged() {
    return new SqlveilException(
        "schema_changed",
        "The schema changed while the statement was under way.",
        "Nothing was changed. Try again.");
  }
}
