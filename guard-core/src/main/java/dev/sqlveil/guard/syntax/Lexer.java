package dev.sqlveil.guard.syntax;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Splits text into statements and tokens. A subclass holds one engine's rules. Security-critical:
 * where a token ends here, it must end for the engine.
 */
public abstract class Lexer {
  private static final char BYTE_ORDER_MARK = '\uFEFF';

  private static final String[] CHARACTERS = new String[128];

  static {
    for (char c = 0; c < CHARACTERS.length; c++) {
      CHARACTERS[c] = String.valueOf(c);
    }
  }

  protected final String source;
  protected int at;
  private final char[] characters;
  private @Nullable Refusal fault;

  protected Lexer(String source) {
    this.source = source;
    this.characters = source.toCharArray();
    this.at = !source.isEmpty() && source.charAt(0) == BYTE_ORDER_MARK ? 1 : 0;
  }

  /** Moves past the comment that starts here, if one does. */
  protected abstract boolean skipComment();

  /** Reads the token that starts here. */
  protected abstract Token token();

  /** The next statement that holds anything, or null at the end of the text. */
  public final @Nullable Tokens nextStatement() {
    return statement(true);
  }

  /** As {@link #nextStatement}, but gives up at a fault, for a caller that will not read on. */
  public final @Nullable Tokens onlyStatement() {
    return statement(false);
  }

  /** Every token of a text from the catalog, whatever its faults or length. */
  public final List<Token> allTokens() {
    List<Token> tokens = new ArrayList<>();
    while (skipBlanks()) {
      tokens.add(token());
    }
    return tokens;
  }

  private @Nullable Tokens statement(boolean pastFaults) {
    List<Token> tokens = new ArrayList<>();
    fault = null;
    int depth = 0;
    while ((pastFaults || fault == null) && skipBlanks()) {
      if (source.charAt(at) == ';') {
        at++;
        if (!tokens.isEmpty() || fault != null) {
          break;
        }
      } else {
        depth += peek(0) == '(' ? 1 : peek(0) == ')' && depth > 0 ? -1 : 0;
        if (fault == null && depth > Limits.NESTING) {
          fault = Limits.tooDeep(at);
        } else if (fault == null && tokens.size() == Limits.TOKENS) {
          fault = Limits.exceeded(at, "tokens", Limits.TOKENS);
        }
        Token token = token();
        if (tokens.size() < Limits.TOKENS) {
          tokens.add(token);
        }
      }
    }
    if (tokens.isEmpty() && fault == null) {
      return null;
    }
    int end = tokens.isEmpty() ? at : tokens.get(tokens.size() - 1).end();
    tokens.add(new Token(Token.Kind.END, end, end, "", "", null));
    checkCharacters(tokens.get(0).start(), end);
    return new Tokens(source, tokens, fault, new BitSet());
  }

  // Drivers cut text at a NUL and turn half a surrogate pair into `?`.
  private void checkCharacters(int start, int end) {
    if (end - start > Limits.CHARACTERS) {
      fault = Limits.exceeded(start, "characters", Limits.CHARACTERS);
      return;
    }
    for (int i = start; i < end; ) {
      int point = Character.codePointAt(characters, i);
      if (point == 0 || (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE)) {
        refuse(
            Code.SYNTAX_ERROR,
            i,
            "The text holds a NUL or broken character.",
            "Write it as UTF-8 text.");
        return;
      }
      i += Character.charCount(point);
    }
  }

  private boolean skipBlanks() {
    while (at < source.length()) {
      if (isBlank(source.charAt(at))) {
        at++;
      } else if (!skipComment()) {
        return true;
      }
    }
    return false;
  }

  /** Notes a fault and reads on, so that a script's later statements are still found. */
  protected final void refuse(Code code, int offset, String reason, String hint) {
    if (fault == null) {
      fault = new Refusal(code, offset, reason, hint);
    }
  }

  protected final void unclosed(int start, String what) {
    refuse(Code.SYNTAX_ERROR, start, "This " + what + " is never closed.", "Close it.");
    at = source.length();
  }

  /** The character this far ahead, or NUL past the end. */
  protected final char peek(int ahead) {
    return at + ahead < characters.length ? characters[at + ahead] : 0;
  }

  protected final boolean sees(String text) {
    return peek(0) == text.charAt(0) && source.startsWith(text, at);
  }

  protected final void skipLine(boolean carriageReturnEndsIt) {
    while (at < source.length() && peek(0) != '\n' && !(carriageReturnEndsIt && peek(0) == '\r')) {
      at++;
    }
  }

  /** Moves past a block comment that does not nest. */
  protected final void skipBlockComment() {
    int close = source.indexOf("*/", at + 2);
    if (close < 0) {
      unclosed(at, "comment");
    } else {
      at = close + 2;
    }
  }

  /** Moves past a block comment that may hold others. */
  protected final void skipNestedComment() {
    int start = at;
    int depth = 0;
    do {
      int step = sees("/*") ? 1 : sees("*/") ? -1 : 0;
      depth += step;
      at += step == 0 ? 1 : 2;
    } while (depth > 0 && at < source.length());
    if (depth > 0) {
      unclosed(start, "comment");
    }
  }

  /** Reads {@code $tag$..$tag$} and returns its content; null if this {@code $} starts no tag. */
  protected final @Nullable String dollarQuoted() {
    int start = at;
    int length = 1;
    while (peek(length) != '$' && isNamePart(peek(length))) {
      length++;
    }
    if (peek(length) != '$') {
      return null;
    }
    String tag = source.substring(start, start + length + 1);
    // A tag holds no inner `$`, so each comparison ends by the next one and the search is linear.
    int close = source.indexOf(tag, start + tag.length());
    if (close < 0) {
      unclosed(start, "dollar quote");
      return "";
    }
    at = close + tag.length();
    return source.substring(start + tag.length(), close);
  }

  /**
   * Reads from an opening quote to its closing one, and returns what lies between. A doubled quote
   * comes back single. A backslash, where it escapes, stays with its character, except before the
   * quote itself.
   */
  protected final String quoted(boolean backslashEscapes) {
    int start = at;
    char quote = source.charAt(at++);
    StringBuilder content = new StringBuilder();
    while (at < source.length()) {
      char next = source.charAt(at++);
      if (next == '\\' && backslashEscapes && at < source.length()) {
        if (peek(0) != quote) {
          content.append(next);
        }
        content.append(source.charAt(at++));
      } else if (next != quote) {
        content.append(next);
      } else if (peek(0) == quote) {
        content.append(source.charAt(at++));
      } else {
        return content.toString();
      }
    }
    unclosed(start, "quote");
    return "";
  }

  protected final Token quotedName() {
    int start = at;
    return made(Token.Kind.QUOTED_NAME, start, quoted(false), null);
  }

  protected final Token made(Token.Kind kind, int start, String text, @Nullable String spelling) {
    return new Token(kind, start, at, text, "", spelling);
  }

  protected final Token word() {
    int start = at;
    boolean ascii = true;
    for (char next = peek(0); isNamePart(next); next = peek(0)) {
      if (next >= 0x80) {
        ascii = false;
        if (next == BYTE_ORDER_MARK || Character.isSpaceChar(next)) {
          refuse(
              Code.SYNTAX_ERROR,
              at,
              String.format("The text holds the invisible character U+%04X.", (int) next),
              "Replace it with a plain space.");
        }
      }
      at++;
    }
    String text = source.substring(start, at);
    return new Token(
        Token.Kind.WORD, start, at, text, ascii ? text.toUpperCase(Locale.ROOT) : "", null);
  }

  protected final boolean seesNumber() {
    return isDigit(peek(0)) || (peek(0) == '.' && isDigit(peek(1)));
  }

  /**
   * Reads a number. Engines disagree on where {@code 1e0FROM} ends, so a letter may not follow.
   *
   * @param radixLetters the letters that may follow a leading zero
   */
  protected final Token number(String radixLetters, boolean underscores) {
    int start = at;
    if (peek(0) == '0' && radixLetters.indexOf(peek(1)) >= 0 && isHexDigit(peek(2))) {
      at += 2;
      skipDigits(true, underscores);
    } else {
      skipDigits(false, underscores);
      if (peek(0) == '.') {
        at++;
        skipDigits(false, underscores);
      }
      int sign = peek(1) == '+' || peek(1) == '-' ? 1 : 0;
      if ((peek(0) == 'e' || peek(0) == 'E') && isDigit(peek(1 + sign))) {
        at += 1 + sign;
        skipDigits(false, underscores);
      }
    }
    refuseJunkAfter(start);
    return made(Token.Kind.NUMBER, start, source.substring(start, at), null);
  }

  /** Reads a parameter's sign and the digits after it. */
  protected final Token parameter() {
    int start = at++;
    skipDigits(false, false);
    if (at > start + 1) {
      refuseJunkAfter(start);
    }
    return made(Token.Kind.PARAMETER, start, source.substring(start, at), null);
  }

  private void refuseJunkAfter(int start) {
    if (isNamePart(peek(0)) || peek(0) == '.') {
      refuse(
          Code.SYNTAX_ERROR,
          start,
          "A number runs straight into other text.",
          "Put a space after the number, or quote the name.");
    }
  }

  private void skipDigits(boolean hexadecimal, boolean underscores) {
    int start = at;
    while (true) {
      int skip = underscores && at > start && peek(0) == '_' ? 1 : 0;
      if (!(hexadecimal ? isHexDigit(peek(skip)) : isDigit(peek(skip)))) {
        return;
      }
      at += skip + 1;
    }
  }

  /** Reads the first of these symbols that stands here, or else one character. */
  protected final Token symbol(List<String> longestFirst) {
    for (String symbol : longestFirst) {
      if (sees(symbol)) {
        return symbol(symbol.length());
      }
    }
    return symbol(1);
  }

  protected final Token symbol(int length) {
    int start = at;
    at += length;
    char first = source.charAt(start);
    String text =
        length == 1 && first < CHARACTERS.length ? CHARACTERS[first] : source.substring(start, at);
    if (text.equals("{")) {
      refuse(
          Code.UNSUPPORTED_SYNTAX,
          start,
          "JDBC and ODBC escapes in braces are not supported.",
          "Write the plain SQL that the escape stands for.");
    }
    return new Token(Token.Kind.SYMBOL, start, at, text, text, null);
  }

  /** Content between single quotes, with each quote in it doubled. */
  protected static String singleQuoted(String content) {
    return "'" + content.replace("'", "''") + "'";
  }

  protected static boolean isBlank(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
  }

  protected static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  protected static boolean isHexDigit(char c) {
    return isDigit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F');
  }

  protected static boolean isNameStart(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c >= 0x80;
  }

  protected static boolean isNamePart(char c) {
    return isNameStart(c) || isDigit(c) || c == '$';
  }
}
