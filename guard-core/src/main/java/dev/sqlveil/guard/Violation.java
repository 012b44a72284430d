package dev.sqlveil.guard;

/**
 * One reason why a statement is refused.
 *
 * @param code stable and documented, such as {@code masked_column_use}
 * @param hint what to write instead
 * @param line counted from 1
 * @param column counted from 1, in characters
 */
public record Violation(String code, String message, String hint, int line, int column) {}
