package dev.sqlveil.redaction;

/** Finds what to hide in one text or stream. */
final class TextScanner {
  static final int LOOKBEHIND = 1024;
  static final int LOOKAHEAD = 8192;

  private final FieldNames fields;
  private final UserRules userRules;
  private final Spans spans = new Spans();
  private int scanned;

  TextScanner(FieldNames fields, UserRules userRules) {
    this.fields = fields;
    this.userRules = userRules;
  }

  Spans spans() {
    return spans;
  }

  void scan(String text, int limit) {
    userRules.find(text, scanned, limit, spans);
    for (int i = scanned; i < limit; i++) {
      if (text.charAt(i) == '=') {
        int start = i;
        while (i - start < 64 && Chars.isWord(Chars.at(text, start - 1))) {
          start--;
        }
        if (fields.lookUp(text, start, i).asText() == Category.CREDENTIAL) {
          int value = i + 1;
          while (Chars.at(text, i + 1) > ' ') {
            i++;
          }
          spans.add(value, i + 1);
        }
      }
    }
    scanned = limit;
  }

  void shift(int dropped) {
    scanned -= dropped;
    spans.shift(dropped);
  }
}
