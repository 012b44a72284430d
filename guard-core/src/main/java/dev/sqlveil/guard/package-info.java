/** Judges SQL text against a catalog and a policy. Does no I/O beyond reading a policy file. */
@NullMarked
package dev.sqlveil.guard;

import org.jspecify.annotations.NullMarked;
