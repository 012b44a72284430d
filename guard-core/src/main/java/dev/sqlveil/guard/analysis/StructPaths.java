package dev.sqlveil.guard.analysis;

import dev.sqlveil.guard.engine.Identifier;
import dev.sqlveil.guard.syntax.Expr;
import dev.sqlveil.guard.syntax.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Binds names where {@code a.b.c} may be a column of a table or a field of a column. As in {@link
 * Names}, the result covers every option that the engine has.
 */
final class StructPaths {
  private static final int LONGEST_QUALIFIER = 3;

  private final Pass pass;
  private final Map<String, Integer> lambdaParameters = new HashMap<>(0);

  StructPaths(Pass pass) {
    this.pass = pass;
  }

  /** What the parameters hold comes from the call's other arguments, which are judged there. */
  Value lambda(Expr.Lambda lambda, Scope scope) {
    List<String> names =
        lambda.parameters().stream().map(name -> pass.identifier(name).key()).toList();
    names.forEach(name -> lambdaParameters.merge(name, 1, Integer::sum));
    Value body = pass.expressions.operands(lambda.body(), scope).value();
    names.forEach(name -> lambdaParameters.merge(name, -1, Integer::sum));
    return body;
  }

  /** The value of a name, or null if nothing has it. */
  @Nullable Value use(Expr.Name name, Scope scope) {
    List<Value> options = new ArrayList<>(1);
    boolean inside = false;
    boolean correlated = false;
    if (lambdaParameters.getOrDefault(pass.identifier(name.parts().get(0)).key(), 0) > 0) {
      options.add(Value.UNKNOWN);
    }
    for (Scope level = scope; level != null; level = level.outer()) {
      Lookup lookup = new Lookup(name, level);
      List<Value> found = Tables.concat(lookup.wholes, lookup.holders);
      if (correlated) {
        found.forEach(value -> pass.masking.correlate(value, name.span()));
      }
      correlated = true;
      options.addAll(found);
      inside |= !lookup.holders.isEmpty();
      if (lookup.settled && !level.porous()) {
        break;
      }
    }
    if (options.isEmpty()) {
      return null;
    }
    // Whether a map or a JSON value has a key is part of its content.
    return inside
        ? pass.masking.consume(Blend.of(options).value(), name.span(), scope)
        : Value.anyOf(options);
  }

  /** What a name may mean in one scope. */
  private final class Lookup {
    /** What the whole name may be. */
    final List<Value> wholes = new ArrayList<>(1);

    /** What it may be a field of. */
    final List<Value> holders = new ArrayList<>(0);

    final boolean settled;
    private final Expr.Name name;
    private final Scope level;

    Lookup(Expr.Name name, Scope level) {
      this.name = name;
      this.level = level;
      settled = findColumn();
      if (!settled) {
        findRow();
      }
      pass.names.noteUse(level.block(), Tables.concat(wholes, holders));
      if (level.aliases() != Scope.Aliases.UNSEEN) {
        findAlias(Objects.requireNonNull(level.block()));
      }
    }

    private List<Value> optionsFor(int part) {
      return part == name.parts().size() - 1 ? wholes : holders;
    }

    /** The longest qualifier that fits wins. */
    private boolean findColumn() {
      List<Token> parts = name.parts();
      for (int part = Math.min(parts.size() - 1, LONGEST_QUALIFIER); part >= 0; part--) {
        Identifier column = pass.identifier(parts.get(part));
        int certain =
            part == 0
                ? pass.names.match(level.tables().shape(), column, optionsFor(part), name.span())
                : pass.names.matchQualified(
                    name, parts.subList(0, part), column, level, optionsFor(part));
        if (certain > 1 && !level.porous() && level.aliases() != Scope.Aliases.ALONGSIDE) {
          throw pass.names.ambiguous(name, column, level);
        }
        if (certain > 0) {
          return true;
        }
      }
      return false;
    }

    private void findRow() {
      Identifier table = pass.identifier(name.last());
      pass.spend(level.tables().sources().size(), name.span());
      for (Source source : level.tables().sources()) {
        if (source.name() != null && source.name().maybe(table)) {
          wholes.add(pass.names.wholeRow(source, name.span()));
        }
      }
    }

    private void findAlias(Block block) {
      Identifier first = pass.identifier(name.parts().get(0));
      boolean bare = name.parts().size() == 1;
      if (!settled || (bare && level.aliases() == Scope.Aliases.ALONGSIDE)) {
        pass.names.matchAliases(block, first, optionsFor(0), name.span());
      }
      if (!bare && first.key().equals("alias")) {
        pass.names.matchAliases(
            block, pass.identifier(name.parts().get(1)), optionsFor(1), name.span());
      }
    }
  }
}
