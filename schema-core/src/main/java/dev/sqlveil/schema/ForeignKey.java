package dev.sqlveil.schema;

import java.util.List;

/** A declared reference; {@code columns} and {@code targetColumns} pair up by position. */
public record ForeignKey(List<String> columns, QualifiedName target, List<String> targetColumns) {
  public ForeignKey {
    columns = List.copyOf(columns);
    targetColumns = List.copyOf(targetColumns);
  }
}
