/** Small programs that embed the libraries. */
@NullMarked
package dev.sqlveil.examples;

import org.jspecify.annotations.NullMarked;
