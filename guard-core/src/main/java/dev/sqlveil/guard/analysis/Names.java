package dev.sqlveil.guard.analysis;

import dev.sqlveil.guard.engine.Engine;
import dev.sqlveil.guard.engine.Identifier;
import dev.sqlveil.guard.syntax.Code;
import dev.sqlveil.guard.syntax.Expr;
import dev.sqlveil.guard.syntax.Phrase;
import dev.sqlveil.guard.syntax.Refusal;
import dev.sqlveil.guard.syntax.Span;
import dev.sqlveil.guard.syntax.Token;
import dev.sqlveil.schema.NearMatches;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Binds the names in expressions. Where the engine has a choice, the result covers every option.
 */
final class Names {
  private static final Set<String> BEFORE_VALUES =
      Set.copyOf(Phrase.words("= == <> != < > <= >= || LIKE GLOB BETWEEN THEN ELSE"));

  /** The blocks whose columns have been used, in order. */
  final List<Block> usedBlocks = new ArrayList<>();

  private final Pass pass;

  Names(Pass pass) {
    this.pass = pass;
  }

  Value column(Expr.Name name, Scope scope) {
    Value value =
        pass.has(Engine.Trait.STRUCT_FIELDS) ? pass.paths.use(name, scope) : find(name, scope);
    if (value != null) {
      pass.spend(value.sources.size(), name.span());
      return pass.shadows.secure(name, value, scope);
    }
    if (name.parts().size() == 1 && pass.engine.valueWords().contains(name.last().key())) {
      return Value.CONSTANT;
    }
    if (isMeantAsString(name, scope)) {
      pass.rewrite.replace(name.span(), () -> "'" + name.last().text().replace("'", "''") + "'");
      return Value.CONSTANT;
    }
    throw unknown(name, scope);
  }

  /** SQLite's {@code status = "paid"}. Where it looks like a mistyped column, it is refused. */
  private boolean isMeantAsString(Expr.Name name, Scope scope) {
    if (!pass.has(Engine.Trait.NAMES_FALL_BACK_TO_STRINGS)
        || name.parts().size() > 1
        || !pass.tokens.text(name.span()).startsWith("\"")) {
      return false;
    }
    String text = name.last().text();
    return pass.inView()
        || text.contains("%")
        || text.isBlank()
        || (isWhereValuesStand(name.span().from())
            && NearMatches.of(text, columnNames(visibleSources(scope)), 1).isEmpty());
  }

  private boolean isWhereValuesStand(int index) {
    int first = index;
    while (first > 2 && pass.tokens.get(first - 1).is(",")) {
      pass.spend(1, pass.statement);
      first -= 2;
    }
    return (index > 0 && BEFORE_VALUES.contains(pass.tokens.get(index - 1).key()))
        || (first > 1 && pass.tokens.get(first - 1).is("(") && pass.tokens.get(first - 2).is("IN"));
  }

  private static Set<String> columnNames(List<Source> sources) {
    Set<String> columns = new LinkedHashSet<>();
    sources.forEach(
        source -> source.shape().visible().forEach(field -> columns.add(field.name().text())));
    return columns;
  }

  /** The value of a name, or null if nothing has it. */
  @Nullable Value find(Expr.Name name, Scope scope) {
    Identifier wanted = pass.identifier(name.last());
    List<Token> qualifier = name.parts().subList(0, name.parts().size() - 1);
    List<Value> options = new ArrayList<>(1);
    boolean fromHaving = false;
    for (Scope level = scope; level != null; level = level.outer()) {
      int before = options.size();
      int certain =
          qualifier.isEmpty()
              ? match(level.tables().shape(), wanted, options, name.span())
              : matchQualified(name, qualifier, wanted, level, options);
      boolean lenient = level.porous() || level.aliases() == Scope.Aliases.ALONGSIDE;
      if (certain > 1 && !lenient) {
        throw ambiguous(name, wanted, level);
      }
      noteUse(level.block(), options.subList(before, options.size()));
      if (qualifier.isEmpty()
          && (level.aliases() == Scope.Aliases.ALONGSIDE
              || (level.aliases() == Scope.Aliases.FALLBACK && (certain == 0 || fromHaving)))) {
        matchAliases(Objects.requireNonNull(level.block()), wanted, options, name.span());
      }
      if (certain > 0 && !level.porous()) {
        return Value.anyOf(options);
      }
      if (!qualifier.isEmpty()
          && pass.has(Engine.Trait.WHOLE_ROWS)
          && level.tables().sources().stream().anyMatch(source -> isSurely(source, qualifier))) {
        // The engine looks no further than this table: it would call a function on its row instead.
        break;
      }
      // From a subquery's HAVING, MySQL looks at an outer select list before that query's FROM.
      fromHaving |= level.porous();
      if (level.escaped() != null) {
        level.escaped().add(name);
      }
    }
    if (pass.has(Engine.Trait.WHOLE_ROWS) && qualifier.isEmpty()) {
      sources(name.parts(), scope).forEach(source -> options.add(wholeRow(source, name.span())));
    }
    return options.isEmpty() ? null : Value.anyOf(options);
  }

  /** Adds the columns that may have a name, and returns how many surely do. */
  int match(Shape shape, Identifier wanted, List<Value> options, Span at) {
    pass.spend(1 + shape.fields().size() / 4, at);
    int certain = 0;
    for (Field field : shape.fields()) {
      if (field.name().maybe(wanted)) {
        options.add(field.value());
        certain += field.certain() && field.name().surely(wanted) ? 1 : 0;
      }
    }
    if (certain == 0 && shape.rest() != null) {
      options.add(shape.rest());
    }
    return certain;
  }

  int matchQualified(
      Expr.Name name, List<Token> qualifier, Identifier wanted, Scope level, List<Value> options) {
    pass.spend(level.tables().sources().size(), name.span());
    Identifier table = pass.identifier(qualifier.get(qualifier.size() - 1));
    int certain = 0;
    for (Source source : level.tables().sources()) {
      if (source.name() == null || !source.name().maybe(table)) {
        continue;
      }
      // With struct fields, the part before the table's name may also be the database's.
      if (qualifier.size() > 1
          && !pass.has(Engine.Trait.STRUCT_FIELDS)
          && source.schema() != null
          && !source.schema().equalsIgnoreCase(qualifier.get(qualifier.size() - 2).text())) {
        continue;
      }
      int found = match(source.shape(), wanted, options, name.span());
      // `g.pg_read_file` calls that function on g, unless g has such a column.
      boolean mayBeCall = source.function() || (found == 0 && pass.analyzer.relations != null);
      if (mayBeCall
          && pass.has(Engine.Trait.WHOLE_ROWS)
          && pass.analyzer.callables.isForbidden(name.last())) {
        options.add(pass.calls.forbidden(List.of(name.last()), name.span()));
      }
      if (found == 0 && source.shape().rest() != null && pass.has(Engine.Trait.WHOLE_ROWS)) {
        Blend result = new Blend().add(wholeRow(source, name.span())).varying();
        options.add(pass.conversions.byFieldName(name.last(), name.span(), result).value());
      }
      certain += isSurely(source, qualifier) ? found : 0;
    }
    return certain;
  }

  boolean isSurely(Source source, List<Token> qualifier) {
    return source.name() != null
        && pass.tableKey(source.name().text())
            .equals(pass.tableKey(qualifier.get(qualifier.size() - 1).text()))
        && (qualifier.size() == 1
            || (source.schema() != null
                && pass.tableKey(source.schema())
                    .equals(pass.tableKey(qualifier.get(qualifier.size() - 2).text()))));
  }

  void matchAliases(Block block, Identifier wanted, List<Value> options, Span at) {
    pass.spend(block.outputs.size() / 4, at);
    for (Output output : block.outputs) {
      boolean alias =
          output.naming != Output.Naming.COLUMN || pass.has(Engine.Trait.ALIASES_IN_SELECT_LIST);
      // MySQL also knows `c.email AS contact` by the name behind the alias.
      boolean behind =
          pass.has(Engine.Trait.LABELS_AS_TYPED)
              && output.column != null
              && output.column.maybe(wanted);
      if (((alias && output.name.maybe(wanted)) || behind) && !output.inProgress()) {
        // In GROUP BY, a column that is also selected is the column, whatever becomes of the item.
        output.pinned |= block.afterGrouping || !options.contains(output.value());
        options.add(output.value());
      }
    }
  }

  void noteUse(@Nullable Block block, List<Value> values) {
    if (block != null
        && !values.isEmpty()
        && (pass.has(Engine.Trait.BARE_COLUMNS_FOLLOW_EXTREMES) || block.select.groupsByAll())) {
      usedBlocks.add(block);
      if (block.afterGrouping && block.aggregateDepth == 0) {
        values.forEach(value -> block.bareUses.add(new Block.BareUse(value, block.currentItem)));
      }
    }
  }

  /** The sources that a qualifier may name, in the innermost scope that surely has one. */
  private List<Source> sources(List<Token> qualifier, Scope scope) {
    Identifier table = pass.identifier(qualifier.get(qualifier.size() - 1));
    List<Source> found = new ArrayList<>();
    for (Scope level = scope; level != null; level = level.outer()) {
      level.tables().sources().stream()
          .filter(
              source ->
                  source.name() != null
                      && source.name().maybe(table)
                      && (qualifier.size() == 1 || isSurely(source, qualifier)))
          .forEach(found::add);
      if (found.stream().anyMatch(source -> isSurely(source, qualifier))) {
        break;
      }
    }
    return found;
  }

  /** The source of {@code t.*}. */
  Source source(Expr.Star star, Scope scope) {
    List<Source> found = sources(star.qualifier(), scope);
    List<Source> sure =
        found.stream().filter(source -> isSurely(source, star.qualifier())).toList();
    if (sure.isEmpty()) {
      throw unknownQualifier(star.qualifier(), star.span(), scope);
    }
    if (sure.size() > 1) {
      throw pass.refusal(
          Code.AMBIGUOUS_COLUMN,
          star.span(),
          pass.quoted(star.span()) + " could mean several tables.",
          "Give each table its own alias.");
    }
    return sure.get(0);
  }

  Value wholeRow(Source source, Span at) {
    pass.spend(5L * source.shape().fields().size(), at);
    Value row = source.shape().wholeRow();
    // A function that returns single values has them as its rows.
    return source.function() && source.shape().rest() == null && source.shape().fields().size() == 1
        ? source.shape().fields().get(0).value()
        : row;
  }

  Refusal ambiguous(Expr.Name name, Identifier wanted, Scope level) {
    String choices =
        level.tables().sources().stream()
            .filter(
                source ->
                    source.shape().fields().stream().anyMatch(field -> field.name().surely(wanted)))
            .flatMap(source -> Stream.ofNullable(source.name()))
            .map(table -> Refusal.quote(table.text() + "." + wanted.text()))
            .distinct()
            .limit(5)
            .collect(Collectors.joining(" or "));
    return pass.refusal(
        Code.AMBIGUOUS_COLUMN,
        name.span(),
        "Column " + pass.quoted(name.span()) + " is ambiguous.",
        name.parts().size() == 1 && choices.contains(" or ")
            ? "Write " + choices + "."
            : "Give the columns different aliases.");
  }

  private Refusal unknown(Expr.Name name, Scope scope) {
    List<Token> qualifier = name.parts().subList(0, name.parts().size() - 1);
    List<Source> sources = qualifier.isEmpty() ? visibleSources(scope) : sources(qualifier, scope);
    if (sources.isEmpty() && !qualifier.isEmpty()) {
      return unknownQualifier(qualifier, name.span(), scope);
    }
    Identifier wanted = pass.identifier(name.last());
    String hint;
    if (pass.has(Engine.Trait.STRUCT_FIELDS) && isBeforeArrow(name)) {
      hint = "For a lambda, write `lambda x: x + 1` in place of `x -> x + 1`.";
    } else if (qualifier.isEmpty()
        && scope.block() != null
        && scope.block().select.items().stream()
            .anyMatch(
                item -> item.alias() != null && pass.identifier(item.alias()).maybe(wanted))) {
      hint =
          "A select alias is not visible here. Repeat its expression, or wrap the query in a subquery.";
    } else {
      hint =
          Pass.didYouMean(
              wanted.text(),
              columnNames(sources),
              pass.tokens.text(name.span()).startsWith("\"")
                  ? "Double quotes make a name. Write a string in single quotes."
                  : "Use describe_object to list a table's columns.");
    }
    return pass.refusal(
        Code.UNKNOWN_COLUMN,
        name.span(),
        "There is no column " + pass.quoted(name.span()) + " here.",
        hint);
  }

  /** In {@code x -> x + 1} or {@code (a, b) -> a + b}. After a JSON column comes a constant. */
  private boolean isBeforeArrow(Expr.Name name) {
    int next = name.span().to();
    while (pass.tokens.get(next).is(",") && pass.tokens.get(next + 1).isName()) {
      next += 2;
    }
    next += pass.tokens.get(next).is(")") ? 1 : 0;
    return pass.tokens.get(next).is("->") && !pass.tokens.get(next + 1).isText();
  }

  private Refusal unknownQualifier(List<Token> qualifier, Span at, Scope scope) {
    String table = qualifier.get(qualifier.size() - 1).text();
    String known =
        visibleSources(scope).stream()
            .flatMap(source -> Stream.ofNullable(source.name()))
            .limit(10)
            .map(name -> Refusal.quote(name.text()))
            .collect(Collectors.joining(", "));
    return pass.refusal(
        Code.UNKNOWN_COLUMN,
        at,
        "Nothing in FROM is called " + Refusal.quote(table) + " here.",
        known.isEmpty()
            ? "Add the table to FROM."
            : "Use one of " + known + ", or add the table to FROM.");
  }

  private static List<Source> visibleSources(Scope scope) {
    List<Source> sources = new ArrayList<>();
    for (Scope level = scope; level != null; level = level.outer()) {
      sources.addAll(level.tables().sources());
    }
    return sources;
  }
}
