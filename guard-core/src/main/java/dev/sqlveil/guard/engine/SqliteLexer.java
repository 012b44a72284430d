package dev.sqlveil.guard.engine;

import dev.sqlveil.guard.syntax.Code;
import dev.sqlveil.guard.syntax.Lexer;
import dev.sqlveil.guard.syntax.Token;
import java.util.List;

/** SQLite's tokens. */
final class SqliteLexer extends Lexer {
  private static final List<String> SYMBOLS =
      List.of("->>", "->", "<=", ">=", "<>", "!=", "==", "<<", ">>", "||");

  SqliteLexer(String source) {
    super(source);
  }

  @Override
  protected boolean skipComment() {
    if (sees("--")) {
      skipLine(false);
    } else if (sees("/*")) {
      // SQLite lets the end of the text close a comment.
      int close = source.indexOf("*/", at + 2);
      at = close < 0 ? source.length() : close + 2;
    } else {
      return false;
    }
    return true;
  }

  @Override
  protected Token token() {
    int start = at;
    char first = peek(0);
    if (first == '\'') {
      return made(Token.Kind.STRING, start, quoted(false), null);
    }
    if (first == '"' || first == '`') {
      return quotedName();
    }
    if (first == '[') {
      return bracketed(start);
    }
    if ((first == 'x' || first == 'X') && peek(1) == '\'') {
      at++;
      if (!quoted(false).chars().allMatch(c -> isHexDigit((char) c))) {
        refuse(
            Code.SYNTAX_ERROR,
            start,
            "A blob literal holds something other than digits.",
            "Write only digits in it.");
      }
      return made(Token.Kind.BYTES, start, "", null);
    }
    if (first == '?' || (first == '$' && isDigit(peek(1)))) {
      return parameter();
    }
    if (first == '$' || first == '@' || first == '#') {
      // `$v(')` is one token to SQLite.
      refuse(
          Code.UNSUPPORTED_SYNTAX,
          start,
          "This style of parameter is not supported.",
          "Write `?`.");
    }
    if (seesNumber()) {
      return number("xX", true);
    }
    return isNameStart(first) ? word() : symbol(SYMBOLS);
  }

  private Token bracketed(int start) {
    int close = source.indexOf(']', start);
    if (close < 0) {
      unclosed(start, "bracket");
      return made(Token.Kind.QUOTED_NAME, start, "", null);
    }
    at = close + 1;
    return made(Token.Kind.QUOTED_NAME, start, source.substring(start + 1, close), null);
  }
}
