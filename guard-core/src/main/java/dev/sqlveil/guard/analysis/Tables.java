package dev.sqlveil.guard.analysis;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * What a FROM clause, or a part of one, makes visible.
 *
 * @param sources for qualified names
 * @param shape for bare names and {@code *}
 */
record Tables(List<Source> sources, Shape shape, Merging merging) {
  /** What USING and NATURAL have done to the columns, from least to most. */
  enum Merging {
    NONE,
    KNOWN_ORDER,
    UNKNOWN_ORDER
  }

  static final Tables NONE = new Tables(List.of(), new Shape(List.of(), null), Merging.NONE);

  static Tables of(Source source) {
    return new Tables(List.of(source), source.shape(), Merging.NONE);
  }

  boolean merged() {
    return merging != Merging.NONE;
  }

  Tables inUnknownOrder() {
    return new Tables(sources, shape, Merging.UNKNOWN_ORDER);
  }

  /** Both, side by side. */
  Tables and(Tables other) {
    return sources.isEmpty() && shape.fields().isEmpty()
        ? other
        : joined(other, concat(shape.fields(), other.shape.fields()), Merging.NONE);
  }

  Tables joined(Tables other, List<Field> fields, Merging merges) {
    Value own = shape.rest();
    Value theirs = other.shape.rest();
    Value rest = own == null ? theirs : theirs == null ? own : Value.anyOf(List.of(own, theirs));
    return new Tables(
        concat(sources, other.sources),
        new Shape(fields, rest),
        Collections.max(List.of(merges, merging, other.merging)));
  }

  /** The same, with one more name that only qualified references see. */
  Tables alsoNamed(Source source) {
    return new Tables(concat(sources, List.of(source)), shape, merging);
  }

  static <T> List<T> concat(List<T> first, List<T> second) {
    List<T> both = new ArrayList<>(first.size() + second.size());
    both.addAll(first);
    both.addAll(second);
    return both;
  }
}
