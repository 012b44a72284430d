package dev.sqlveil.cli.jdbc;

/** A database URL cannot be used. The message names the cause and repeats no value of the URL. */
public final class UrlException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  UrlException(String message) {
    super(message);
  }
}
