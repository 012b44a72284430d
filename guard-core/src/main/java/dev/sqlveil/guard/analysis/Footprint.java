package dev.sqlveil.guard.analysis;

import dev.sqlveil.schema.QualifiedName;
import java.util.LinkedHashSet;
import java.util.Set;

/** What a query or a view touches, through views too. */
final class Footprint {
  final Set<QualifiedName> relations = new LinkedHashSet<>();
  final Set<String> functions = new LinkedHashSet<>();
  boolean readsMasked;

  /** Whether the engine computes on masked data, which its errors might then quote. */
  boolean computesOnSecrets;

  int viewDepth;

  void add(Footprint other) {
    relations.addAll(other.relations);
    functions.addAll(other.functions);
    readsMasked |= other.readsMasked;
    computesOnSecrets |= other.computesOnSecrets;
    viewDepth = Math.max(viewDepth, other.viewDepth);
  }
}
