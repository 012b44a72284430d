package dev.sqlveil.guard.analysis;

import dev.sqlveil.guard.access.TypeFamily;
import dev.sqlveil.guard.access.UserTypes;
import dev.sqlveil.guard.engine.Engine;
import dev.sqlveil.guard.syntax.Code;
import dev.sqlveil.guard.syntax.Expr;
import dev.sqlveil.guard.syntax.Refusal;
import dev.sqlveil.guard.syntax.Span;
import dev.sqlveil.guard.syntax.Token;
import dev.sqlveil.schema.Column;
import dev.sqlveil.schema.Extensions;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Casts and operators, behind which a user's function can stand. */
final class Conversions {
  /** Whether a user's function or a record may have brought in a value of any type. */
  boolean anyTypePossible;

  private final Pass pass;
  private final Set<String> castTargets = new HashSet<>();
  private final Set<QualifiedName> rowTypes = new HashSet<>();
  private final Set<TypeFamily> castFamilies = EnumSet.noneOf(TypeFamily.class);

  Conversions(Pass pass) {
    this.pass = pass;
  }

  /** Checks a type that the query names, and adds what converting to it brings in. */
  Blend to(Expr.TypeName type, Blend blend) {

    String written = type.last().text();
    String name =
        written.startsWith("_") && pass.analyzer.types.named(written).isEmpty()
            ? written.substring(1)
            : written;
    List<Extensions.UserType> userTypes = reachable(name, type);
    if (pass.analyzer.types.anyUntrusted()) {
      castFamilies.add(TypeFamily.of(name));
    }
    for (Extensions.UserType userType : userTypes) {
      noteTarget(userType.printedName());
      blend.maybeRecord |= pass.analyzer.types.mayBeRecord(userType.printedName());
      pass.analyzer
          .types
          .untrustedCheck(userType)
          .ifPresent(
              check ->
                  blend.add(
                      pass.calls.forbidden(
                          check.name().name(),
                          type.span(),
                          "Cast to the underlying type, whose checks do not call it.")));
    }
    boolean shipped =
        type.name().size() == 1
            || type.name().get(0).text().equals(pass.engine.builtInSchema())
            || pass.inView();
    if (!userTypes.isEmpty() || (shipped && pass.engine.isPlainType(name))) {
      return pass.engine.has(Engine.Trait.WHOLE_ROWS)
              && (name.equals("record") || name.equals("tsvector"))
          ? blend.maybeRecord()
          : blend;
    }
    if (!pass.inView() && (pass.engine.isCatalogType(name) || !isRowType(type))) {
      throw pass.refusal(
          Code.UNKNOWN_TYPE,
          type.span(),
          "There is no type " + pass.quoted(type.span()) + " that can be used here.",
          "Use a plain type, such as text or numeric.");
    }
    anyTypePossible |= pass.inView();
    return blend.maybeRecord();
  }

  /** `x.t` converts x to the type t, when x has no such field. */
  Blend byFieldName(Token name, Span at, Blend blend) {
    String element = name.text().startsWith("_") ? name.text().substring(1) : name.text();
    Expr.TypeName type = new Expr.TypeName(at, List.of(name));
    return pass.engine.isCatalogType(element)
            || !reachable(name.text(), type).isEmpty()
            || !reachable(element, type).isEmpty()
        ? to(type, blend)
        : blend;
  }

  /** The user's types that a name may mean; none if one of them belongs to closed data. */
  private List<Extensions.UserType> reachable(String name, Expr.TypeName written) {
    List<Extensions.UserType> named = pass.analyzer.types.named(name);
    Relations relations = pass.analyzer.relations;
    if (named.isEmpty() || relations == null || pass.inView()) {
      return named;
    }
    List<Token> parts = written.name();
    List<String> schemas =
        parts.size() > 1
            ? List.of(parts.get(parts.size() - 2).text())
            : relations.access.catalog().searchPath();
    List<Extensions.UserType> found =
        named.stream().filter(type -> schemas.contains(type.name().schema())).toList();
    return parts.size() == 1 || found.stream().allMatch(relations.access::isOpen)
        ? found
        : List.of();
  }

  private void noteTarget(String type) {
    UserTypes types = pass.analyzer.types;
    castTargets.add(type);
    castFamilies.add(TypeFamily.of(UserTypes.element(types.underlying(UserTypes.element(type)))));
    if (types.mayBeRecord(type)) {
      castFamilies.addAll(EnumSet.allOf(TypeFamily.class));
    }
  }

  /** A denied table's row type would show its columns. */
  private boolean isRowType(Expr.TypeName type) {
    Relations relations = pass.analyzer.relations;
    if (relations == null) {
      return true;
    }
    Relation relation = relations.access.find(type.name(), relations.access.catalog().searchPath());
    if (relation == null
        || !relations.access.isOpen(relation)
        || !(relations.read(relation) instanceof Relations.Traced)) {
      return false;
    }
    // Making a row checks the domains of its columns.
    rowTypes.add(relation.name());
    for (Column column : relation.columns()) {
      noteTarget(column.type());
      pass.analyzer
          .types
          .untrustedCheck(column.type())
          .ifPresent(
              check ->
                  pass.calls.forbidden(
                      check.name().name(), type.span(), "Declare the columns with plain types."));
    }
    return true;
  }

  /**
   * Checks the operators of one expression.
   *
   * @param operands their values, if they are known to belong to these operators
   */
  Blend apply(List<String> operators, List<Value> operands, Blend blend, Span at) {
    UserTypes types = pass.analyzer.types;
    for (String operator : types.anyUntrusted() ? operators : List.<String>of()) {
      List<Optional<String>> operandTypes =
          operands.stream().map(value -> Optional.ofNullable(value.type)).toList();
      types
          .untrustedOperator(operator, operandTypes, type -> mayOccur(type, at))
          .ifPresent(
              function ->
                  blend.add(
                      pass.calls.forbidden(
                          function.name().name(),
                          at,
                          "It stands behind an operator "
                              + Refusal.quote(operator)
                              + "; write `OPERATOR(pg_catalog."
                              + operator
                              + ")` for the built-in one.")));
    }
    return blend;
  }

  /** Once the whole query is known: could it reach a user's function that it does not name? */
  void checkCasts(Span query) {
    Optional<String> usurper = pass.analyzer.callables.usurper();
    if (usurper.isPresent()) {
      throw pass.calls.notAllowed(
          usurper.get(), query, "It replaces a built-in, which the engine may call for any query.");
    }
    if (pass.analyzer.types.anyUntrusted()) {
      Optional<Extensions.Routine> function =
          pass.analyzer.types.untrustedCast(castFamilies, type -> mayOccur(type, query));
      if (function.isPresent()) {
        throw pass.calls.notAllowed(
            function.get().name().name(),
            query,
            "It stands behind a cast that this query may use.");
      }
    }
  }

  private boolean mayOccur(String type, Span at) {
    Relations relations = pass.analyzer.relations;
    if (anyTypePossible || relations == null) {
      return true;
    }
    List<String> seen = new ArrayList<>(castTargets);
    for (QualifiedName name :
        Stream.concat(rowTypes.stream(), pass.footprint.relations.stream()).toList()) {
      Relation relation = Objects.requireNonNull(relations.access.find(name.schema(), name.name()));
      // A table's row type is spelt like the table.
      if (type.replace("\"", "").endsWith(name.name())) {
        return true;
      }
      relation.columns().forEach(column -> seen.add(column.type()));
    }
    pass.spend(50L * seen.size(), at);
    UserTypes types = pass.analyzer.types;
    return seen.stream()
        .map(UserTypes::element)
        .anyMatch(
            element ->
                element.equals(type)
                    || UserTypes.element(types.underlying(element)).equals(type)
                    || (types.mayBeRecord(element) && !element.equals("tsvector")));
  }
}
