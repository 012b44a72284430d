package dev.sqlveil.guard;

/** A policy or settings file cannot be used. The message is for its owner and names the cause. */
public final class PolicyException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public PolicyException(String message) {
    super(message);
  }
}
