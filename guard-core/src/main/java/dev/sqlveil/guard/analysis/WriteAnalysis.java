package dev.sqlveil.guard.analysis;

import dev.sqlveil.schema.QualifiedName;
import java.util.Set;

/**
 * What one write does.
 *
 * @param cascades the other tables that foreign keys may carry the change to
 */
public record WriteAnalysis(Analysis reads, QualifiedName target, Set<QualifiedName> cascades) {}
