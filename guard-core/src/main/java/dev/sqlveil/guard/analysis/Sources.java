package dev.sqlveil.guard.analysis;

import dev.sqlveil.guard.engine.Engine;
import dev.sqlveil.guard.syntax.Code;
import dev.sqlveil.guard.syntax.Expr;
import dev.sqlveil.guard.syntax.From;
import dev.sqlveil.guard.syntax.Refusal;
import dev.sqlveil.guard.syntax.Span;
import dev.sqlveil.guard.syntax.Token;
import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.NearMatches;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The entries of a FROM clause. */
final class Sources {
  private final Pass pass;

  Sources(Pass pass) {
    this.pass = pass;
  }

  /**
   * Analyses a list of entries.
   *
   * @param preceding what a lateral entry sees to its left
   * @param filters takes the checks that must wait until all of FROM and the select list are known
   */
  Tables clause(List<From> items, Scope outer, Tables preceding, List<Consumer<Scope>> filters) {
    Tables tables = Tables.NONE;
    for (From item : items) {
      tables = tables.and(entry(item, outer, preceding.and(tables), filters));
    }
    return tables;
  }

  Tables entry(From item, Scope outer, Tables preceding, List<Consumer<Scope>> filters) {
    pass.spend(preceding.shape().fields().size() + preceding.sources().size(), pass.statement);
    if (item instanceof From.Table table) {
      return Tables.of(table(table, outer));
    } else if (item instanceof From.Joins joins) {
      return pass.joins.chain(joins, outer, preceding, filters);
    } else if (item instanceof From.Derived derived) {
      Result result =
          pass.queries.query(
              derived.query(),
              derived.lateral() || pass.has(Engine.Trait.ALWAYS_LATERAL)
                  ? outer.inner(preceding, null)
                  : outer);
      return Tables.of(
          aliased(
              derived.alias(),
              null,
              null,
              pass.queries.shape(result).mentionedAgain(),
              Source.Origin.QUERY,
              derived.query().span()));
    } else if (item instanceof From.Functions functions) {
      return Tables.of(
          new TableFunctions(pass, outer.inner(preceding, null).inner(Tables.NONE, null), filters)
              .source(functions));
    }
    return group((From.Group) item, outer, preceding, filters);
  }

  private Tables group(
      From.Group group, Scope outer, Tables preceding, List<Consumer<Scope>> filters) {
    Tables inner = clause(group.items(), outer, preceding, filters);
    boolean hasAlias = group.alias().name() != null;
    boolean renames =
        pass.has(Engine.Trait.ALIASES_IN_FILTERS)
            ? hasAlias || inner.sources().size() == 1 || inner.merged()
            : hasAlias && pass.has(Engine.Trait.EQUAL_NAMES_SHIFT);
    if (renames && (inner.shape().masked() || outer.seesMasks())) {
      // The engine makes a subquery of it, and drops or renames names in ways that vary by version.
      throw pass.refusal(
          Code.UNSUPPORTED_SYNTAX,
          pass.statement,
          "These parentheses in FROM change names beside masked columns.",
          "Write the joins without parentheses, or as a subquery.");
    }
    if (!hasAlias) {
      return renames && inner.merged() ? inner.inUnknownOrder() : inner;
    }
    Source named =
        aliased(
            group.alias(),
            null,
            null,
            new Shape(inner.shape().visible(), inner.shape().rest()),
            Source.Origin.QUERY,
            pass.statement);
    return pass.has(Engine.Trait.ALIASES_IN_FILTERS)
        ? inner.alsoNamed(named)
        : new Tables(List.of(named), named.shape(), inner.merging());
  }

  Source aliased(
      From.Alias alias,
      @Nullable Token ownName,
      @Nullable String schema,
      Shape shape,
      Source.Origin origin,
      Span at) {
    Token name = alias.name() != null ? alias.name() : ownName;
    if (name != null && pass.engine.isHiddenAlias(name.text())) {
      throw new Refusal(
          Code.UNSUPPORTED_SYNTAX,
          name.start(),
          "The engine gives such names to subqueries that have none.",
          "Use another alias.");
    }
    // PostgreSQL's `schema.table.column` does not see an alias.
    boolean qualifiable = alias.name() == null || !pass.has(Engine.Trait.WHOLE_ROWS);
    return new Source(
        name == null ? null : pass.identifier(name),
        qualifiable ? schema : null,
        pass.queries.renamed(shape, alias.columns(), at),
        origin);
  }

  Source table(From.Table table, Scope outer) {
    Expr.Name name = table.name();
    Scope sampling = outer.inner(Tables.NONE, null).deciding("TABLESAMPLE");
    table.hintArguments().forEach(argument -> pass.expressions.operand(argument, sampling));
    Cte cte = name.parts().size() == 1 ? outer.ctes().apply(pass.identifier(name.last())) : null;
    if (cte != null) {
      Shape shape = pass.ctes.mention(cte, name.span(), outer);
      pass.spend(10L * shape.fields().size(), name.span());
      String keepsName =
          table.alias().name() == null && table.aliasable()
              ? " AS " + pass.quote(name.last().text())
              : "";
      pass.rewrite.replace(name.span(), () -> cte.renamed + keepsName);
      return aliased(table.alias(), name.last(), null, shape, Source.Origin.QUERY, name.span());
    }
    Relations relations = pass.analyzer.relations;
    return relations == null
        ? aliased(
            table.alias(), name.last(), null, Shape.UNKNOWN, Source.Origin.CATALOG, name.span())
        : stored(table, relations);
  }

  private Source stored(From.Table table, Relations relations) {
    Expr.Name name = table.name();
    List<String> searchPath =
        pass.view != null && pass.has(Engine.Trait.VIEWS_USE_OWN_SCHEMA)
            ? Tables.concat(
                List.of(pass.view.name().schema()), relations.access.catalog().searchPath())
            : relations.access.catalog().searchPath();
    Relation relation = relations.access.find(name.parts(), searchPath);
    if (relation == null || !relations.access.isOpen(relation)) {
      throw unknownTable(name, relations);
    }
    if (relation.kind() == Relation.Kind.UNREADABLE_FILE) {
      throw pass.refusal(
          Code.UNREADABLE_FILE,
          name.span(),
          "The file of "
              + pass.quoted(name.span())
              + " cannot be read. "
              + Objects.requireNonNullElse(relation.comment(), ""),
          "Ask the user to fix the file. The other files can still be queried.");
    }
    Relations.Reading reading =
        pass.inView() ? relations.readFromView(relation) : relations.read(relation);
    if (!(reading instanceof Relations.Traced traced)) {
      throw refusedView((Relations.Refused) reading, name, relations);
    }
    pass.spend(
        10L * traced.shape().fields().size() + traced.footprint().relations.size(), name.span());
    pass.footprint.add(traced.footprint());
    if (table.storageHint() != null && traced.footprint().readsMasked) {
      // An index, a partition or a sampled page is chosen by values, masked ones among them.
      pass.masking.refuse(
          traced.shape().wholeRow(),
          table.storageHint(),
          "a hint on how its table is read",
          "Remove the hint, sample or partition clause.",
          false);
    }
    // The engine then reads the very table that was judged, whatever else comes to have its name.
    pass.rewrite.replace(name.span(), () -> relation.name().toSql(pass.engine.dialect()));
    return aliased(
        table.alias(),
        name.last(),
        relation.name().schema(),
        traced.shape().mentionedAgain(),
        Source.Origin.CATALOG,
        name.span());
  }

  private Refusal refusedView(Relations.Refused refused, Expr.Name name, Relations relations) {
    return switch (refused.code()) {
      case UNKNOWN_TABLE -> unknownTable(name, relations);
      case LIMIT_EXCEEDED ->
          pass.refusal(
              Code.LIMIT_EXCEEDED,
              name.span(),
              refused.detail(),
              "Query the view's tables instead.");
      default ->
          pass.refusal(
              Code.UNREADABLE_VIEW,
              name.span(),
              "The definition of view " + pass.quoted(name.span()) + " cannot be analysed.",
              "Query its tables instead. On MySQL and MariaDB, the login needs the SHOW VIEW privilege.");
    };
  }

  /** The reply is the same for a table that is denied and one that does not exist. */
  private Refusal unknownTable(Expr.Name name, Relations relations) {
    String reason = "There is no table " + pass.quoted(name.span()) + ".";
    if (pass.inView()) {
      return pass.refusal(
          Code.UNKNOWN_TABLE,
          name.span(),
          "it reads " + pass.quoted(name.span()) + ", which is denied, closed or missing",
          "");
    }
    Map<String, List<Relation>> open =
        relations.access.catalog().relations().stream()
            .filter(relation -> relations.access.isOpen(relation) && !relation.partition())
            .collect(
                Collectors.groupingBy(
                    relation -> relation.name().name(), LinkedHashMap::new, Collectors.toList()));
    String near =
        NearMatches.of(name.last().text(), open.keySet(), 20).stream()
            .flatMap(match -> open.getOrDefault(match, List.of()).stream())
            .filter(relation -> relations.read(relation) instanceof Relations.Traced)
            .limit(3)
            .map(relation -> Refusal.quote(spelling(relation.name(), relations.access.catalog())))
            .collect(Collectors.joining(" or "));
    return pass.refusal(
        Code.UNKNOWN_TABLE,
        name.span(),
        reason,
        near.isEmpty()
            ? "Use search_schema to find the right table."
            : "Did you mean " + near + "?");
  }

  private String spelling(QualifiedName name, Catalog catalog) {

    return (catalog.searchPath().contains(name.schema()) ? "" : pass.spelling(name.schema()) + ".")
        + pass.spelling(name.name());
  }
}
