package dev.sqlveil.guard.analysis;

import dev.sqlveil.guard.access.ColumnName;
import dev.sqlveil.guard.access.Mask;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the guard knows about the value of an expression. Immutable; compared by identity. */
final class Value {
  static final Value CONSTANT = new Blend().value();
  static final Value UNKNOWN = new Blend().varying().maybeRecord().value();

  /** The engine holds real masked data here, and must not compute on it. */
  final boolean secret;

  /** Computed from blinded data, so meaningless: it may only flow to the output. */
  final boolean blinded;

  /** A bare column that the owner lets callers compare for equality. */
  final boolean lookup;

  final Set<Mask> masks;
  final Set<ColumnName> sources;

  /** Known for a column passed on bare, and for a few constants. */
  final @Nullable String type;

  /** The one row that determines this value, if there is one. */
  final @Nullable Row row;

  /** The column of that row which this value is, unchanged. */
  final @Nullable String column;

  /** The fields of a whole row. */
  final @Nullable List<Field> fields;

  /** Whether it, or an element of it, may spread over several columns in FROM. */
  final boolean maybeRecord;

  Value(
      Blend blend,
      boolean lookup,
      @Nullable String type,
      @Nullable String column,
      @Nullable List<Field> fields) {
    this.secret = blend.secret;
    this.blinded = blend.blinded;
    this.masks = blend.masks;
    this.sources = blend.sources;
    this.row = blend.row;
    this.maybeRecord = blend.maybeRecord;
    this.lookup = lookup;
    this.type = type;
    this.column = column;
    this.fields = fields;
  }

  boolean masked() {
    return secret || blinded;
  }

  boolean isColumnOf(Row owner, String name) {
    return row == owner && name.equals(column) && (!masked() || lookup);
  }

  boolean identifiesRow() {
    return row != null && row.isIdentifiedBy(List.of(this));
  }

  /** Whether this is a masked column itself, which {@code lookup} could list. */
  boolean isBareSecret() {
    return secret && !blinded && type != null;
  }

  /** What remains once the masked data in it is replaced by NULL. */
  Value blind() {
    return new Blend().add(this).blind().value();
  }

  /** What {@code IS NULL} and {@code count} see of it. */
  Value nullness() {
    return new Blend().add(this).withoutSecret().value();
  }

  Value withType(String newType) {
    return new Value(new Blend().add(this), false, newType, null, null);
  }

  Value onRow(@Nullable Row other) {
    Blend blend = new Blend().add(this);
    blend.row = other;
    return new Value(blend, lookup, type, column, fields);
  }

  /** One of several columns, none of which the engine will convert. Empty if it might. */
  static Optional<Value> alike(List<Value> values) {
    Value first = values.get(0);
    if (!values.stream()
        .allMatch(
            value ->
                value.isBareSecret()
                    && !Objects.equals(value.type, "")
                    && Objects.equals(value.type, first.type))) {
      return Optional.empty();
    }
    return Optional.of(
        new Value(
            Blend.of(values).varying(),
            values.stream().allMatch(value -> value.lookup),
            first.type,
            null,
            null));
  }

  /** One of several values, without knowing which. */
  static Value anyOf(List<Value> values) {
    Value first = values.get(0);
    for (Value value : values) {
      if (value != first) {
        return Blend.of(values).value();
      }
    }
    return first;
  }
}
