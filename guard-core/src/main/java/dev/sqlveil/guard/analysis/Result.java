package dev.sqlveil.guard.analysis;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a query yields.
 *
 * @param rest what any further column holds; null when the list is complete
 * @param block the SELECT, where the query is a single one
 */
record Result(List<Output> outputs, @Nullable Value rest, @Nullable Block block) {

  List<Value> values() {
    return outputs.stream().map(Output::value).toList();
  }

  boolean masked() {
    return outputs.stream().anyMatch(output -> output.value().masked());
  }

  /** Everything in it, as the inputs of one value. */
  Blend blend() {
    Blend blend = Blend.of(values()).varying();
    return rest == null ? blend : blend.add(rest);
  }
}
