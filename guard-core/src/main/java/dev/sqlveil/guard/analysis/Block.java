package dev.sqlveil.guard.analysis;

import dev.sqlveil.guard.syntax.Query;
import dev.sqlveil.guard.syntax.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is gathered about one SELECT while it is analysed. */
final class Block {

  /** A column used outside any aggregate, and the select item that uses it. */
  record BareUse(Value value, @Nullable Output item) {}

  final Query.Select select;
  final List<Output> outputs = new ArrayList<>();
  final Map<String, Value> windows = new HashMap<>(0);
  final List<BareUse> bareUses = new ArrayList<>();

  /** The values, and the select items, that GROUP BY holds constant. */
  final List<Value> groupKeys = new ArrayList<>(0);

  final Set<Output> groupedItems = new HashSet<>(0);

  /** The scope of the select list, once FROM is known. */
  Scope scope = Scope.EMPTY;

  @Nullable Output currentItem;
  int aggregateDepth;

  /** Whether the clause at hand sees one row per group. */
  boolean afterGrouping;

  /** A call of min or max on blinded data. */
  @Nullable Span blindedExtreme;

  Value blindedExtremeValue = Value.CONSTANT;

  /** The last set-returning call in the item at hand. */
  @Nullable Span setReturningCall;

  Block(Query.Select select) {
    this.select = select;
  }
}
