package dev.sqlveil.guard;

/** The verdict on one statement of a script, and the line on which the statement starts. */
public record StatementVerdict(int line, Verdict verdict) {}
