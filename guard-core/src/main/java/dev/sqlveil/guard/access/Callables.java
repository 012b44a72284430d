package dev.sqlveil.guard.access;

import dev.sqlveil.guard.engine.Engine;
import dev.sqlveil.guard.engine.FunctionList;
import dev.sqlveil.guard.engine.Identifier;
import dev.sqlveil.guard.syntax.Token;
import dev.sqlveil.schema.Extensions;
import dev.sqlveil.schema.Extensions.Routine;
import dev.sqlveil.schema.Extensions.Volatility;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Which functions may run. Security-critical: whatever is not known to be harmless is refused. */
public final class Callables {
  private final Engine engine;
  private final List<String> allowed;
  private final List<String> searchPath;
  private final Map<String, List<Routine>> routines = new HashMap<>();
  private final Optional<String> usurper;

  public Callables(
      Engine engine, Extensions extensions, List<String> searchPath, List<String> allowFunctions) {
    this.engine = engine;
    this.allowed = allowFunctions;
    this.searchPath = searchPath;
    for (Routine routine : extensions.routines()) {
      routines
          .computeIfAbsent(
              engine.identifier(routine.name().name()).loose(), unused -> new ArrayList<>())
          .add(routine);
    }
    usurper =
        extensions.routines().stream()
            .filter(this::takesOverSyntax)
            .map(routine -> routine.name().name())
            .findFirst();
  }

  private boolean takesOverSyntax(Routine routine) {
    String name = Identifier.asciiLower(routine.name().name());
    return engine.has(Engine.Trait.SYNTAX_CALLS_FUNCTIONS)
        && !isTrusted(routine)
        && (engine.functions().find(name) != null || !name.matches("\\p{L}.*"));
  }

  /**
   * A user's function that has a built-in's name, and that any query may reach without naming it.
   */
  public Optional<String> usurper() {
    return usurper;
  }

  /** What a call returns, or null if it may reach a function that is not allowed. */
  public FunctionList.@Nullable Entry find(List<Token> name) {
    Identifier last = engine.identifier(name.get(name.size() - 1).text());
    String schema = name.size() > 1 ? name.get(name.size() - 2).text() : null;
    List<Routine> candidates = candidates(last, schema);
    if (!candidates.stream().allMatch(this::isTrusted)) {
      return null;
    }
    boolean mayBeBuiltIn =
        schema == null || (!schema.isEmpty() && schema.equals(engine.builtInSchema()));
    FunctionList.Entry builtIn = mayBeBuiltIn ? engine.functions().find(last.key()) : null;
    boolean listed = isListed(schema == null ? "" : schema, last.text());
    if (builtIn != null && builtIn.kind() == FunctionList.Kind.REFUSED) {
      // The list does not say what a refused function returns, so assume the most.
      return listed ? new FunctionList.Entry(FunctionList.Kind.SET, List.of(), true) : null;
    }
    if (candidates.isEmpty()) {
      return builtIn != null || !listed
          ? builtIn
          : new FunctionList.Entry(FunctionList.Kind.SET, List.of(), true);
    }
    // An extension's overload for its own type, such as citext's, returns what the built-in does.
    return builtIn != null
            && candidates.stream()
                .allMatch(routine -> routine.fromExtension() && routine.language().equals("sql"))
        ? builtIn
        : new FunctionList.Entry(kind(candidates, builtIn), List.of(), true);
  }

  private List<Routine> candidates(Identifier name, @Nullable String schema) {
    List<Routine> named = routines.getOrDefault(name.loose(), List.of());
    if (named.isEmpty()) {
      return named;
    }
    List<String> schemas = schema != null ? List.of(schema) : searchPath;
    return named.stream()

        // MySQL's loadable functions belong to no schema.
        .filter(
            routine ->
                routine.name().schema().isEmpty()
                    || schemas.stream().anyMatch(routine.name().schema()::equalsIgnoreCase))
        .toList();
  }

  private static FunctionList.Kind kind(
      List<Routine> candidates, FunctionList.@Nullable Entry builtIn) {
    if (candidates.stream().anyMatch(Routine::returnsSet)) {
      return FunctionList.Kind.SET;
    }
    if (builtIn != null && builtIn.kind() != FunctionList.Kind.SCALAR) {
      return builtIn.kind();
    }
    if (candidates.stream().anyMatch(Routine::aggregate)) {
      return FunctionList.Kind.AGGREGATE;
    }
    return candidates.stream().allMatch(routine -> routine.volatility() == Volatility.IMMUTABLE)
        ? FunctionList.Kind.SCALAR
        : FunctionList.Kind.VOLATILE;
  }

  /** Whether a call could reach a function that a user or an extension defined. */
  public boolean isUserDefined(Token name) {
    return routines.containsKey(engine.identifier(name.text()).loose());
  }

  /** Whether a bare name could reach such a function. */
  public boolean isOnSearchPath(Token name) {
    return !candidates(engine.identifier(name.text()), null).isEmpty();
  }

  /** Whether a call could reach a function that is no part of an extension. */
  public boolean isOwners(Token name) {
    return routines.getOrDefault(engine.identifier(name.text()).loose(), List.of()).stream()
        .anyMatch(routine -> !routine.fromExtension());
  }

  /** Whether a bare name could reach a function that is not allowed, as {@code t.name} can. */
  public boolean isForbidden(Token name) {
    return (find(List.of(name)) == null || engine.returnsCatalogType(name.text()))
        && (engine.functions().find(name.text()) != null
            || !candidates(engine.identifier(name.text()), null).isEmpty());
  }

  boolean isTrusted(Routine routine) {
    if (isListed(routine.name().schema(), routine.name().name())) {
      return true;
    }
    // citext, for one, overloads replace() and strpos() with short functions in SQL.
    FunctionList.Entry namesake = engine.functions().find(routine.name().name());
    boolean overloadsHarmless =
        routine.language().equals("sql")
            && namesake != null
            && namesake.kind() != FunctionList.Kind.REFUSED;
    return routine.fromExtension()
        && routine.volatility() == Volatility.IMMUTABLE
        && (isNative(routine) || overloadsHarmless);
  }

  /**
   * Behind an operator or cast, an extension's function may also read a setting, as pg_trgm's
   * {@code %} does.
   */
  boolean isTrustedOperator(Routine routine) {
    FunctionList.Entry builtIn = engine.functions().find(routine.name().name());
    boolean shipped =
        routine.name().schema().equals(engine.builtInSchema())
            && !routines.containsKey(routine.name().name());
    return isTrusted(routine)
        || (shipped && builtIn != null && builtIn.kind() != FunctionList.Kind.REFUSED)
        || (routine.fromExtension()
            && (routine.volatility() == Volatility.IMMUTABLE
                || (isNative(routine) && routine.volatility() == Volatility.STABLE)));
  }

  private static boolean isNative(Routine routine) {
    return routine.language().equals("c") || routine.language().equals("internal");
  }

  private boolean isListed(String schema, String name) {
    for (String entry : allowed) {
      if (names(entry, schema, name)) {
        return true;
      }
    }
    return false;
  }

  private static boolean names(String entry, String schema, String name) {
    return entry.equalsIgnoreCase(name) || entry.equalsIgnoreCase(schema + "." + name);
  }

  /** Whether an entry of {@code allow_functions} names anything. */
  boolean exists(String entry) {
    return engine.functions().find(Identifier.asciiLower(entry)) != null
        || routines.values().stream()
            .flatMap(List::stream)
            .anyMatch(routine -> names(entry, routine.name().schema(), routine.name().name()));
  }
}
