/** Runs what the guard allows on a real database. {@link GuardedDatabase} is the one door. */
@NullMarked
package dev.sqlveil.database;

import org.jspecify.annotations.NullMarked;
