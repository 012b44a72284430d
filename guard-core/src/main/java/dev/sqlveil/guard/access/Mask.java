package dev.sqlveil.guard.access;

/**
 * Why a column is masked.
 *
 * @param byRule whether the policy asked for it, in which case {@code unmask} cannot lift it
 * @param lookup whether it may be compared for equality
 */
public record Mask(ColumnName column, String reason, boolean byRule, boolean lookup) {}
