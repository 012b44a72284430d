package dev.sqlveil.guard;

import dev.sqlveil.guard.access.ColumnName;
import dev.sqlveil.guard.analysis.Analysis;
import dev.sqlveil.guard.syntax.SentText;
import dev.sqlveil.guard.syntax.Statement;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A query that passed the guard. Only the guard makes one. Immutable.
 *
 * <p>The promises hold for {@link #sql()}, not for the caller's text, and only if the masked {@link
 * #columns()} are withheld. {@code GuardedDatabase} does both.
 */
public final class CheckedQuery extends CheckedStatement {
  private final @Nullable List<OutputColumn> columns;

  CheckedQuery(Statement statement, SentText sent, Analysis analysis) {
    super(statement, sent, analysis);
    this.columns = analysis.columns() == null ? null : outputs(analysis.columns());
  }

  CheckedQuery(CheckedQuery like, String sql, Supplier<Origin> origin) {
    super(like, sql, origin);
    this.columns = like.columns;
  }

  private static List<OutputColumn> outputs(List<Analysis.ResultColumn> columns) {
    var outputs = new OutputColumn[columns.size()];
    for (int i = 0; i < outputs.length; i++) {
      outputs[i] = output(columns.get(i));
    }
    return List.of(outputs);
  }

  private static OutputColumn output(Analysis.ResultColumn column) {
    OutputColumn.Exposure exposure =
        column.blinded()
            ? OutputColumn.Exposure.BLINDED
            : column.lookup()
                ? OutputColumn.Exposure.LOOKUP
                : column.secret() ? OutputColumn.Exposure.MASKED : OutputColumn.Exposure.CLEAR;
    return new OutputColumn(column.name(), exposure, sources(column.sources()));
  }

  private static Set<SourceColumn> sources(Set<ColumnName> names) {
    SourceColumn[] columns = new SourceColumn[names.size()];
    int count = 0;
    for (ColumnName name : names) {
      columns[count++] = new SourceColumn(name.relation(), name.name());
    }
    return Set.of(columns);
  }

  /** The result's columns. Empty when their number is not known; none is masked then. */
  public Optional<List<OutputColumn>> columns() {
    return Optional.ofNullable(columns);
  }

  /** The masked columns that the query selects, tests or compares. */
  public Set<SourceColumn> maskedColumns() {
    return sources(analysis.maskedColumns());
  }

  /** Whether anything read has a masked column. A plan's costs and conditions then depend on it. */
  public boolean readsMaskedRelation() {
    return analysis.readsMaskedRelation();
  }
}
