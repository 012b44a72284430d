package dev.sqlveil.guard.syntax;

/** How much one statement may ask of the guard. */
public final class Limits {
  public static final int CHARACTERS = 1 << 20;
  public static final int TOKENS = 100_000;
  public static final int NESTING = 200;
  public static final int VIEW_DEPTH = 64;
  public static final int COLUMNS = 4096;
  public static final int PARAMETERS = 65_535;

  /** Names compared and columns copied; bounds the shapes that are not linear in their text. */
  public static final int STEPS = 20_000_000;

  private Limits() {}

  public static Refusal tooDeep(int offset) {
    return exceeded(offset, "levels of nesting", NESTING);
  }

  public static Refusal exceeded(int offset, String what, int limit) {
    return new Refusal(
        Code.LIMIT_EXCEEDED,
        offset,
        "The statement is past the limit of " + limit + " " + what + ".",
        "Split it into smaller, flatter queries.");
  }
}
