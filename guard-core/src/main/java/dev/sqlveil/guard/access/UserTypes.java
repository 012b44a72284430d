package dev.sqlveil.guard.access;

import dev.sqlveil.guard.engine.Engine;
import dev.sqlveil.schema.Extensions;
import dev.sqlveil.schema.Extensions.Routine;
import dev.sqlveil.schema.Extensions.UserType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The functions that stand behind users' operators, casts and domains. The guard does not infer
 * types, so it assumes that one is reached unless the types in the query rule that out.
 */
public final class UserTypes {
  private static final Pattern MODIFIERS = Pattern.compile("\\([^()\"]*\\)|\\[]");

  private final Engine engine;
  private final Callables callables;
  private final List<String> searchPath;
  private final Map<String, UserType> byPrintedName = new HashMap<>();
  private final Map<String, List<UserType>> byName = new HashMap<>();
  private final Set<String> attributes = new HashSet<>();
  private final List<Extensions.Operator> operators;
  private final List<Extensions.Cast> casts;
  private final Set<String> implicitTargets = new HashSet<>();

  public UserTypes(
      Engine engine, Extensions extensions, List<String> searchPath, Callables callables) {
    this.engine = engine;
    this.callables = callables;
    this.searchPath = searchPath;
    for (UserType type : extensions.types()) {
      byPrintedName.put(type.printedName(), type);
      byName.computeIfAbsent(type.name().name(), unused -> new ArrayList<>()).add(type);
      attributes.addAll(type.attributes());
    }
    operators =
        extensions.operators().stream()
            .filter(operator -> !callables.isTrustedOperator(operator.function()))
            .toList();
    casts =
        extensions.casts().stream()
            .filter(cast -> !callables.isTrustedOperator(cast.function()))
            .toList();
    extensions.casts().stream()
        .filter(Extensions.Cast::implicit)
        .forEach(cast -> implicitTargets.add(cast.targetType()));
  }

  /** Whether any operator or cast needs watching; on most databases none does. */
  public boolean anyUntrusted() {
    return !operators.isEmpty() || !casts.isEmpty();
  }

  /** The user's types that a name in a query may mean. */
  public List<UserType> named(String name) {
    return byName.getOrDefault(name, List.of());
  }

  public boolean hasAttribute(String name) {
    return attributes.contains(name);
  }

  /** A column's type without modifiers and array brackets. */
  public static String element(String type) {
    return MODIFIERS.matcher(type).replaceAll("");
  }

  /** A column's type, or for a domain the type beneath it. */
  public String underlying(String type) {
    UserType user = byPrintedName.get(type);
    return user != null && user.baseType() != null ? user.baseType() : type;
  }

  /** Whether a value of this type, or an element of it, may spread over several columns. */
  public boolean mayBeRecord(String type) {
    if (!engine.has(Engine.Trait.WHOLE_ROWS)) {
      return false;
    }
    String element = element(underlying(element(type)));
    UserType user = byPrintedName.get(element);
    if (user != null) {
      return !user.attributes().isEmpty() || user.baseType() != null;
    }
    return element.equals("tsvector") || element.equals("record") || !isShipped(element);
  }

  private boolean isShipped(String printedType) {
    int space = printedType.indexOf(' ');
    return !byPrintedName.containsKey(printedType)
        && engine.isPlainType(space < 0 ? printedType : printedType.substring(0, space));
  }

  /** As {@link #untrustedCheck(UserType)}, for a column's type. */
  public Optional<Routine> untrustedCheck(String printedType) {
    return Optional.ofNullable(byPrintedName.get(element(printedType)))
        .flatMap(this::untrustedCheck);
  }

  /** A function that is not allowed and that making a value of this type runs. */
  public Optional<Routine> untrustedCheck(UserType type) {
    return type.checkFunctions().stream()
        .filter(function -> !callables.isTrustedOperator(function))
        .findFirst();
  }

  /**
   * A function that is not allowed and that an operator may reach.
   *
   * @param operandTypes those of a binary operator's two operands; else empty
   * @param inQuery whether a value of a type may occur in the query
   */
  public Optional<Routine> untrustedOperator(
      String written, List<Optional<String>> operandTypes, Predicate<String> inQuery) {
    for (Extensions.Operator operator : operators) {
      String symbol = operator.name().name();
      boolean named =
          written.equals(operator.name().toString())
              || (written.equals(symbol) && searchPath.contains(operator.name().schema()));
      if (named
          && !(written.equals(symbol)
              && engine.isBuiltInOperator(symbol)
              && isRuledOut(operator, operandTypes, inQuery))) {
        return Optional.of(operator.function());
      }
    }
    return Optional.empty();
  }

  private boolean isRuledOut(
      Extensions.Operator operator,
      List<Optional<String>> operandTypes,
      Predicate<String> inQuery) {
    if (Stream.of(operator.leftType(), operator.rightType())
        .allMatch(type -> type.isEmpty() || (isOwnType(type) && !inQuery.test(element(type))))) {
      return true;
    }
    return operandTypes.size() == 2
        && (cannotBecome(operandTypes.get(0), operator.leftType())
            || cannotBecome(operandTypes.get(1), operator.rightType()));
  }

  /** Whether only a column or a cast of that very type yields a value of it. */
  private boolean isOwnType(String type) {
    UserType user = byPrintedName.get(element(type));
    return user != null
        && user.baseType() == null
        && user.attributes().isEmpty()
        && !implicitTargets.contains(type);
  }

  private boolean cannotBecome(Optional<String> operandType, String parameterType) {
    TypeFamily operand =
        operandType.map(this::underlying).map(TypeFamily::of).orElse(TypeFamily.OTHER);
    TypeFamily parameter = TypeFamily.of(underlying(parameterType));
    UserType user = byPrintedName.get(parameterType);
    boolean closedType = parameter != TypeFamily.OTHER || (user != null && user.baseType() == null);
    return operand != TypeFamily.OTHER
        && operand != parameter
        && closedType
        && !implicitTargets.contains(parameterType);
  }

  /**
   * A function that is not allowed and that a conversion may reach.
   *
   * @param castTo the families of the types that the query casts to
   */
  public Optional<Routine> untrustedCast(Set<TypeFamily> castTo, Predicate<String> inQuery) {
    Predicate<String> possible = type -> isShipped(element(type)) || inQuery.test(element(type));
    return casts.stream()
        .filter(
            cast -> cast.implicit() || castTo.contains(TypeFamily.of(element(cast.targetType()))))
        .filter(
            cast ->
                possible.test(cast.sourceType())
                    && ((cast.implicit() && !isShipped(element(cast.sourceType())))
                        || possible.test(cast.targetType())))
        .map(Extensions.Cast::function)
        .findFirst();
  }
}
