package dev.sqlveil.mcp;

import dev.sqlveil.database.GuardedDatabase;
import dev.sqlveil.schema.Dialect;

/** A database under the name that tools take as {@code connection}. */
public record NamedDatabase(String name, Dialect dialect, GuardedDatabase database) {}
