/** From a database URL, as people copy it from a console, to a pool of connections. */
@NullMarked
package dev.sqlveil.cli.jdbc;

import org.jspecify.annotations.NullMarked;
