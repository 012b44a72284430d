package dev.sqlveil.guard.analysis;

import java.util.ArrayList;
import java.util.List;

/**
 * What a FROM clause, or a part of one, makes visible.
 *
 * @param sources for qualified names
 * @param shape for bare names and {@code *}
 * @param merged whether USING or NATURAL has merged columns
 */
record Tables(List<Source> sources, Shape shape, boolean merged) {
  static final Tables NONE = new Tables(List.of(), new Shape(List.of(), null), false);

  static Tables of(Source source) {
    return new Tables(List.of(source), source.shape(), false);
  }

  /** Both, side by side. */
  Tables and(Tables other) {
    return sources.isEmpty() && shape.fields().isEmpty()
        ? other
        : joined(other, concat(shape.fields(), other.shape.fields()), false);
  }

  Tables joined(Tables other, List<Field> fields, boolean merges) {
    Value own = shape.rest();
    Value theirs = other.shape.rest();
    Value rest = own == null ? theirs : theirs == null ? own : Value.anyOf(List.of(own, theirs));
    return new Tables(
        concat(sources, other.sources), new Shape(fields, rest), merges || merged || other.merged);
  }

  /** The same, with one more name that only qualified references see. */
  Tables alsoNamed(Source source) {
    return new Tables(concat(sources, List.of(source)), shape, merged);
  }

  static <T> List<T> concat(List<T> first, List<T> second) {
    List<T> both = new ArrayList<>(first.size() + second.size());
    both.addAll(first);
    both.addAll(second);
    return both;
  }
}
