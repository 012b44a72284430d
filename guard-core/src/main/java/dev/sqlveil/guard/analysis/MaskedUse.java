package dev.sqlveil.guard.analysis;

import dev.sqlveil.guard.access.Mask;
import java.util.Set;

/**
 * A use of masked data that is refused.
 *
 * @param user what would decide rows with it, such as "WHERE"
 * @param rewrite what to write instead
 * @param lookupWouldDo whether listing the columns under {@code lookup} would allow this use
 */
public record MaskedUse(
    int offset, Set<Mask> masks, String user, String rewrite, boolean lookupWouldDo) {}
