package dev.sqlveil.guard.analysis;

import dev.sqlveil.guard.access.ColumnName;
import dev.sqlveil.guard.access.TypeFamily;
import dev.sqlveil.schema.QualifiedName;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one query does.
 *
 * @param columns null when their number is not known; none is masked then
 * @param sensitiveErrors whether the engine computes on masked data, which its errors might quote
 * @param comparedParameters the parameters that are compared with a lookup column of a type family
 */
public record Analysis(
    List<MaskedUse> maskedUses,
    @Nullable List<ResultColumn> columns,
    Set<QualifiedName> relations,
    Set<String> functions,
    Set<ColumnName> maskedColumns,
    boolean readsMaskedRelation,
    boolean sensitiveErrors,
    List<ComparedParameter> comparedParameters) {

  /** One column of the result. */
  public record ResultColumn(
      String name, boolean secret, boolean blinded, boolean lookup, Set<ColumnName> sources) {}

  /** A parameter, counted from 0, whose value must be of a type family. */
  public record ComparedParameter(int index, int offset, TypeFamily family) {}
}
