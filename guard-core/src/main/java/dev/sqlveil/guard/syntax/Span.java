package dev.sqlveil.guard.syntax;

/** The tokens from index {@code from} up to, but not including, index {@code to}. */
public record Span(int from, int to) {}
