package dev.sqlveil.guard.analysis;

import dev.sqlveil.guard.access.Access;
import dev.sqlveil.guard.access.Callables;
import dev.sqlveil.guard.access.ColumnName;
import dev.sqlveil.guard.access.Mask;
import dev.sqlveil.guard.access.UserTypes;
import dev.sqlveil.guard.engine.Engine;
import dev.sqlveil.guard.syntax.Statement;
import dev.sqlveil.guard.syntax.Write;
import dev.sqlveil.schema.Relation;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Analyses queries against one catalog and policy. Thread-safe. */
public final class Analyzer {
  final Engine engine;
  final Callables callables;
  final UserTypes types;

  /** Null without a catalog, when every table is taken to exist and to hold any column. */
  final @Nullable Relations relations;

  public Analyzer(Engine engine, @Nullable Access access, Callables callables, UserTypes types) {
    this.engine = engine;
    this.callables = callables;
    this.types = types;
    this.relations = access == null ? null : new Relations(this, access);
  }

  /** Binds a query's names and adds its edits. Throws a {@link Refusal} for all but masked uses. */
  public Analysis analyze(Statement statement) {
    Pass pass = new Pass(this, statement, null);
    return summary(pass, pass.run());
  }

  /** As {@link #analyze(Statement)}, with the rules for a write. */
  public WriteAnalysis analyze(Write write) {
    return new Writes(new Pass(this, write.statement(), null), Objects.requireNonNull(relations))
        .analyze(write);
  }

  static Analysis summary(Pass pass, Result result) {
    Set<ColumnName> maskedColumns = new LinkedHashSet<>(pass.maskedColumns);
    List<Analysis.ResultColumn> columns = new ArrayList<>();
    for (Output output : result.outputs()) {
      Value value = output.value();
      value.masks.forEach(mask -> maskedColumns.add(mask.column()));
      columns.add(
          new Analysis.ResultColumn(
              output.name.text(), value.secret, value.blinded, value.lookup, value.sources));
    }
    Footprint footprint = pass.footprint;
    return new Analysis(
        pass.masking.refused,
        result.rest() == null ? columns : null,
        footprint.relations,
        footprint.functions,
        maskedColumns,
        footprint.readsMasked,
        footprint.computesOnSecrets,
        pass.comparisons.parameters);
  }

  /** Why an open view cannot be queried. */
  public Optional<String> refusalOf(Relation view) {
    return relations != null && relations.read(view) instanceof Relations.Refused refused
        ? Optional.of(refused.detail())
        : Optional.empty();
  }

  /** The mask of a column of a table or of a view that can be queried. */
  public Optional<Mask> maskOf(Relation relation, String column) {
    if (relations == null || !(relations.read(relation) instanceof Relations.Traced traced)) {
      return Optional.empty();
    }
    return traced.shape().fields().stream()
        .filter(field -> field.name().text().equals(column) && field.value().masked())
        .findFirst()
        .map(
            field -> {
              Mask mask = field.value().masks.iterator().next();
              ColumnName name = new ColumnName(relation.name(), column);
              String reason =
                  mask.column().equals(name)
                      ? mask.reason()
                      : "it shows the masked column "
                          + mask.column().relation().name()
                          + "."
                          + mask.column().name();
              return new Mask(name, reason, mask.rules(), field.value().lookup);
            });
  }
}
