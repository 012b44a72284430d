package dev.sqlveil.guard.access;

import dev.sqlveil.schema.QualifiedName;

/** A column of a table or view. */
public record ColumnName(QualifiedName relation, String name) {}
