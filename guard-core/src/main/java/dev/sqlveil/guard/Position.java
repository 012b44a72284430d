package dev.sqlveil.guard;

/** A place in the caller's text. Both numbers count from 1; a column is a count of characters. */
public record Position(int line, int column) {}
