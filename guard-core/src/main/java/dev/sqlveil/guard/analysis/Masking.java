package dev.sqlveil.guard.analysis;

import dev.sqlveil.guard.engine.Engine;
import dev.sqlveil.guard.syntax.Span;
import java.util.ArrayList;
import java.util.List;

/**
 * The one rule behind masks: the engine never computes on a masked value. An expression that only
 * feeds the output gets a NULL of the same type instead. One that decides rows is refused.
 */
final class Masking {
  static final String BLIND_BEFORE = "(CASE WHEN 1=0 THEN ";
  static final String BLIND_AFTER = " END)";
  private static final String USE_CLEAR_COLUMNS =
      "Use columns that are not masked here, such as the id. A masked column can be selected, counted, and tested with IS NULL.";
  private static final String USE_THE_COLUMN_ITSELF =
      "Use columns that are not masked here, such as the id. IS NULL works on the masked column itself, before any expression, grouping or recursion.";
  private static final int MOST_REPORTED = 1000;

  final List<MaskedUse> refused = new ArrayList<>();
  private final Pass pass;

  Masking(Pass pass) {
    this.pass = pass;
  }

  /** Takes a value that the engine is about to compute on, and returns what it then holds. */
  Value consume(Value value, Span span, Scope scope) {
    return consume(value, span, scope, false);
  }

  Value consume(Value value, Span span, Scope scope, boolean lookupWouldDo) {
    if (!value.masked()) {
      return value;
    }
    if (scope.clause() != null && !pass.inView()) {
      refuse(value, span, scope.clause(), lookupWouldDo);
      return Value.UNKNOWN;
    }
    if (!value.secret) {
      return value;
    }
    touch(value);
    if (pass.inView()) {
      pass.footprint.computesOnSecrets = true;
    } else {
      blind(span);
    }
    return value.blind();
  }

  /** As {@link #consume}, for a column of a subquery. */
  Value consume(Output output, Scope scope, boolean lookupWouldDo) {
    if (scope.clause() != null) {
      return consume(output.value(), output.span, scope, lookupWouldDo);
    }
    blind(output);
    return output.value();
  }

  void blind(Span span) {
    pass.rewrite.surround(span, BLIND_BEFORE, BLIND_AFTER);
  }

  /**
   * Blinds an output after its own query was analysed, unless that would change that query's rows.
   */
  void blind(Output output) {
    Value value = output.value();
    if (!value.secret) {
      return;
    }
    touch(value);
    if (pass.inView()) {
      pass.footprint.computesOnSecrets = true;
    } else if (output.pinned) {
      refuse(
          value,
          output.span,
          "the query that compares it",
          "Move the test or comparison to WHERE or into a subquery, and select the column outside it.",
          false);
    } else {
      output.site.blind();
    }
    output.set(value.blind());
  }

  /** Lets the engine compare a lookup column. Returns false for any other masked value. */
  boolean compare(Value value) {
    if (value.lookup) {
      touch(value);
      pass.footprint.computesOnSecrets = true;
    }
    return value.lookup || !value.masked();
  }

  /** Judges a value that a subquery takes from the query around it. */
  void correlate(Value value, Span span) {
    if (value.secret && pass.has(Engine.Trait.CORRELATION_GROUPS_ROWS) && !compare(value)) {
      refuse(
          value,
          span,
          "a subquery that takes it from outside",
          "Select or test the masked column in the outer query.",
          value.isBareSecret());
    }
  }

  /** Puts parentheses round an allowed use, so that no quirk of precedence can make it another. */
  void fence(Span span) {
    pass.rewrite.surround(span, "(", ")");
  }

  void touch(Value value) {
    value.masks.forEach(mask -> pass.maskedColumns.add(mask.column()));
  }

  void refuse(Value value, Span span, String user, boolean lookupWouldDo) {
    refuse(
        value,
        span,
        user,
        value.blinded ? USE_THE_COLUMN_ITSELF : USE_CLEAR_COLUMNS,
        lookupWouldDo);
  }

  void refuse(Value value, Span span, String user, String rewrite, boolean lookupWouldDo) {
    if (pass.inView()) {
      pass.footprint.computesOnSecrets = true;
    } else if (refused.size() < MOST_REPORTED) {
      refused.add(
          new MaskedUse(pass.tokens.offset(span), value.masks, user, rewrite, lookupWouldDo));
    }
  }
}
