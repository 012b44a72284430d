/** Text for people and spreadsheets, in which untrusted data stays text. */
@NullMarked
package dev.sqlveil.cli.output;

import org.jspecify.annotations.NullMarked;
