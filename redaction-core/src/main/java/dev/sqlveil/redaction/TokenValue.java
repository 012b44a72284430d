package dev.sqlveil.redaction;

/** A run of letters, digits and some signs. */
final class TokenValue extends Extent {
  private final String signs;
  private final String quote;

  TokenValue(String signs, String quote) {
    this.signs = signs;
    this.quote = quote;
  }

  @Override
  int step(String text, int i) {
    char c = text.charAt(i);
    if (c == '.'
        && !Chars.isWord(Chars.at(text, i + 1))
        && Chars.at(text, i + 1) != '-'
        && Chars.at(text, i + 1) != '.') {
      return END;
    }
    return Chars.isWord(c) || Chars.isOneOf(c, signs) ? 1 : END;
  }

  @Override
  String quote() {
    return quote;
  }
}
