package dev.sqlveil.guard.analysis;

import dev.sqlveil.guard.engine.Engine;
import dev.sqlveil.guard.engine.Identifier;
import dev.sqlveil.guard.syntax.Code;
import dev.sqlveil.guard.syntax.Expr;
import dev.sqlveil.guard.syntax.Query;
import dev.sqlveil.guard.syntax.Refusal;
import dev.sqlveil.guard.syntax.Token;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One {@code *}, {@code t.*} or {@code (x).*} in a select list. */
final class Stars {
  private final Pass pass;
  private final Block block;
  private final Query.Item item;
  private final Expr star;
  private final Set<Integer> blinded = new HashSet<>(0);
  private List<Field> fields = List.of();
  private boolean spelt;

  Stars(Pass pass, Block block, Query.Item item) {
    this.pass = pass;
    this.block = block;
    this.item = item;
    this.star = item.expr().bare();
  }

  static boolean isStar(Expr expr) {
    return expr.bare() instanceof Expr.Star
        || (expr.bare() instanceof Expr.FieldOf selection && selection.field() == null);
  }

  /** Adds its outputs to the block, and returns what any further columns hold. */
  @Nullable Value expand() {
    Shape shape = shape();
    fields = withoutExcluded(shape.visible());
    pass.spend(10L * fields.size(), star.span());
    pass.names.noteUse(block, fields.stream().map(Field::value).toList());
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      block.outputs.add(
          new Output(
              field.name(),
              field.certain() ? Output.Naming.STAR : Output.Naming.GUESS,
              star.span(),
              site(i),
              field::value));
    }
    // Engines order merged columns in their own ways. By name, a mask cannot land on the wrong one.
    boolean reordered =
        star instanceof Expr.Star all
            && ((all.qualifier().isEmpty() && block.scope.tables().merged())
                || !all.excluded().isEmpty());
    if (reordered && shape.masked()) {
      if (block.scope.tables().merging() == Tables.Merging.UNKNOWN_ORDER
          || (shape.rest() != null && !pass.inView())) {
        throw cannotSpell();
      }
      if (!pass.inView()) {
        spellOut();
      }
    }
    return shape.rest();
  }

  private List<Field> withoutExcluded(List<Field> all) {
    if (!(star instanceof Expr.Star written) || written.excluded().isEmpty()) {
      return all;
    }
    List<Field> kept = new ArrayList<>(all);
    for (Expr.Name name : written.excluded()) {
      pass.spend(all.size(), name.span());
      Identifier column = pass.identifier(name.last());
      List<Token> table = name.parts().subList(0, name.parts().size() - 1);
      if (!table.isEmpty() && block.scope.tables().merged()) {
        throw pass.refusal(
            Code.UNSUPPORTED_SYNTAX,
            name.span(),
            "A qualified name cannot be excluded beside USING or NATURAL.",
            "Write the join with ON.");
      }
      Shape owner =
          table.isEmpty()
              ? shape()
              : ownSource(table).map(Source::shape).orElse(Tables.NONE.shape());
      List<Field> named =
          owner.visible().stream().filter(field -> field.name().surely(column)).toList();
      if (!kept.removeAll(named) && owner.rest() == null) {
        throw pass.refusal(
            Code.UNKNOWN_COLUMN,
            name.span(),
            "There is no column " + pass.quoted(name.span()) + " to exclude.",
            Pass.didYouMean(
                column.text(),
                all.stream().map(field -> field.name().text()).toList(),
                "Remove it from the list."));
      }
    }
    return kept;
  }

  /** The table in this query's own FROM that has a name. */
  private Optional<Source> ownSource(List<Token> name) {
    return block.scope.tables().sources().stream()
            .anyMatch(source -> pass.names.isSurely(source, name))
        ? Optional.of(pass.names.source(new Expr.Star(star.span(), name, List.of()), block.scope))
        : Optional.empty();
  }

  private Shape shape() {
    if (star instanceof Expr.Star all) {
      if (all.qualifier().isEmpty()) {
        return block.scope.tables().shape();
      }
      return pass.has(Engine.Trait.STRUCT_FIELDS) && ownSource(all.qualifier()).isEmpty()
          ? unnamedFields(
              pass.names.column(new Expr.Name(all.span(), all.qualifier()), block.scope))
          : pass.names.source(all, block.scope).shape();
    }
    Value record = pass.expressions.value(((Expr.FieldOf) star).operand(), block.scope);
    if (record.fields != null) {
      return new Shape(
          record.fields.stream()
              .map(field -> field.with(Expressions.fieldOf(record, field.value())))
              .toList(),
          null);
    }
    return unnamedFields(record);
  }

  private Shape unnamedFields(Value record) {
    if (record.masked() && !pass.inView()) {
      throw cannotSpell();
    }
    return new Shape(List.of(), new Blend().add(record).varying().maybeRecord().value());
  }

  private Output.Site site(int index) {
    return new Output.Site() {
      @Override
      public void blind() {
        blinded.add(index);
        spellOut();
      }

      @Override
      public void label(Supplier<String> alias) {}
    };
  }

  private void spellOut() {
    if (spelt) {
      return;
    }
    spelt = true;
    if (star.span().from() == star.span().to() || item.alias() != null) {
      throw cannotSpell();
    }
    List<String> references = references();
    pass.rewrite.replace(
        item.expr().span(),
        () -> {
          StringJoiner list =
              block.select.shorthand()
                  ? new StringJoiner(", ", "SELECT ", " FROM")
                  : new StringJoiner(", ");
          for (int i = 0; i < fields.size(); i++) {
            String reference =
                blinded.contains(i)
                    ? Masking.BLIND_BEFORE + references.get(i) + Masking.BLIND_AFTER
                    : references.get(i);
            list.add(reference + " AS " + pass.quote(fields.get(i).name().text()));
          }
          return list.toString();
        });
  }

  /** For each column, text that can mean nothing else. */
  private List<String> references() {
    Tables tables = block.scope.tables();
    pass.spend((long) fields.size() * tables.shape().fields().size(), star.span());
    List<String> references = new ArrayList<>();
    for (Field field : fields) {
      String name = pass.quote(field.name().text());
      if (field.name().text().isEmpty() || !field.certain()) {
        throw cannotSpell();
      } else if (star instanceof Expr.FieldOf selection) {
        if (!(selection.operand().bare() instanceof Expr.Name row) || !isUnique(field, fields)) {
          throw cannotSpell();
        }
        references.add("(" + pass.quote(row.parts()) + ")." + name);
      } else if (star instanceof Expr.Star all && !all.qualifier().isEmpty()) {
        if (!isUnique(field, fields)) {
          throw cannotSpell();
        }
        references.add(pass.quote(all.qualifier()) + "." + name);
      } else {
        references.add(
            isUnique(field, tables.shape().fields())
                ? name
                : qualified(field, tables.sources()) + "." + name);
      }
    }
    return references;
  }

  private String qualified(Field field, List<Source> sources) {
    for (Source source : sources) {
      Identifier name = source.name();
      if (name != null
          && source.shape().fields().contains(field)
          && isUnique(field, source.shape().fields())
          && sources.stream()
                  .filter(other -> other.name() != null && other.name().maybe(name))
                  .count()
              == 1) {
        return pass.quote(name.text());
      }
    }
    throw cannotSpell();
  }

  private static boolean isUnique(Field field, List<Field> among) {
    return among.stream().filter(other -> other.name().maybe(field.name())).count() == 1;
  }

  private Refusal cannotSpell() {
    return pass.refusal(
        Code.UNSUPPORTED_SYNTAX,
        star.span(),
        "This `*` covers masked columns, and not all of its columns can be named.",
        "List the columns in place of `*`.");
  }
}
