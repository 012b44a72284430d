package dev.sqlveil.guard.analysis;

import dev.sqlveil.guard.engine.Identifier;
import dev.sqlveil.guard.syntax.Span;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One column that a query yields, with a hold on the text that yields it. */
final class Output {

  /** The text behind an output. */
  interface Site {
    /** Rewrites it to yield a NULL of the same type. */
    void blind();

    /** Gives it an alias, if it has no name of its own and the alias is not empty. */
    void label(Supplier<String> alias);
  }

  /** How an output came by its name. */
  enum Naming {
    ALIAS,
    /** From {@code *}. */
    STAR,
    COLUMN,
    /** The guard's reading of what the engine calls an expression. */
    LABEL,
    GUESS
  }

  final Naming naming;
  final Span span;
  final Site site;
  Identifier name;

  /** The name of the column, if it is a bare one. */
  @Nullable Identifier column;

  /** In a set operation, the aliases that later arms give it. */
  List<Identifier> laterAliases = List.of();

  /** Whether its own query compares or tests it, so that it can no longer be blinded. */
  boolean pinned;

  private @Nullable Supplier<Value> pending;
  private @Nullable Value value;

  /** The value is worked out when first asked for, since an item may refer to a later alias. */
  Output(Identifier name, Naming naming, Span span, Site site, Supplier<Value> pending) {
    this.name = name;
    this.naming = naming;
    this.span = span;
    this.site = site;
    this.pending = pending;
  }

  /** Whether it is being worked out right now. */
  boolean inProgress() {
    return pending == null && value == null;
  }

  Value value() {
    Supplier<Value> work = pending;
    if (work != null) {
      pending = null;
      value = work.get();
    }
    return Objects.requireNonNull(value);
  }

  void set(Value replacement) {
    value = replacement;
  }
}
