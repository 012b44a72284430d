package dev.sqlveil.guard.engine;

import dev.sqlveil.guard.syntax.Code;
import dev.sqlveil.guard.syntax.Lexer;
import dev.sqlveil.guard.syntax.Phrase;
import dev.sqlveil.guard.syntax.Token;
import dev.sqlveil.schema.Dialect;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The tokens of MySQL and MariaDB. Strings are respelt in single quotes with no {@code \'}, so that
 * they end at the same place under ANSI_QUOTES and NO_BACKSLASH_ESCAPES too.
 */
final class MySqlLexer extends Lexer {
  private static final List<String> SYMBOLS =
      List.of("<=>", "->>", "->", "<=", ">=", "<>", "!=", "<<", ">>", "&&", "||", ":=");
  private static final Pattern NUMBER_START =
      Pattern.compile("\\d++(?:[eE][-+]?\\d|(?![\\w$[^\\x00-\\x7f]]))|0x\\p{XDigit}|0b[01]");
  private static final Set<String> CHARACTER_SETS =
      Set.copyOf(
          Phrase.words(
              "_UTF8 _UTF8MB3 _UTF8MB4 _LATIN1 _LATIN2 _ASCII _BINARY _UCS2 _UTF16 _UTF32 _CP1250 _CP1251"));

  /** Where the last name ended: a dot there, and digits after the dot, are not a number. */
  private int nameEnd = -2;

  MySqlLexer(String source) {
    super(source);
  }

  @Override
  protected boolean skipComment() {
    if (peek(0) == '#' || (sees("--") && (peek(2) <= ' ' || peek(2) == 0x7f))) {
      skipLine(false);
      return true;
    }
    if (!sees("/*")) {
      return false;
    }
    if (sees("/*!") || sees("/*M!") || sees("/*+")) {
      refuse(
          Code.UNSUPPORTED_SYNTAX,
          at,
          "The engine would act on this comment.",
          "Remove the comment, or write its content as plain SQL.");
    }
    skipBlockComment();
    return true;
  }

  @Override
  protected Token token() {
    int start = at;
    char first = peek(0);
    if (first == '\'' || first == '"') {
      return string(Token.Kind.STRING, start, "");
    }
    if (first == '`') {
      return named(quotedName());
    }
    if (first == '.' && nameEnd == at) {
      return symbol(1);
    }
    if (isNamePart(first) && at > 0 && source.charAt(at - 1) == '.') {
      // After a dot, a word is a name whatever it looks like. Quotes keep it so beside any edit.
      String name = word().text();
      return named(
          made(
              Token.Kind.QUOTED_NAME,
              start,
              name,
              nameEnd == start - 1 ? null : Dialect.MYSQL.quote(name)));
    }
    if (seesNumber()
        && (first == '.' || NUMBER_START.matcher(source).region(at, source.length()).lookingAt())) {
      return number("xb", false);
    }
    if ((first == '$' || first == '?') && isDigit(peek(1))) {
      return parameter();
    }
    if (first == '@') {
      refuse(
          Code.UNSUPPORTED_SYNTAX,
          at,
          "Variables are not supported.",
          "Use a CTE, a window function or a parameter.");
    }
    return isNamePart(first) ? prefixedOrWord(start) : symbol(SYMBOLS);
  }

  private Token prefixedOrWord(int start) {
    if (peek(1) == '\'' && "nNxXbB".indexOf(peek(0)) >= 0) {
      char prefix = source.charAt(at++);
      return prefix == 'n' || prefix == 'N'
          ? string(Token.Kind.PREFIXED_STRING, start, "N")
          : digits(start, source.substring(start, at));
    }
    Token word = word();
    if (word.text().startsWith("$")) {
      // MySQL 9 starts a quote with `$tag$`; MariaDB reads a name.
      refuse(
          Code.UNSUPPORTED_SYNTAX,
          start,
          "A name starts with `$`.",
          "Write `?` for a parameter, or put the name in backticks.");
    }
    return CHARACTER_SETS.contains(word.key()) ? introduced(word) : named(word);
  }

  private Token introduced(Token characterSet) {
    while (isBlank(peek(0))) {
      at++;
    }
    int start = characterSet.start();
    String prefix = characterSet.text() + " ";
    if (peek(0) == '\'' || peek(0) == '"') {
      return string(Token.Kind.PREFIXED_STRING, start, characterSet.text());
    }
    if (peek(1) == '\'' && "xXbB".indexOf(peek(0)) >= 0) {
      return digits(start, prefix + source.charAt(at++));
    }
    if (sees("0x") || sees("0b")) {
      String digits = number("xb", false).text();
      return made(Token.Kind.BYTES, start, "", prefix + digits);
    }
    refuse(
        Code.SYNTAX_ERROR,
        start,
        "A character set must stand right before a string.",
        "Put the string after it.");
    return characterSet;
  }

  private Token digits(int start, String prefix) {
    int open = at;
    if (!quoted(false).chars().allMatch(c -> isHexDigit((char) c))) {
      refuse(
          Code.SYNTAX_ERROR,
          start,
          "A binary literal holds something other than digits.",
          "Write only digits in it.");
    }
    return made(
        Token.Kind.BYTES,
        start,
        "",
        open == start + 1 ? null : prefix + source.substring(open, at));
  }

  private Token named(Token name) {
    nameEnd = at;
    return name;
  }

  private Token string(Token.Kind kind, int start, String prefix) {
    String content = quoted(true);
    String spelling =
        prefix + singleQuoted(content.contains("\\'") ? withoutEscapedQuotes(content) : content);
    boolean asWritten = at - start == spelling.length() && source.startsWith(spelling, start);
    return made(kind, start, decoded(content), asWritten ? null : spelling);
  }

  // Only a string in double quotes can still hold `\'`.
  private static String withoutEscapedQuotes(String content) {
    StringBuilder plain = new StringBuilder();
    for (int i = 0; i < content.length(); i++) {
      if (content.charAt(i) == '\\' && content.charAt(++i) != '\'') {
        plain.append('\\');
      }
      plain.append(content.charAt(i));
    }
    return plain.toString();
  }

  private static String decoded(String content) {
    if (!content.contains("\\")) {
      return content;
    }
    StringBuilder value = new StringBuilder();
    for (int i = 0; i < content.length(); i++) {
      char next = content.charAt(i);
      if (next == '\\') {
        next = content.charAt(++i);
        int control = "ntrbZ0".indexOf(next);
        value.append(next == '%' || next == '_' ? "\\" : "");
        // The value serves only as a name, which cannot hold a NUL.
        next = control >= 0 ? "\n\t\r\b\032 ".charAt(control) : next;
      }
      value.append(next);
    }
    return value.toString();
  }
}
