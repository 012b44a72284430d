package dev.sqlveil.guard.analysis;

import dev.sqlveil.guard.engine.Identifier;
import dev.sqlveil.guard.syntax.Code;
import dev.sqlveil.guard.syntax.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * A second line of defence for names in subqueries. Engines have quirks in what they call a derived
 * column and in what a subquery sees. Where such a quirk could lead a name to masked data at
 * another level, the engine is told which table is meant.
 */
final class Shadows {
  private final Pass pass;

  Shadows(Pass pass) {
    this.pass = pass;
  }

  /** Takes the value that a name was bound to, and returns what it may be for the engine. */
  Value secure(Expr.Name name, Value value, Scope scope) {
    if (pass.inView() || pass.analyzer.relations == null || !isNested(scope)) {
      return value;
    }
    Identifier wanted = pass.identifier(name.last());
    Source owner = null;
    boolean correlated = false;
    boolean inCte = false;
    List<Source> others = new ArrayList<>();
    List<Source> inner = List.of();
    boolean outside = false;
    for (Scope level = scope; level != null; level = level.outer()) {
      pass.spend(level.tables().shape().fields().size() / 4, name.span());
      int before = others.size();
      for (Source source : level.tables().sources()) {
        if (owner == null && isNamedBy(name, source) && holds(source, wanted, value)) {
          owner = source;
          correlated = outside;
          inner = List.copyOf(others.subList(0, before));
        } else {
          others.add(source);
        }
      }
      outside = true;
      inCte |= owner == null && level.escaped() != null;
    }
    if (owner == null) {
      return value;
    }
    Identifier table = owner.name();
    boolean bare = name.parts().size() == 1;
    Predicate<Source> sameName =
        other -> table != null && other.name() != null && other.name().maybe(table);
    List<Value> namesakes =
        maskedNamesakes(bare ? others : others.stream().filter(sameName).toList(), wanted);
    // SQLite binds a CTE's outer names where it is used, which Ctes checks for the name as written.
    if (bare && table != null && !inCte && others.stream().noneMatch(sameName)) {
      if (correlated || !namesakes.isEmpty()) {
        String qualified = pass.quote(table.text()) + "." + pass.quote(name.last().text());
        pass.rewrite.replace(name.span(), () -> qualified);
      }
      return value;
    }
    if (inner.stream()
        .anyMatch(
            source ->
                !source.stored() && source.shape().masked() && (bare || sameName.test(source)))) {
      throw pass.refusal(
          Code.AMBIGUOUS_COLUMN,
          name.span(),
          "Column " + pass.quoted(name.span()) + " reaches past a subquery with masked columns.",
          "Give each table its own alias, and qualify the column.");
    }
    return owner.stored() || namesakes.isEmpty()
        ? value
        : Value.anyOf(Tables.concat(List.of(value), namesakes));
  }

  private static boolean isNested(Scope scope) {
    for (Scope level = scope.outer(); level != null; level = level.outer()) {
      if (!level.tables().sources().isEmpty()) {
        return true;
      }
    }
    return false;
  }

  private boolean isNamedBy(Expr.Name name, Source source) {
    return name.parts().size() == 1
        || pass.names.isSurely(source, name.parts().subList(0, name.parts().size() - 1));
  }

  private static boolean holds(Source source, Identifier name, Value value) {
    return source.shape().fields().stream()
        .anyMatch(field -> field.value() == value && field.certain() && field.name().surely(name));
  }

  private static List<Value> maskedNamesakes(List<Source> sources, Identifier name) {
    return sources.stream()
        .flatMap(source -> source.shape().fields().stream())
        .filter(field -> field.value().masked() && field.name().maybe(name))
        .map(Field::value)
        .toList();
  }
}
