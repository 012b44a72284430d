package dev.sqlveil.guard.analysis;

import dev.sqlveil.guard.engine.FunctionList;
import dev.sqlveil.guard.engine.FunctionList.Kind;
import dev.sqlveil.guard.engine.Identifier;
import dev.sqlveil.guard.syntax.Code;
import dev.sqlveil.guard.syntax.Expr;
import dev.sqlveil.guard.syntax.Refusal;
import dev.sqlveil.guard.syntax.Span;
import dev.sqlveil.guard.syntax.Token;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Function calls and windows. */
final class Calls {
  static final String SET_RETURNING = "a set-returning function";

  /** The last expression whose value is only shown or cast. */
  @Nullable Expr onlyShown;

  private final Pass pass;

  Calls(Pass pass) {
    this.pass = pass;
  }

  Value value(Expr.Call call, Scope scope) {
    FunctionList.Entry function = function(call);
    Blend blend =
        function == null ? new Blend().add(forbidden(call.name(), call.span())) : new Blend();
    Kind kind = function == null ? Kind.VOLATILE : function.kind();
    Block block = scope.block();
    String name = name(call);
    boolean extreme = (name.equals("min") || name.equals("max")) && call.arguments().size() == 1;
    boolean aggregates =
        kind == Kind.AGGREGATE
            && call.window() == null
            && (extreme || !(name.equals("min") || name.equals("max")));
    int firstUse = pass.names.usedBlocks.size();
    if (pass.engine.returnsCatalogType(name) && !pass.inView()) {
      asText(call);
    }
    if (block != null) {
      block.aggregateDepth += aggregates ? 1 : 0;
      block.setReturningCall = kind == Kind.SET ? call.span() : block.setReturningCall;
    }
    // MariaDB sorts a window by the arguments of median and percentile_disc.
    Scope inputs = call.window() == null ? scope : pass.windows.scope(scope);
    arguments(call, kind == Kind.SET ? inputs.deciding(SET_RETURNING) : inputs, blend);
    if (block != null && aggregates) {
      block.aggregateDepth--;
      if (extreme && blend.blinded) {
        // An aggregate over an outer query's columns belongs to that query.
        for (Block owner :
            Tables.concat(
                List.of(block),
                pass.names.usedBlocks.subList(firstUse, pass.names.usedBlocks.size()))) {
          owner.blindedExtreme = call.span();
          owner.blindedExtremeValue =
              new Blend().add(owner.blindedExtremeValue).add(blend.value()).value();
        }
      }
    }
    if (call.window() != null) {
      blend.add(pass.windows.value(call.window(), call, scope, call.span()));
    }
    call.types().forEach(type -> pass.conversions.to(type, blend));
    if (name.equals("nullif")) {
      pass.conversions.apply(List.of("="), List.of(), blend, call.span());
    }
    if (kind != Kind.SCALAR || call.window() != null) {
      blend.varying();
    }
    return (function == null || returnsRecord(function, call) ? blend.maybeRecord() : blend)
        .value();
  }

  /** Numbers and strings turn into a catalog type beside one, and so would name denied tables. */
  private void asText(Expr.Call call) {
    if (!call.span().equals(onlyShown == null ? null : onlyShown.span())) {
      throw pass.refusal(
          Code.FUNCTION_NOT_ALLOWED,
          call.span(),
          "The result of " + Refusal.quote(name(call)) + " can only be selected or cast.",
          "Write `::text` after the call.");
    }
    pass.rewrite.surround(call.span(), "(", "::pg_catalog.text)");
  }

  /** What a call returns, or null if it is not allowed. */
  FunctionList.@Nullable Entry function(Expr.Call call) {
    Token last = call.name().get(call.name().size() - 1);
    if (pass.inView()
        && call.name().size() == 1
        && !last.key().isEmpty()
        && pass.engine.isViewMarker(last.text())) {
      return new FunctionList.Entry(Kind.VOLATILE, List.of(), false);
    }
    pass.footprint.functions.add(last.text());
    pass.conversions.anyTypePossible |= pass.analyzer.callables.isOwners(last);
    return pass.analyzer.callables.find(call.name());
  }

  /** A built-in such as coalesce returns a record only when it is given one. */
  private boolean returnsRecord(FunctionList.Entry function, Expr.Call call) {
    String name = name(call);
    return function.columns().size() > 1
        || pass.engine.returnsRecord(name)
        || (function.anyColumns()
            && (name.contains("record")
                || function.kind() == Kind.SET
                || pass.analyzer.callables.isUserDefined(call.name().get(call.name().size() - 1))));
  }

  static String name(Expr.Call call) {
    return Identifier.asciiLower(call.name().get(call.name().size() - 1).text());
  }

  private void arguments(Expr.Call call, Scope scope, Blend blend) {
    String name = name(call);
    boolean builtIn =
        !pass.analyzer.callables.isUserDefined(call.name().get(call.name().size() - 1));
    boolean counts = builtIn && name.equals("count");
    for (Expr argument : call.arguments()) {
      if (counts && call.distinct()) {
        blend.add(key(argument, scope));
      } else if (call.arguments().size() == 1 && (counts || (builtIn && name.equals("isnull")))) {
        Value value = pass.expressions.value(argument, scope);
        pass.masking.touch(value);
        blend.add(value.nullness());
      } else {
        blend.add(pass.expressions.operand(argument, scope));
      }
    }
    call.modifiers().forEach(modifier -> blend.add(pass.expressions.operand(modifier, scope)));
  }

  /** A value that the engine only tells apart from others. */
  Value key(Expr expr, Scope scope) {
    Value value = pass.expressions.value(expr, scope);
    return pass.masking.compare(value)
        ? value.nullness()
        : pass.masking.consume(value, expr.bare().span(), scope, value.isBareSecret());
  }

  /**
   * Refuses a function. In a view's body, its result is masked instead, since it may have read
   * anything.
   */
  Value forbidden(List<Token> name, Span at) {
    Token last = name.get(name.size() - 1);
    String written = name.stream().map(Token::text).collect(Collectors.joining("."));
    FunctionList.Entry builtIn = pass.engine.functions().find(pass.identifier(last).key());
    // The hint must not tell which functions a closed schema has.
    boolean userDefined = name.size() > 1 || pass.analyzer.callables.isOnSearchPath(last);
    if (pass.inView() || userDefined || builtIn != null) {
      boolean overloaded =
          userDefined
              && builtIn != null
              && builtIn.kind() != Kind.REFUSED
              && !pass.engine.builtInSchema().isEmpty();
      return forbidden(
          written,
          at,
          overloaded
              ? "Write `"
                  + pass.engine.builtInSchema()
                  + "."
                  + last.text()
                  + "` for the built-in one."
              : "Leave it out.");
    }
    return forbidden(
        written,
        at,
        Pass.didYouMean(
            last.text(),
            pass.engine.functions().allowedNames(),
            "Use this engine's built-in functions."));
  }

  Value forbidden(String function, Span at, String rewrite) {
    if (pass.inView()) {
      pass.footprint.computesOnSecrets = true;
      pass.footprint.readsMasked = true;
      return Value.UNKNOWN.blind();
    }
    throw notAllowed(function, at, rewrite);
  }

  Refusal notAllowed(String function, Span at, String rewrite) {
    return pass.refusal(
        Code.FUNCTION_NOT_ALLOWED,
        at,
        "Function " + Refusal.quote(function) + " is not allowed.",
        rewrite
            + " The owner can allow a harmless function with "
            + Refusal.quote("allow_functions: [" + function + "]")
            + ".");
  }
}
