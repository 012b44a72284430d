package dev.sqlveil.database;

import dev.sqlveil.schema.Fingerprint;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A checked statement on its way to the engine.
 *
 * @param parameters one for each {@code ?}, in order
 * @param maxRows no more than these will be read
 * @param rowByRow whether rows are so large that the driver must hold only one at a time
 * @param plan whether it asks for a plan in place of rows
 * @param readsMasks whether it names a table with masked columns
 * @param fingerprint what has to hold of the schema before rows or an error are released
 */
record Query(
    String sql,
    List<@Nullable Object> parameters,
    int maxRows,
    boolean rowByRow,
    boolean plan,
    boolean readsMasks,
    Schema schema,
    Fingerprint fingerprint) {}
