package dev.sqlveil.schema;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The code that users and extensions added to an engine, which a query can reach by naming a
 * function, an operator or a type. Type names are spelt as in {@link Column#type()}, without
 * modifiers.
 */
public record Extensions(
    List<Routine> routines, List<Operator> operators, List<Cast> casts, List<UserType> types) {

  /** An engine as it ships. */
  public static final Extensions NONE = new Extensions(List.of(), List.of(), List.of(), List.of());

  public Extensions {
    routines = List.copyOf(routines);
    operators = List.copyOf(operators);
    casts = List.copyOf(casts);
    types = List.copyOf(types);
  }

  /** PostgreSQL's promise about a function's effects. Elsewhere always {@link #VOLATILE}. */
  public enum Volatility {
    IMMUTABLE,
    STABLE,
    VOLATILE
  }

  /**
   * One overload of a function that the engine does not ship.
   *
   * @param language in lower case, such as {@code c}, {@code internal} or {@code sql}
   * @param fromExtension whether it belongs to an installed extension
   */
  public record Routine(
      QualifiedName name,
      String language,
      Volatility volatility,
      boolean fromExtension,
      boolean aggregate,
      boolean returnsSet) {}

  /**
   * An operator that the engine does not ship.
   *
   * @param leftType empty for a prefix operator
   */
  public record Operator(QualifiedName name, String leftType, String rightType, Routine function) {}

  /**
   * A cast that runs a function the engine does not ship.
   *
   * @param implicit whether the engine may apply it unasked in an expression
   */
  public record Cast(String sourceType, String targetType, boolean implicit, Routine function) {}

  /**
   * A type that the engine does not ship, other than an array or a table's row type.
   *
   * @param printedName as it stands in {@link Column#type()}
   * @param baseType a domain's underlying type, followed to the end; otherwise null
   * @param attributes a composite type's fields, or a range's bounds
   * @param checkFunctions the functions, not shipped with the engine, that making a value runs:
   *     those in a domain's constraints, and in those of the types that this one is built from
   */
  public record UserType(
      QualifiedName name,
      String printedName,
      @Nullable String baseType,
      List<String> attributes,
      List<Routine> checkFunctions) {
    public UserType {
      attributes = List.copyOf(attributes);
      checkFunctions = List.copyOf(checkFunctions);
    }
  }
}
