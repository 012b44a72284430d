package dev.sqlveil.guard;

import dev.sqlveil.guard.access.TypeFamily;
import dev.sqlveil.guard.analysis.Analysis;
import dev.sqlveil.guard.syntax.Code;
import dev.sqlveil.guard.syntax.SentText;
import dev.sqlveil.guard.syntax.Statement;
import dev.sqlveil.schema.QualifiedName;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a checked query and a checked write have in common. Only the guard makes one. Immutable. */
public abstract sealed class CheckedStatement permits CheckedQuery, CheckedWrite {
  private final String source;
  private final int start;
  private final SentText sent;
  private final int parameterCount;
  final Analysis analysis;

  CheckedStatement(Statement statement, SentText sent, Analysis analysis) {
    this.source = statement.tokens().source();
    this.start = statement.tokens().get(0).start();
    this.sent = sent;
    this.parameterCount = statement.rewrite().parameterCount();
    this.analysis = analysis;
  }

  /**
   * The text for a JDBC {@code PreparedStatement}: no comments, tables qualified, masks blinded.
   */
  public String sql() {
    return sent.sql();
  }

  /** How many values the caller must give. */
  public int parameterCount() {
    return parameterCount;
  }

  /** For each {@code ?} in {@link #sql()}, the index of the caller's value, from 0. */
  public List<Integer> parameterOrder() {
    return sent.parameterOrder();
  }

  /** What is wrong with these values for the query's parameters; empty if nothing is. */
  public List<Violation> checkParameters(List<? extends @Nullable Object> values) {
    if (values.size() != parameterCount) {
      return List.of(
          new Lines(source)
              .violation(
                  Code.INVALID_PARAMETERS,
                  start,
                  "The query takes "
                      + parameterCount
                      + " parameters, but got "
                      + values.size()
                      + ".",
                  "Give one value for each parameter, in order."));
    }
    for (Analysis.ComparedParameter parameter : analysis.comparedParameters()) {
      Object value = values.get(parameter.index());
      boolean numeric = parameter.family() == TypeFamily.NUMBER;
      if (value != null
          && (value instanceof Boolean
              || value instanceof Number != numeric
              || (parameter.family() == TypeFamily.TEXT && !(value instanceof String)))) {
        return List.of(
            new Lines(source)
                .violation(
                    Code.MASKED_COLUMN_USE,
                    parameter.offset(),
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
    return new Lines(source).at(sent.sourceOffset(offset));
  }
}
