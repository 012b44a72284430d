package dev.sqlveil.testing;

/** A user of a test server. SQLite ignores it. */
public record Login(String user, String password) {
  /** Distinctive, so that a test can search a reply for either part. */
  static final Login ADMIN = new Login("fixture_admin", "fixture-pw-7391");
}
