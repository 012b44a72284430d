/** An immutable description of a database. Knows no policy and holds no row data. */
@NullMarked
package dev.sqlveil.schema;

import org.jspecify.annotations.NullMarked;
