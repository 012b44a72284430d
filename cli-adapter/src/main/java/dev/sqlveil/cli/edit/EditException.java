package dev.sqlveil.cli.edit;

/** A text cannot be changed safely. The message quotes none of its values. */
public final class EditException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  EditException(String message) {
    super(message);
  }
}
