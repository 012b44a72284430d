/** The {@code sqlveil} command line. */
@NullMarked
package dev.sqlveil.cli;

import org.jspecify.annotations.NullMarked;
