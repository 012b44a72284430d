package dev.sqlveil.guard.analysis;

import dev.sqlveil.guard.access.ColumnName;
import dev.sqlveil.guard.access.Mask;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gathers what is known about the inputs of a value. */
final class Blend {
  boolean secret;
  boolean blinded;
  boolean maybeRecord;
  Set<Mask> masks = Set.of();
  Set<ColumnName> sources = Set.of();
  @Nullable Row row = Row.CONSTANT;
  private boolean ownsMasks;
  private boolean ownsSources;

  static Blend of(List<Value> values) {
    Blend blend = new Blend();
    for (Value value : values) {
      blend.add(value);
    }
    return blend;
  }

  // Most values have one input, so a set is shared until a second one adds to it.
  Blend add(Value value) {
    secret |= value.secret;
    blinded |= value.blinded;
    maybeRecord |= value.maybeRecord;
    if (value.row != Row.CONSTANT) {
      row = row == Row.CONSTANT || row == value.row ? value.row : null;
    }
    if (masks.isEmpty()) {
      masks = value.masks;
    } else if (!masks.containsAll(value.masks)) {
      masks = ownsMasks ? masks : new LinkedHashSet<>(masks);
      ownsMasks = true;
      masks.addAll(value.masks);
    }
    if (sources.isEmpty()) {
      sources = value.sources;
    } else if (!sources.containsAll(value.sources)) {
      sources = ownsSources ? sources : new HashSet<>(sources);
      ownsSources = true;
      sources.addAll(value.sources);
    }
    return this;
  }

  /** No single row determines the result. */
  Blend varying() {
    row = null;
    return this;
  }

  Blend maybeRecord() {
    maybeRecord = true;
    return this;
  }

  Blend blind() {
    secret = false;
    blinded = true;
    return this;
  }

  Blend withoutSecret() {
    secret = false;
    if (!blinded) {
      masks = Set.of();
      ownsMasks = false;
    }
    return this;
  }

  /** Makes this the real content of a masked column, or with null, of a clear one. */
  Blend maskedBy(@Nullable Mask mask) {
    secret = mask != null;
    blinded = false;
    masks = mask == null ? Set.of() : Set.of(mask);
    ownsMasks = false;
    return this;
  }

  Value value() {
    return new Value(this, false, null, null, null);
  }
}
