package dev.sqlveil.guard;

import dev.sqlveil.guard.access.TypeFamily;
import dev.sqlveil.guard.analysis.Analysis;
import dev.sqlveil.guard.syntax.Code;
import dev.sqlveil.guard.syntax.SentText;
import dev.sqlveil.guard.syntax.Statement;
import dev.sqlveil.guard.syntax.Tokens;
import dev.sqlveil.schema.QualifiedName;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a checked query and a checked write have in common. Only the guard makes one. Immutable. */
public abstract sealed class CheckedStatement permits CheckedQuery, CheckedWrite {
  /** What leads back to places in the caller's text. Only errors need it. */
  record Origin(Tokens tokens, SentText sent, Analysis analysis) {
    Violation violation(Code code, int offset, String message, String hint) {
      return new Lines(tokens.source()).violation(code, offset, message, hint);
    }
  }

  private final String sql;
  private final List<Integer> parameterOrder;
  private final int parameterCount;
  final Analysis analysis;
  final Supplier<Origin> origin;

  CheckedStatement(Statement statement, SentText sent, Analysis analysis) {
    Origin known = new Origin(statement.tokens(), sent, analysis);
    this.sql = sent.sql();
    this.parameterOrder = sent.parameterOrder();
    this.parameterCount = statement.rewrite().parameterCount();
    this.analysis = analysis;
    this.origin = () -> known;
  }

  /** The same statement with other constants. */
  CheckedStatement(CheckedStatement like, String sql, Supplier<Origin> origin) {
    this.sql = sql;
    this.parameterOrder = like.parameterOrder;
    this.parameterCount = like.parameterCount;
    this.analysis = like.analysis;
    this.origin = origin;
  }

  /**
   * The text for a JDBC {@code PreparedStatement}: no comments, tables qualified, masks blinded.
   */
  public String sql() {
    return sql;
  }

  /** How many values the caller must give. */
  public int parameterCount() {
    return parameterCount;
  }

  /** For each {@code ?} in {@link #sql()}, the index of the caller's value, from 0. */
  public List<Integer> parameterOrder() {
    return parameterOrder;
  }

  /** What is wrong with these values for the query's parameters; empty if nothing is. */
  public List<Violation> checkParameters(List<? extends @Nullable Object> values) {
    if (values.size() != parameterCount) {
      Origin text = origin.get();
      return List.of(
          text.violation(
              Code.INVALID_PARAMETERS,
              text.tokens().get(0).start(),
              "The query takes " + parameterCount + " parameters, but got " + values.size() + ".",
              "Give one value for each parameter, in order."));
    }
    for (int i = 0; i < analysis.comparedParameters().size(); i++) {
      Analysis.ComparedParameter parameter = analysis.comparedParameters().get(i);
      Object value = values.get(parameter.index());
      boolean numeric = parameter.family() == TypeFamily.NUMBER;
      if (value != null
          && (value instanceof Boolean
              || value instanceof Number != numeric
              || (parameter.family() == TypeFamily.TEXT && !(value instanceof String)))) {
        Origin text = origin.get();
        return List.of(
            text.violation(
                Code.MASKED_COLUMN_USE,
                text.analysis().comparedParameters().get(i).offset(),
                "This parameter is compared with a masked column of another type.",
                numeric ? "Pass a number." : "Pass a string."));
      }
    }
    return List.of();
  }

  /** The tables and views read, through views too. */
  public Set<QualifiedName> relations() {
    return Collections.unmodifiableSet(analysis.relations());
  }

  /** The bare names of the functions called, in views too. */
  public Set<String> functions() {
    return Collections.unmodifiableSet(analysis.functions());
  }

  /** Whether an engine error could quote a masked value, so that only its code may be shown. */
  public boolean withholdsErrors() {
    return analysis.sensitiveErrors();
  }

  /**
   * Where in the caller's text a place in the engine's text came from, given in code points from 0.
   */
  public Position locate(int offset) {
    Origin text = origin.get();
    return new Lines(text.tokens().source()).at(text.sent().sourceOffset(offset));
  }
}
