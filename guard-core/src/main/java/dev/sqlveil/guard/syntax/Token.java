package dev.sqlveil.guard.syntax;

import org.jspecify.annotations.Nullable;

/**
 * One token, as the engine reads it.
 *
 * @param text a name without its quotes, folded where the engine folds; otherwise the content
 * @param key what the grammar matches: a word in upper case, or a symbol; empty for anything else
 * @param spelling what the engine gets in place of the caller's characters, where those could be
 *     read in two ways
 */
public record Token(
    Kind kind, int start, int end, String text, String key, @Nullable String spelling) {

  /** The classes of token. */
  public enum Kind {
    WORD,
    QUOTED_NAME,
    STRING,
    /** A string with a character set before it. */
    PREFIXED_STRING,
    /** A literal of bits or hexadecimal digits. */
    BYTES,
    NUMBER,
    PARAMETER,
    SYMBOL,
    END
  }

  public boolean is(String word) {
    // Nearly every test fails, and the cached hashes say so at once.
    return key.hashCode() == word.hashCode() && key.equals(word);
  }

  public boolean isText() {
    return kind == Kind.STRING || kind == Kind.PREFIXED_STRING;
  }

  public boolean isName() {
    return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
  }
}
