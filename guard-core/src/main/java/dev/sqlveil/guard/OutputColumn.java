package dev.sqlveil.guard;

import java.util.Set;

/**
 * One column of a checked query's result.
 *
 * @param name the guard's reading of the name; the engine's own label is the one to show
 * @param sources the table columns that feed it, followed through views
 */
public record OutputColumn(String name, Exposure exposure, Set<SourceColumn> sources) {

  /** What may be shown of a column's cells. */
  public enum Exposure {
    /** Shown as they are. */
    CLEAR,
    /** The engine returns the real value. Only whether it is NULL may be shown. */
    MASKED,
    /** As {@link #MASKED}, but a bare {@code lookup} column, so a keyed token may stand for it. */
    LOOKUP,
    /** Computed from blinded values, so meaningless: every cell is masked, NULL too. */
    BLINDED
  }

  public OutputColumn {
    sources = Set.copyOf(sources);
  }

  /** Whether the cells are withheld. */
  public boolean masked() {
    return exposure != Exposure.CLEAR;
  }
}
