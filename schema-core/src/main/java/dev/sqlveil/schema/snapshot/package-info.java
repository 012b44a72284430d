/** Catalogs as files, and the differences between two catalogs. */
@NullMarked
package dev.sqlveil.schema.snapshot;

import org.jspecify.annotations.NullMarked;
