package dev.sqlveil.schema;

import java.util.List;

/**
 * A declared reference; {@code columns} and {@code targetColumns} pair up by position.
 *
 * @param cascades whether deleting or updating a target row may change the referring rows: CASCADE,
 *     SET NULL or SET DEFAULT. Also true where the login may not see the key's actions.
 */
public record ForeignKey(
    List<String> columns, QualifiedName target, List<String> targetColumns, boolean cascades) {
  public ForeignKey {
    columns = List.copyOf(columns);
    targetColumns = List.copyOf(targetColumns);
  }

  /** A key that does not cascade. */
  public ForeignKey(List<String> columns, QualifiedName target, List<String> targetColumns) {
    this(columns, target, targetColumns, false);
  }
}
