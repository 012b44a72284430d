package dev.sqlveil.guard.analysis;

import dev.sqlveil.guard.access.Access;
import dev.sqlveil.guard.access.ColumnName;
import dev.sqlveil.guard.access.Mask;
import dev.sqlveil.guard.access.Mentions;
import dev.sqlveil.guard.syntax.Code;
import dev.sqlveil.guard.syntax.Refusal;
import dev.sqlveil.guard.syntax.Span;
import dev.sqlveil.guard.syntax.Token;
import dev.sqlveil.guard.syntax.Write;
import dev.sqlveil.schema.Column;
import dev.sqlveil.schema.ForeignKey;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The rules that a write must pass beyond those for a query. */
final class Writes {
  private final Pass pass;
  private final Access access;

  Writes(Pass pass, Relations relations) {
    this.pass = pass;
    this.access = relations.access;
  }

  WriteAnalysis analyze(Write write) {
    Span at = write.target().name().span();
    Shape columns = pass.sources.table(write.target(), Scope.EMPTY).shape();
    Relation target =
        Objects.requireNonNull(
            access.find(write.target().name().parts(), access.catalog().searchPath()));
    if (target.kind() != Relation.Kind.TABLE || target.system()) {
      throw refuse(
          at, pass.quoted(at) + " is not a plain table.", "Change the table that it is made from.");
    }
    if (!isFree(target.name())) {
      throw refuse(
          at,
          pass.quoted(at) + " has masked columns, so it cannot be changed.",
          "Ask the user to make this change.");
    }
    for (Token column : write.columns()) {
      if (columns.fields().stream()
          .noneMatch(field -> field.certain() && field.name().surely(pass.identifier(column)))) {
        throw new Refusal(
            Code.UNKNOWN_COLUMN,
            column.start(),
            "There is no column " + Refusal.quote(column.text()) + " here.",
            Pass.didYouMean(
                column.text(),
                target.columns().stream().map(Column::name).toList(),
                "Use describe_object to list a table's columns."));
      }
    }
    Set<QualifiedName> cascades = cascades(write, target);
    // Whether the engine accepts a key tells whether the other table holds it.
    boolean probes =
        family(target)
            .flatMap(member -> member.foreignKeys().stream())
            .filter(key -> !isOpen(key.target()))
            .anyMatch(
                key ->
                    assigns(write, target, key.columns())
                        || fillsIn(write, target, key.columns())
                        || movesRows(write, target));
    if (probes || !cascades.stream().allMatch(this::isFree)) {
      throw refuse(
          at,
          "Through a foreign key, this change would reach data that cannot be changed or read.",
          "Ask the user to make this change.");
    }

    Analysis reads = Analyzer.summary(pass, pass.run());
    Stream<ColumnName> refused =
        reads.maskedUses().stream().flatMap(use -> use.masks().stream()).map(Mask::column);
    Optional<ColumnName> masked =
        Stream.concat(refused, reads.maskedColumns().stream()).findFirst();
    if (masked.isPresent() || !reads.maskedUses().isEmpty()) {
      throw new Refusal(
          Code.MASKED_COLUMN_USE,
          reads.maskedUses().isEmpty()
              ? pass.tokens.offset(pass.statement)
              : reads.maskedUses().get(0).offset(),
          "A write cannot read "
              + masked
                  .map(column -> Refusal.quote(column.relation().name() + "." + column.name()))
                  .orElse("this value")
              + ", which is masked.",
          "Use columns that are not masked, such as the id.");
    }
    return new WriteAnalysis(reads, target.name(), cascades);
  }

  private Set<QualifiedName> cascades(Write write, Relation target) {
    Set<QualifiedName> reached = new LinkedHashSet<>();
    boolean deletes =
        write.verb() == Write.Verb.DELETE
            || pass.engine.replacesRows(target)
            || movesRows(write, target);
    if (write.verb() == Write.Verb.INSERT && !deletes) {
      return reached;
    }
    // A key may refer to the table, to its parent or to one of its partitions.
    Set<QualifiedName> family = access.sharingRows(target.name());
    Predicate<ForeignKey> hit =
        key ->
            reached.contains(key.target())
                || (family.contains(key.target())
                    && (deletes || assigns(write, target, key.targetColumns())));
    int before;
    do {
      before = reached.size();
      for (Relation other : access.catalog().relations()) {
        // Whether a key forbids the change tells whether a denied table holds the value.
        if (other.foreignKeys().stream()
            .anyMatch(key -> (key.cascades() || !access.isOpen(other)) && hit.test(key))) {
          reached.add(other.name());
        }
      }
    } while (reached.size() > before);
    return reached;
  }

  private Stream<Relation> family(Relation table) {
    return access.sharingRows(table.name()).stream()
        .flatMap(name -> Stream.ofNullable(access.find(name.schema(), name.name())));
  }

  /** A new partition key deletes the row from one partition, and inserts it into another. */
  private boolean movesRows(Write write, Relation target) {
    return write.verb() == Write.Verb.UPDATE
        && family(target)
            .flatMap(member -> Stream.ofNullable(member.partitionKey()))
            .map(key -> Mentions.in(key, pass.engine))
            .anyMatch(inKey -> write.columns().stream().map(Token::text).anyMatch(inKey));
  }

  /** A generated column may follow any other. */
  private boolean assigns(Write write, Relation target, List<String> columns) {
    if (write.columns().isEmpty()) {
      return write.verb() == Write.Verb.INSERT;
    }
    return Stream.concat(
            write.columns().stream().map(pass::identifier),
            target.columns().stream()
                .filter(column -> column.generatedBy() != null)
                .map(column -> pass.engine.identifier(column.name())))
        .anyMatch(name -> columns.stream().map(pass.engine::identifier).anyMatch(name::maybe));
  }

  /**
   * A column that an INSERT leaves out gets its default or the next number, and that is checked.
   */
  private boolean fillsIn(Write write, Relation target, List<String> columns) {
    return write.verb() == Write.Verb.INSERT
        && target.columns().stream()
            .filter(
                column ->
                    column.defaultValue() != null
                        || !column.nullable()
                        || target.primaryKey().contains(column.name()))
            .map(column -> pass.engine.identifier(column.name()))
            .anyMatch(name -> columns.stream().map(pass.engine::identifier).anyMatch(name::maybe));
  }

  private boolean isOpen(QualifiedName table) {
    Relation relation = access.find(table.schema(), table.name());
    return relation != null && access.isOpen(relation);
  }

  /** Whether a table, and every table whose rows it shows, holds nothing denied or masked. */
  private boolean isFree(QualifiedName table) {
    return isOpen(table)
        && access.sharingRows(table).stream()
            .allMatch(other -> access.maskedColumns(other).isEmpty());
  }

  private Refusal refuse(Span at, String reason, String hint) {
    return pass.refusal(Code.WRITE_NOT_ALLOWED, at, reason, hint);
  }
}
