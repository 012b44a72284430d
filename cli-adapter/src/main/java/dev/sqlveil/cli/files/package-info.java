/** Local files as a DuckDB database that can read nothing else. */
@NullMarked
package dev.sqlveil.cli.files;

import org.jspecify.annotations.NullMarked;
