package dev.sqlveil.guard.syntax;

import java.util.List;

/**
 * An INSERT, UPDATE or DELETE.
 *
 * @param columns those assigned; empty for an INSERT that fills all, and for a DELETE
 * @param statement holds, as a query, everything that the write reads
 */
public record Write(Verb verb, From.Table target, List<Token> columns, Statement statement) {

  /** What it does. */
  public enum Verb {
    INSERT,
    UPDATE,
    DELETE
  }
}
