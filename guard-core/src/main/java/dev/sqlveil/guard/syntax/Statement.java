package dev.sqlveil.guard.syntax;

/** A parsed query, and the edits that make the text for the engine. */
public record Statement(Tokens tokens, Query query, Rewrite rewrite) {}
