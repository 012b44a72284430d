package dev.sqlveil.guard.engine;

import dev.sqlveil.guard.syntax.Code;
import dev.sqlveil.guard.syntax.Lexer;
import dev.sqlveil.guard.syntax.Phrase;
import dev.sqlveil.guard.syntax.Token;
import dev.sqlveil.schema.Dialect;
import java.util.List;

/**
 * DuckDB's tokens. Its versions have different tokenizers, and a pass before them that knows only
 * plain quotes, so whatever could be read in two ways is respelt or set apart with spaces.
 */
final class DuckDbLexer extends Lexer {
  private static final String OPERATOR_CHARACTERS = "+-*/<>=~!@#%^&|`?:";
  private static final List<String> SYMBOLS =
      Phrase.words(
          "!~~* !~~ ~~* ~~~ ->> <=> <-> :: := => -> <= >= <> != == << >> || // ** ~~ !~ @> <@ && ^@");

  DuckDbLexer(String source) {
    super(source);
  }

  @Override
  protected boolean skipComment() {
    if (sees("--")) {
      skipLine(true);
    } else if (sees("/*")) {
      skipNestedComment();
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
      String value = quoted(false);
      boolean afterWord = start > 0 && isNamePart(source.charAt(start - 1));
      return made(Token.Kind.STRING, start, value, afterWord ? singleQuoted(value) : null);
    }
    if (first == '"') {
      return named(quotedName());
    }
    if (isNameStart(first)) {
      return prefixedOrWord(start);
    }
    if (seesNumber()) {
      return number("", true);
    }
    if (first == '?' || (first == '$' && isDigit(peek(1)))) {
      return parameter();
    }
    String dollarQuoted = first == '$' ? dollarQuoted() : null;
    return dollarQuoted == null
        ? operator(start)
        : made(Token.Kind.STRING, start, dollarQuoted, singleQuoted(dollarQuoted));
  }

  private Token prefixedOrWord(int start) {
    char prefix = (char) (peek(0) | 0x20);
    if (peek(1) == '\'' && "enbx".indexOf(prefix) >= 0 && peek(0) < 0x80) {
      at++;
      String content = quoted(prefix == 'e');
      return made(
          prefix == 'e'
              ? Token.Kind.STRING
              : prefix == 'n' ? Token.Kind.PREFIXED_STRING : Token.Kind.BYTES,
          start,
          content,
          prefix + singleQuoted(content));
    }
    Token word = word();
    return named(
        word.key().isEmpty() || word.text().contains("$")
            ? made(Token.Kind.QUOTED_NAME, start, word.text(), Dialect.DUCKDB.quote(word.text()))
            : word);
  }

  private Token named(Token name) {
    if (name.text().regionMatches(true, 0, "unnamed_subquery", 0, 16)) {
      refuse(
          Code.UNSUPPORTED_SYNTAX,
          name.start(),
          "The engine gives this name to subqueries that have none.",
          "Give the subquery another alias.");
    }
    return name;
  }

  private Token operator(int start) {
    String text =
        SYMBOLS.stream().filter(this::sees).findFirst().orElse(source.substring(at, at + 1));
    at += text.length();
    // Apart from what follows, `*-` is two operators and `U&'a'` no Unicode string.
    boolean runsOn =
        OPERATOR_CHARACTERS.indexOf(text.charAt(0)) >= 0
            && (OPERATOR_CHARACTERS.indexOf(peek(0)) >= 0 || text.equals("&"));
    return new Token(Token.Kind.SYMBOL, start, at, text, text, runsOn ? text : null);
  }
}
