package dev.sqlveil.guard;

import dev.sqlveil.guard.analysis.WriteAnalysis;
import dev.sqlveil.guard.syntax.SentText;
import dev.sqlveil.guard.syntax.Write;
import dev.sqlveil.schema.QualifiedName;
import java.util.Collections;
import java.util.Set;

/** An INSERT, UPDATE or DELETE that passed the guard. It touches no denied or masked data. */
public final class CheckedWrite extends CheckedStatement {
  private final String verb;
  private final QualifiedName target;
  private final Set<QualifiedName> cascades;

  CheckedWrite(Write write, SentText sent, WriteAnalysis analysis) {
    super(write.statement(), sent, analysis.reads());
    this.verb = write.verb().name();
    this.target = analysis.target();
    this.cascades = Collections.unmodifiableSet(analysis.cascades());
  }

  /** {@code INSERT}, {@code UPDATE} or {@code DELETE}. */
  public String verb() {
    return verb;
  }

  /** The table that it changes. */
  public QualifiedName target() {
    return target;
  }

  /** The tables that foreign keys may carry the change to. Engines do not count those rows. */
  public Set<QualifiedName> cascades() {
    return cascades;
  }
}
