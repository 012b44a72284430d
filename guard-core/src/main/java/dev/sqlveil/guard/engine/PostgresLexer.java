package dev.sqlveil.guard.engine;

import dev.sqlveil.guard.syntax.Code;
import dev.sqlveil.guard.syntax.Lexer;
import dev.sqlveil.guard.syntax.Phrase;
import dev.sqlveil.guard.syntax.Token;
import dev.sqlveil.schema.Dialect;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * PostgreSQL's tokens. Strings are respelt so that they end at the same place for the driver and
 * under either setting of {@code standard_conforming_strings}.
 */
final class PostgresLexer extends Lexer {
  private static final String OPERATOR_CHARACTERS = "+-*/<>=~!@#%^&|`?";
  private static final String NON_STANDARD_CHARACTERS = "~!@#%^&|`?";
  private static final List<String> BESIDE_PARAMETERS =
      Phrase.words("= < > <= >= <> != + - * / % ||");
  private static final List<String> PUNCTUATION = List.of("::", ":=");
  private static final int LONGEST_NAME_BYTES = 63;

  PostgresLexer(String source) {
    super(source);
  }

  @Override
  protected boolean skipComment() {
    if (sees("--")) {
      skipLine(true);
      return true;
    }
    if (!sees("/*")) {
      return false;
    }
    if (sees("/*+")) {
      refuse(
          Code.UNSUPPORTED_SYNTAX, at, "Hint comments are not supported.", "Remove the comment.");
    }
    skipNestedComment();
    return true;
  }

  @Override
  protected Token token() {
    int start = at;
    char first = peek(0);
    if (first == '\'') {
      return string(start, strings(false));
    }
    if (first == '"') {
      return name(start, quoted(false), false);
    }
    if (isNameStart(first)) {
      return prefixedOrWord(start);
    }
    if (seesNumber()) {
      return number("xXoObB", true);
    }
    if (first == '?' && isDigit(peek(1))) {
      return parameter();
    }
    if (first == '$') {
      return isDigit(peek(1)) ? parameter() : dollarSign(start);
    }
    return OPERATOR_CHARACTERS.indexOf(first) >= 0 ? operator() : symbol(PUNCTUATION);
  }

  private Token prefixedOrWord(int start) {
    char prefix = (char) (peek(0) | 0x20);
    if (prefix == 'u' && peek(1) == '&' && (peek(2) == '\'' || peek(2) == '"')) {
      at += 2;
      return peek(0) == '"'
          ? name(start, unicode(start, quoted(false)), true)
          : string(start, unicode(start, strings(false)));
    }
    if (peek(1) == '\'' && "enbx".indexOf(prefix) >= 0) {
      at++;
      String content = strings(prefix == 'e');
      return switch (prefix) {
        case 'e' -> made(Token.Kind.STRING, start, content, "E" + singleQuoted(content));
        case 'n' -> made(Token.Kind.PREFIXED_STRING, start, content, "NCHAR " + spelling(content));
        default -> bits(start, prefix, content);
      };
    }
    Token word = word();
    String folded = Identifier.asciiLower(word.text());
    if (word.key().isEmpty() || folded.contains("$") || folded.length() > LONGEST_NAME_BYTES) {
      // How these fold depends on the server's encoding, and the driver may see a dollar quote.
      return name(start, folded, true);
    }
    return new Token(Token.Kind.WORD, start, at, folded, word.key(), null);
  }

  private Token bits(int start, char prefix, String digits) {
    if (!digits.chars().allMatch(c -> isHexDigit((char) c))) {
      refuse(
          Code.SYNTAX_ERROR,
          start,
          "A bit string holds something other than digits.",
          "Write only digits in it.");
    }
    return made(Token.Kind.BYTES, start, digits, prefix + singleQuoted(digits));
  }

  private Token name(int start, String name, boolean respell) {
    String kept = name.substring(0, Math.min(name.length(), LONGEST_NAME_BYTES + 1));
    while (kept.getBytes(StandardCharsets.UTF_8).length > LONGEST_NAME_BYTES) {
      kept = kept.substring(0, kept.offsetByCodePoints(kept.length(), -1));
    }
    if (kept.isEmpty()) {
      refuse(
          Code.SYNTAX_ERROR, start, "A quoted name is empty.", "Write a string in single quotes.");
    }
    return made(
        Token.Kind.QUOTED_NAME,
        start,
        kept,
        respell || !kept.equals(name) ? Dialect.POSTGRESQL.quote(kept) : null);
  }

  /** Reads a string and those that continue it on later lines, which keep its kind of escapes. */
  private String strings(boolean backslashEscapes) {
    int start = at;
    StringBuilder content = new StringBuilder(quoted(backslashEscapes));
    while (continues()) {
      if (backslashEscapes
          && content.indexOf("\\", Math.max(0, content.length() - 3)) >= 0
          && isHexDigit(peek(1))
          && !isNameStart(content.charAt(content.length() - 1))) {
        refuse(
            Code.UNSUPPORTED_SYNTAX,
            start,
            "A string continues on a new line in the middle of an escape.",
            "Write it as one string.");
      }
      content.append(quoted(backslashEscapes));
    }
    return content.toString();
  }

  private boolean continues() {
    int end = at;
    boolean newLine = false;
    while (isBlank(peek(0)) || sees("--")) {
      if (sees("--")) {
        skipLine(true);
      } else {
        newLine |= peek(0) == '\n' || peek(0) == '\r';
        at++;
      }
    }
    if (newLine && peek(0) == '\'') {
      return true;
    }
    at = end;
    return false;
  }

  private Token string(int start, String value) {
    String spelling = spelling(value);
    boolean asWritten = at - start == spelling.length() && source.startsWith(spelling, start);
    return made(Token.Kind.STRING, start, value, asWritten ? null : spelling);
  }

  private static String spelling(String value) {
    return value.contains("\\")
        ? "E" + singleQuoted(value.replace("\\", "\\\\"))
        : singleQuoted(value);
  }

  private Token dollarSign(int start) {
    String content = dollarQuoted();
    return content == null ? symbol(1) : string(start, content);
  }

  /** Decodes the content of {@code U&'..'}, after reading its UESCAPE clause. */
  private String unicode(int start, String content) {
    char escape = escapeCharacter();
    StringBuilder value = new StringBuilder();
    for (int i = 0; i < content.length(); i++) {
      if (content.charAt(i) != escape) {
        value.append(content.charAt(i));
      } else if (i + 1 < content.length() && content.charAt(i + 1) == escape) {
        value.append(content.charAt(++i));
      } else {
        int from = content.startsWith("+", i + 1) ? i + 2 : i + 1;
        int to = from + (from == i + 2 ? 6 : 4);
        boolean digits =
            to <= content.length()
                && content.substring(from, to).chars().allMatch(c -> isHexDigit((char) c));
        int point = digits ? Integer.parseInt(content, from, to, 16) : 0;
        value.appendCodePoint(Character.isValidCodePoint(point) ? point : 0);
        i = to - 1;
      }
    }
    if (value
        .codePoints()
        .anyMatch(point -> point == 0 || Character.getType(point) == Character.SURROGATE)) {
      refuse(
          Code.SYNTAX_ERROR,
          start,
          "A Unicode escape is not valid.",
          "Write the character itself.");
    }
    return value.toString();
  }

  private char escapeCharacter() {
    int end = at;
    skipSpaces();
    if (source.regionMatches(true, at, "UESCAPE", 0, 7)) {
      at += 7;
      skipSpaces();
      if (peek(0) == '\'' && peek(1) != '\'' && peek(2) == '\'' && peek(3) != '\'') {
        at += 3;
        return source.charAt(at - 2);
      }
    }
    at = end;
    return '\\';
  }

  private void skipSpaces() {
    while (isBlank(peek(0))) {
      at++;
    }
  }

  private Token operator() {
    int length = 1;
    boolean standard = NON_STANDARD_CHARACTERS.indexOf(peek(0)) < 0;
    while (length <= LONGEST_NAME_BYTES
        && OPERATOR_CHARACTERS.indexOf(peek(length)) >= 0
        && !source.startsWith("--", at + length)
        && !source.startsWith("/*", at + length)) {
      standard &= NON_STANDARD_CHARACTERS.indexOf(peek(length++)) < 0;
    }
    if (length > LONGEST_NAME_BYTES) {
      refuse(Code.SYNTAX_ERROR, at, "This operator is too long.", "Put spaces between operators.");
    }
    // `a=-1` is two operators, but `@-` is one.
    while (standard && length > 1 && (peek(length - 1) == '+' || peek(length - 1) == '-')) {
      length--;
    }
    length = lengthBesideParameter(source.substring(at, at + length));
    if (length > 1 && source.substring(at, at + length).contains("??")) {
      refuse(
          Code.UNSUPPORTED_SYNTAX,
          at,
          "`??` is a JDBC escape, not SQL.",
          "Write the operator with one `?`.");
    }
    return symbol(length);
  }

  /**
   * In `id=?` and `?+1`, the `?` is a JDBC parameter. Between operands, `?-` and `?||` are
   * operators.
   */
  private int lengthBesideParameter(String run) {
    int mark = run.indexOf('?');
    if (mark > 0) {
      return BESIDE_PARAMETERS.contains(run.substring(0, mark)) ? mark : run.length();
    }
    boolean geometric = (run.equals("?-") || run.equals("?||")) && !afterOperator();
    int next = run.indexOf('?', 1);
    return mark == 0
            && !geometric
            && BESIDE_PARAMETERS.contains(run.substring(1, next < 0 ? run.length() : next))
        ? 1
        : run.length();
  }

  private boolean afterOperator() {
    int end = at;
    while (end > 0 && isBlank(source.charAt(end - 1))) {
      end--;
    }
    return end > 0
        && (OPERATOR_CHARACTERS.indexOf(source.charAt(end - 1)) >= 0
            || source.regionMatches(true, end - 4, "like", 0, 4));
  }
}
