package dev.sqlveil.redaction;

/**
 * Text after redaction.
 *
 * @param count how many values were hidden; when 0, {@code text} is the input itself
 */
public record Redacted(String text, int count) {}
