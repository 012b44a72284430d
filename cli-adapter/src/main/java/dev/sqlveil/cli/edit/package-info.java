/** Changes to files that people also edit, which leave the rest of the text as it is. */
@NullMarked
package dev.sqlveil.cli.edit;

import org.jspecify.annotations.NullMarked;
