package dev.sqlveil.guard.analysis;

import dev.sqlveil.guard.engine.Engine;
import dev.sqlveil.guard.engine.Identifier;
import dev.sqlveil.guard.syntax.Code;
import dev.sqlveil.guard.syntax.Expr;
import dev.sqlveil.guard.syntax.Query;
import dev.sqlveil.guard.syntax.Refusal;
import dev.sqlveil.guard.syntax.Span;
import dev.sqlveil.guard.syntax.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The content of OVER, and the entries of a WINDOW clause. */
final class Windows {
  /** One partition, from a key that no optimiser can drop as a constant. */
  private static final String ONE_PARTITION = "PARTITION BY rand() < 2 ";

  private static final String ALL_ROWS =
      " ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING";

  private static final Set<String> FRAMELESS = Set.of("row_number", "ntile");

  /** The engine refuses these without an ORDER BY, so ours must not stand in for the caller's. */
  private static final Set<String> NEED_ORDER =
      Set.of("rank", "dense_rank", "percent_rank", "cume_dist", "lag", "lead");

  private final Pass pass;
  private final List<Block> keyless = new ArrayList<>(0);

  Windows(Pass pass) {
    this.pass = pass;
  }

  /** The scope of a window's keys, and of the arguments of a call over it. */
  Scope scope(Scope ofCall) {
    return ofCall.block() != null && pass.has(Engine.Trait.ALIASES_IN_EXPRESSIONS)
        ? ofCall.seeing(Scope.Aliases.ALONGSIDE)
        : ofCall;
  }

  /** {@code call} is null for an entry of the WINDOW clause. */
  Value value(Expr.Window window, Expr.@Nullable Call call, Scope scope, Span at) {
    Scope keys = scope(scope);
    Blend blend = pass.expressions.operands(window.others(), keys);
    window.partitionBy().forEach(expr -> blend.add(pass.calls.key(expr, keys)));
    Block block = scope.block();
    if (window.base() != null) {
      blend.add(named(window.base(), block, at));
    } else if (block != null
        && window.partitionBy().isEmpty()
        && !window.ordered()
        && pass.has(Engine.Trait.KEYLESS_WINDOWS_SORT)) {
      keyless.add(block);
      int opening = window.span().from();
      pass.rewrite.replace(new Span(opening, opening + 1), () -> "(" + key(window, call, block));
    }
    return blend.value();
  }

  /**
   * Refuses a view whose windows would need a key, since its body cannot be rewritten.
   *
   * @param addsMask whether the view has a masked column that is clear in its body
   */
  void checkView(boolean addsMask) {
    if (keyless.stream().anyMatch(block -> addsMask || mayStoreMask(block))) {
      throw pass.refusal(
          Code.UNREADABLE_VIEW,
          pass.statement,
          "a window with no PARTITION BY or ORDER BY may sort its rows by a masked column",
          "");
    }
  }

  private boolean mayStoreMask(Block block) {
    return !pass.maskedColumns.isEmpty()
        || block.outputs.stream().anyMatch(output -> output.value().masked());
  }

  /** {@code SELECT email, count(*) OVER ()} would come back in the order of the addresses. */
  private String key(Expr.Window window, Expr.@Nullable Call call, Block block) {
    if (!mayStoreMask(block)) {
      return "";
    }
    if (call == null || window.span().to() - window.span().from() > 2 || !takesOrder(call)) {
      return ONE_PARTITION;
    }
    // Rows that tie come in the order of their addresses in memory, which varies from run to run.
    return clearColumn(block)
        .map(name -> "ORDER BY " + name + (FRAMELESS.contains(Calls.name(call)) ? "" : ALL_ROWS))
        .orElse(ONE_PARTITION);
  }

  private static boolean takesOrder(Expr.Call call) {
    String name = Calls.name(call);
    return !name.equals("median") && !NEED_ORDER.contains(name) && call.modifiers().isEmpty();
  }

  private Optional<String> clearColumn(Block block) {
    return block.outputs.stream()
        .filter(output -> output.value().column != null && !output.value().masked())
        .findFirst()
        .map(output -> output.name)
        .filter(name -> block.outputs.stream().filter(each -> each.name.maybe(name)).count() == 1)
        .filter(
            name ->
                block.scope.tables().shape().fields().stream()
                    .noneMatch(field -> field.value().masked() && field.name().maybe(name)))
        .map(name -> pass.quote(name.text()));
  }

  /** Analyses an entry of the WINDOW clause, once. */
  Value named(Token name, @Nullable Block block, Span at) {
    Identifier wanted = pass.identifier(name);
    Value known = block == null ? null : block.windows.get(wanted.loose());
    if (known != null) {
      return known;
    }
    List<Query.NamedWindow> declared = block == null ? List.of() : block.select.windows();
    pass.spend(declared.size(), at);
    List<Query.NamedWindow> matches =
        declared.stream().filter(window -> pass.identifier(window.name()).maybe(wanted)).toList();
    if (block == null || matches.isEmpty()) {
      throw new Refusal(
          Code.SYNTAX_ERROR,
          name.start(),
          "There is no window " + Refusal.quote(name.text()) + ".",
          "Declare it in a WINDOW clause.");
    }
    // A window that refers to itself is the engine's to refuse.
    block.windows.put(wanted.loose(), Value.CONSTANT);
    pass.descend(at);
    Value value =
        Blend.of(
                matches.stream()
                    .map(match -> value(match.window(), null, block.scope, at))
                    .toList())
            .value();
    pass.ascend();
    block.windows.put(wanted.loose(), value);
    return value;
  }
}
