package dev.sqlveil.database;

import dev.sqlveil.schema.Fingerprint;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A checked statement on its way to the engine.
 *
 * @param parameters one for each {@code ?}, in order
 * @param maxRows no more than these will be read
 * @param fingerprint what has to hold of the schema before rows or an error are released
 */
record Query(
    String sql,
    List<@Nullable Object> parameters,
    int maxRows,
    Set<Trait> traits,
    Schema schema,
    Fingerprint fingerprint) {

  enum Trait {
    /** It asks for a plan in place of rows. */
    PLAN,
    /** Its text keeps to {@link Query#maxRows}. */
    LIMITED_IN_TEXT,
    /** Rows are so large that the driver must hold only one at a time. */
    ROW_BY_ROW,
    /** It names a table with masked columns. */
    READS_MASKS,
    /** It reads a view, or calls a function that the engine does not ship. */
    MAY_RUN_USERS_CODE
  }

  boolean has(Trait trait) {
    return traits.contains(trait);
  }
}
