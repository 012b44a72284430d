package dev.sqlveil.guard.syntax;

/** Ends the check of one statement. It is an answer, not a fault, so it has no stack trace. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int LONGEST_QUOTE = 80;

  private final Code code;
  private final int offset;
  private final String reason;
  private final String hint;

  public Refusal(Code code, int offset, String reason, String hint) {
    super(reason, null, false, false);
    this.code = code;
    this.offset = offset;
    this.reason = reason;
    this.hint = hint;
  }

  /** The caller's own words, short enough for a message. */
  public static String quote(String text) {
    return text.codePointCount(0, text.length()) <= LONGEST_QUOTE
        ? "`" + text + "`"
        : "`" + text.substring(0, text.offsetByCodePoints(0, LONGEST_QUOTE)) + "...`";
  }

  public Code code() {
    return code;
  }

  /** Where in the caller's text the trouble starts. */
  public int offset() {
    return offset;
  }

  public String reason() {
    return reason;
  }

  public String hint() {
    return hint;
  }
}
