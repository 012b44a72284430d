/** A record of each call that holds no SQL, values or URLs, and a file to keep the records in. */
@NullMarked
package dev.sqlveil.database.audit;

import org.jspecify.annotations.NullMarked;
