package dev.sqlveil.redaction;

import static dev.sqlveil.redaction.Chars.at;
import static dev.sqlveil.redaction.Chars.hasWord;
import static dev.sqlveil.redaction.Chars.isBlank;
import static dev.sqlveil.redaction.Chars.isDigit;
import static dev.sqlveil.redaction.Chars.isLetter;
import static dev.sqlveil.redaction.Chars.isLineBreak;
import static dev.sqlveil.redaction.Chars.isOneOf;
import static dev.sqlveil.redaction.Chars.isWord;
import static dev.sqlveil.redaction.Chars.skipBlanks;
import static dev.sqlveil.redaction.Chars.skipBlanksBack;
import static dev.sqlveil.redaction.Chars.skipDigits;
import static dev.sqlveil.redaction.TextScanner.NO_MATCH;

import dev.sqlveil.redaction.BareValue.Reach;
import dev.sqlveil.redaction.FieldNames.Field;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Values of sensitive fields: {@code name=value}, JSON, YAML, headers, XML and command options. */
final class FieldValues {
  private static final int LONGEST_KEY = 96;
  private static final int SHORTEST_OPAQUE = 16;
  private static final List<String> NON_VALUES =
      List.of("null", "true", "false", "none", "nil", "yes", "no", "undefined");
  private static final List<String> SCHEMES =
      List.of("Bearer", "Basic", "Token", "Negotiate", "NTLM", "ApiKey");
  private static final Set<String> PROSE =
      Set.of(
          "a", "an", "the", "is", "it", "not", "must", "please", "click", "you", "we", "i", "this",
          "that", "cannot", "use", "see", "at", "too");

  private final FieldNames names;
  private final TextScanner scanner;
  // Set by name="password", for the value="..." that follows.
  private @Nullable Field label;

  FieldValues(FieldNames names, TextScanner scanner) {
    this.names = names;
    this.scanner = scanner;
  }

  /** At a {@code :} or {@code =}. */
  int atSeparator(String text, int separator) {
    int end = ColourCodes.skipBack(text, skipBlanksBack(text, separator));
    int closingEnd = end;
    if (at(text, end - 1) == ']') {
      end--;
    }
    String entity = EntityValue.quoteBefore(text, end);
    if (!entity.isEmpty()) {
      end -= entity.length();
    } else if (isOneOf(at(text, end - 1), "\"'`")) {
      do {
        end--;
      } while (closingEnd - end < 8 && at(text, end - 1) == '\\');
    } else if (text.startsWith(")::text", end - 7)) {
      // A PostgreSQL plan prints ((password)::text = 'x'::text).
      end -= 7;
      closingEnd = end;
    }
    boolean quoted = end < closingEnd && at(text, end) != ']';
    int start = ColourCodes.skipRest(text, startOfKey(text, end, quoted));
    if (end - start < 2
        || (isDigit(text.charAt(start)) && skipDigits(text, start, LONGEST_KEY) >= end)) {
      return NO_MATCH;
    }
    Field field = names.lookUp(text, start, end);
    if (field.use() == FieldNames.Use.NONE && scanner.afterEscape() == start + 1) {
      field = names.lookUp(text, ++start, end);
    }
    if (field.use() == FieldNames.Use.SECOND_WORD && at(text, start - 1) == ' ') {
      Field longer = names.lookUp(text, startOfKey(text, start - 1, false), end);
      field = longer.asText() == null ? field : longer;
    }
    Field named = label;
    label = null;
    if (named != null && isValue(field)) {
      field = named;
    }
    if (field.use() == FieldNames.Use.NONE || text.startsWith("::", separator)) {
      return NO_MATCH;
    }
    int value = separator + 1;
    if ((at(text, value) == '>' && text.charAt(separator) == '=')
        || (at(text, value) == '='
            && (text.charAt(separator) == ':' || isBlank(at(text, value + 1))))) {
      value++;
    }
    value = ColourCodes.skip(text, skipBlanks(text, ColourCodes.skip(text, value)));
    if (isLabel(field)) {
      noteLabel(text, value);
    }
    if (!isSensitive(field, text, start, value)) {
      return NO_MATCH;
    }
    if (!entity.isEmpty() || !EntityValue.quoteAt(text, value).isEmpty()) {
      return EntityValue.open(scanner, text, value, entity);
    }
    if (quoted && text.charAt(separator) == ':') {
      int escapes = QuotedValue.escapesAt(text, end);
      // 'secret':8 is a word and its position in a tsvector.
      boolean lexeme =
          text.charAt(end) == '\''
              && value == end + 2
              && isOneOf(at(text, skipDigits(text, value, 3)), " ,ABC\n\r")
              && isDigit(at(text, value));
      return escapes < 0 || lexeme
          ? NO_MATCH
          : afterQuotedKey(text, text.substring(end, end + escapes + 1), value);
    }
    return afterBareKey(field, text, start, separator, value);
  }

  /** At the {@code %3D} of a query string inside another: {@code %3Faccess_token%3D...}. */
  int atEncodedSeparator(String text, int separator) {
    int start = startOfKey(text, separator, false);
    start += at(text, start - 1) == '%' ? 2 : 0;
    if (separator - start < 2) {
      return NO_MATCH;
    }
    Field field = names.lookUp(text, start, separator);
    return isSensitive(field, text, start, separator + 3)
        ? value(text, separator + 3, Reach.WORD)
        : NO_MATCH;
  }

  private static boolean isLabel(Field field) {
    return field.name().equalsIgnoreCase("name") || field.name().equalsIgnoreCase("key");
  }

  private static boolean isValue(Field field) {
    return field.name().equalsIgnoreCase("value");
  }

  private static int startOfKey(String text, int end, boolean quoted) {
    int start = end;
    for (int least = Math.max(0, end - LONGEST_KEY); start > least; start--) {
      char c = text.charAt(start - 1);
      if (!isWord(c) && c != '.' && c != '-' && !(quoted && c == ' ')) {
        break;
      }
    }
    return start;
  }

  private void noteLabel(String text, int value) {
    int start = afterQuote(text, value);
    Field field = names.lookUp(text, start, endOfName(text, start));
    label = field.use() == FieldNames.Use.ALWAYS ? field : null;
  }

  private static int afterQuote(String text, int i) {
    return i + Math.max(QuotedValue.escapesAt(text, i) + 1, EntityValue.quoteAt(text, i).length());
  }

  private static int endOfName(String text, int start) {
    int end = start;
    while (end - start < LONGEST_KEY && (isWord(at(text, end)) || isOneOf(at(text, end), ".-"))) {
      end++;
    }
    return end;
  }

  private static boolean isSensitive(Field field, String text, int key, int value) {
    int start = afterQuote(text, value);
    char first = at(text, start);
    return switch (field.use()) {
      case NONE -> false;
      case ALWAYS, HEADER ->
          field.asNumber() != null
              || field.asText() != Category.CREDENTIAL
              || !isCount(text, start);
      case IF_DIGITS ->
          isDigit(first)
              || ((first == '+' || first == '(') && isDigit(at(text, start + 1)))
              || (field.asText() != Category.CONTACT
                  && isLetter(first)
                  && isDigit(at(text, start + 2)));
      case IF_OPAQUE -> isOpaque(text, start);
      case SECOND_WORD -> isOneOf(at(text, key - 1), "?&") && isOpaque(text, start);
    };
  }

  private static boolean isCount(String text, int start) {
    int end = skipDigits(text, start, 12);
    return end > start && isOneOf(at(text, end), " ,;)}]\r\n\"");
  }

  private static boolean isOpaque(String text, int start) {
    boolean digit = false;
    int i = start;
    for (; i - start < 64 && (isWord(at(text, i)) || isOneOf(at(text, i), "-+/%=")); i++) {
      digit |= !isLetter(text.charAt(i)) && !isOneOf(text.charAt(i), "_-/");
    }
    return i - start >= SHORTEST_OPAQUE && (digit || i - start >= 24);
  }

  private int afterQuotedKey(String text, String quote, int value) {
    int next = QuotedValue.open(scanner, text, value);
    if (next != NO_MATCH) {
      return next;
    }
    char first = at(text, value);
    boolean json = isDigit(first) || isOneOf(first, "-[{\r\n");
    return json
        ? scanner.open(new JsonValue(quote, scanner.inString()), value)
        : value(text, value, Reach.WORD);
  }

  private int afterBareKey(Field field, String text, int key, int separator, int value) {
    boolean colon = text.charAt(separator) == ':';
    boolean spaced = isBlank(at(text, value - 1));
    int indent = indentOf(text, key);
    char first = at(text, value);
    if (colon && indent >= 0 && !scanner.inString()) {
      int end = value;
      while (end - value < 3 && isOneOf(at(text, end), end == value ? "|>" : "+-123456789")) {
        end++;
      }
      if (isLineBreak(at(text, end))) {
        return scanner.open(new IndentedValue(indent), end);
      }
    }
    if (colon && spaced && (at(text, key - 1) == '/' || isProse(field, text, key, value))) {
      return NO_MATCH;
    }
    if (!colon
        && spaced
        && !isBlank(at(text, separator - 1))
        && at(text, endOfName(text, value)) == '='
        && at(text, endOfName(text, value) + 1) > '=') {
      return NO_MATCH; // An empty value: password= user=ada
    }
    if ((first == '[' || first == '{')
        && QuotedValue.escapesAt(text, skipBlanks(text, value + 1)) >= 0) {
      return scanner.open(new JsonValue("", scanner.inString()), value);
    }
    if (colon && field.use() == FieldNames.Use.HEADER) {
      return value(text, value, Reach.LINE);
    }
    // A line of a settings file runs to its end: YAML, INI, app.password=a b, DB_PASSWORD=a b.
    boolean setting =
        spaced
            || field.name().contains(".")
            || (field.name().equals(field.name().toUpperCase(Locale.ROOT))
                && !KnownKeys.looksRandom(text, value, 6, "-"));
    boolean phrase = (indent >= 0 && setting) || at(text, key - 1) == ';';
    return value(text, value, phrase ? Reach.PHRASE : Reach.WORD);
  }

  /** The indentation of a key that starts its line, or else -1. */
  private static int indentOf(String text, int key) {
    int start = skipBlanksBack(text, key);
    if (start < key && at(text, start - 1) == '-') {
      start = skipBlanksBack(text, start - 1);
    }
    char before = at(text, start - 1);
    return before == '\n' ? key - start : before == '\uFEFF' ? 0 : -1;
  }

  /** "Reset your password: click here", "The secret: good butter". */
  private static boolean isProse(Field field, String text, int key, int value) {
    int end = value;
    while (end - value < 16 && isLetter(at(text, end))) {
      end++;
    }
    if (end == value || at(text, end) != ' ' || !isLetter(at(text, end + 1))) {
      return false;
    }
    String word = text.substring(value, end);
    boolean inSentence = at(text, key - 1) == ' ' && isLetter(at(text, key - 2));
    if (!inSentence) {
      return false;
    }
    String name = field.name();
    boolean everydayWord =
        name.equals("secret")
            || name.equals("token")
            || name.equals("salt")
            || name.equals("pass")
            || name.equals("cookie")
            || name.equals("pin")
            || name.equals("credentials");
    return PROSE.contains(word.toLowerCase(Locale.ROOT))
        || (everydayWord && word.equals(word.toLowerCase(Locale.ROOT)));
  }

  /** Hides the quoted or bare value at {@code start}, unless it says that there is none. */
  private int value(String text, int start, Reach reach) {
    boolean prefixed = isOneOf(at(text, start), "ENbur") && at(text, start + 1) == '\'';
    int next = QuotedValue.open(scanner, text, prefixed ? start + 1 : start);
    if (next != NO_MATCH) {
      return next;
    }
    int end = endOfNonValue(text, start);
    if ((end > start && isOneOf(at(text, end), " \t\r\n,;&)]}\"\\"))
        || text.startsWith("-----BEGIN", start)) {
      return NO_MATCH;
    }
    for (String scheme : SCHEMES) {
      if (hasWord(text, start, scheme)
          && at(text, start + scheme.length()) == ' '
          && at(text, start + scheme.length() + 1) > ' ') {
        return value(text, start + scheme.length() + 1, Reach.WORD, true);
      }
    }
    return value(text, start, reach, false);
  }

  private int value(String text, int start, Reach reach, boolean afterScheme) {
    if (afterScheme && text.startsWith(Redactor.MARKER, start)) {
      return start;
    }
    int from = start;
    // ODBC braces a password that holds a semicolon or a blank.
    for (int i = start;
        at(text, start) == '{' && i - start < 128 && !isOneOf(at(text, i), "\"\\\r\n");
        i++) {
      if (text.charAt(i) == '}') {
        from = scanner.hide(start, i + 1);
        break;
      }
    }
    return scanner.open(new BareValue(reach, scanner.inString()), from);
  }

  /** The end of a word such as {@code null}, a placeholder or the marker; else {@code start}. */
  static int endOfNonValue(String text, int start) {
    for (String word : NON_VALUES) {
      if (hasWord(text, start, word)) {
        return start + word.length();
      }
    }
    if (text.startsWith(Redactor.MARKER, start)) {
      return start + Redactor.MARKER.length();
    }
    char first = at(text, start);
    return first == '?' || (first == '$' && isDigit(at(text, start + 1)))
        ? skipDigits(text, start + 1, 2)
        : start;
  }

  /** At the first {@code -} of {@code --password x}, {@code curl -u ada:x} or {@code mysql -px}. */
  int atOption(String text, int dash) {
    if (at(text, dash - 1) > ' ' || isDigit(at(text, dash + 1))) {
      return NO_MATCH;
    }
    if (at(text, dash + 1) == 'p'
        && at(text, dash + 2) > ' '
        && Cues.isOnLine(text, dash, Cues.MYSQL_CLIENT)) {
      return value(text, dash + 2, Reach.WORD);
    }
    int end = endOfName(text, dash);
    if (at(text, end) != ' ' || isOneOf(at(text, end + 1), "-<[ ")) {
      return NO_MATCH;
    }
    if (hasWord(text, dash, "-u") || hasWord(text, dash, "--user")) {
      int colon = endOfName(text, end + 2);
      return at(text, end + 1) > ' '
              && at(text, end + 1) != '"'
              && at(text, colon) == ':'
              && Cues.isOnLine(text, dash, Cues.HTTP_CLIENT)
          ? value(text, colon + 1, Reach.WORD)
          : NO_MATCH;
    }
    Field field = names.lookUp(text, dash, end);
    boolean takesSecret =
        field.use() == FieldNames.Use.ALWAYS
            && field.asNumber() != null
            && at(text, dash + 1) == '-';
    return takesSecret ? value(text, end + 1, Reach.WORD) : NO_MATCH;
  }

  /** At the {@code <} of what may be an XML start tag. */
  int atTag(String text, int open) {
    int start = open + 1;
    int end = endOfName(text, start);
    if (at(text, end) == ':') {
      start = end + 1;
      end = endOfName(text, start);
    }
    if (end == start || !isLetter(text.charAt(start))) {
      return NO_MATCH;
    }
    Field field = names.lookUp(text, start, end);
    Field named = label;
    label = null;
    // <name>db.password</name><value>...</value>, and a property list's <key> and <string>.
    if (isLabel(field) && at(text, end) == '>') {
      noteLabel(text, end + 1);
    } else if (named != null && (isValue(field) || field.name().equals("string"))) {
      field = named;
    }
    int close = end;
    while (field.use() != FieldNames.Use.NONE
        && close - end < 256
        && !isOneOf(at(text, close), "<>\n")
        && !(scanner.inString()
            && Extent.closesString(text, close)
            && at(text, close - 1) != '\\')) {
      close++;
    }
    int value = close + 1;
    if (at(text, close) != '>'
        || at(text, close - 1) == '/'
        || !isSensitive(field, text, start, value)) {
      return NO_MATCH;
    }
    if (isLineBreak(at(text, value))) {
      int indent = indentOf(text, open);
      return indent < 0 ? NO_MATCH : scanner.open(new IndentedValue(indent), value);
    }
    return ElementValue.open(scanner, text, value);
  }
}
