package dev.sqlveil.guard.analysis;

import java.util.Collection;
import java.util.List;

/** One mention of a table in FROM. Two mentions of the same table are different rows. */
final class Row {
  /** The row of a value that depends on no row at all. */
  static final Row CONSTANT = new Row(List.of(List.of()));

  /** The sets of columns that each identify the row. */
  final List<List<String>> keys;

  Row(List<List<String>> keys) {
    this.keys = keys;
  }

  /** Whether these values, taken together, hold one of this row's keys. */
  boolean isIdentifiedBy(Collection<Value> values) {
    return keys.stream()
        .anyMatch(
            key ->
                key.stream()
                    .allMatch(
                        column ->
                            values.stream().anyMatch(value -> value.isColumnOf(this, column))));
  }
}
