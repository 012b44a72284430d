package dev.sqlveil.redaction;

/**
 * Why a column is sensitive.
 *
 * @param reason for people, such as {@code "email" suggests contact details}
 */
public record Classification(Category category, String reason) {}
