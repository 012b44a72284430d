package dev.sqlveil.testing;

import org.opentest4j.TestAbortedException;

/** Skips a test whose program is not installed, except in CI, where that is a failure. */
public final class Prerequisites {
  private Prerequisites() {}

  public static void require(boolean present, String whatIsMissing) {
    if (present) {
      return;
    }
    if (Boolean.parseBoolean(System.getenv("CI"))) {
      throw new AssertionError("CI skips no engine: " + whatIsMissing);
    }
    throw new TestAbortedException(whatIsMissing);
  }
}
