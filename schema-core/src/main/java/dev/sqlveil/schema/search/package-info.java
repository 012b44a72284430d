/** Finding one's way around a catalog: name lookup, ranked search, join paths, a map and DDL. */
@NullMarked
package dev.sqlveil.schema.search;

import org.jspecify.annotations.NullMarked;
