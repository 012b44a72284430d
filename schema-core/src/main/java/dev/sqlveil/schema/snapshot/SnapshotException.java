package dev.sqlveil.schema.snapshot;

/** A text is not a snapshot that this version can read. The message says where and why. */
public final class SnapshotException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  SnapshotException(String message) {
    super(message);
  }
}
