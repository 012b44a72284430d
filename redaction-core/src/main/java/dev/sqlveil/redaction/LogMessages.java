package dev.sqlveil.redaction;

import static dev.sqlveil.redaction.Chars.at;
import static dev.sqlveil.redaction.Chars.hasWord;
import static dev.sqlveil.redaction.Chars.isAlphanumeric;
import static dev.sqlveil.redaction.Chars.isDigit;
import static dev.sqlveil.redaction.Chars.isLetter;
import static dev.sqlveil.redaction.Chars.isOneOf;
import static dev.sqlveil.redaction.Chars.isWord;

import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the values in a log message. Engines do not escape what they quote, so a value is taken to
 * reach to the last place where it could end.
 */
final class LogMessages {
  private enum Follows {
    SQL,
    VERB,
    ROW,
    VALUES,
    QUOTED
  }

  private record Phrase(String text, Follows follows) {}

  private static final Phrase[][] PHRASES =
      index(
          Map.of(
              Follows.SQL,
                  List.of(
                      "statement: ",
                      "query: ",
                      "query text: ",
                      "sql: ",
                      "plan:",
                      "was running: ",
                      "sql statement \"",
                      "sql expression \"",
                      "pl/pgsql expression \"",
                      "pl/pgsql assignment \"",
                      "remote sql command: ",
                      "set timestamp=",
                      "prepare: "),
              Follows.VERB,
                  List.of(
                      "select",
                      "insert into ",
                      "insert ignore ",
                      "replace into ",
                      "merge into ",
                      "update",
                      "delete from ",
                      "execute ",
                      "parse ",
                      "bind ",
                      "line ",
                      "process ",
                      "call ",
                      "parameter $",
                      "parameters: $",
                      "where "),
              Follows.ROW,
                  List.of("key (", "row contains (", "tuple (", "row (", "replica identity ("),
              Follows.VALUES,
                  List.of(
                      "parameters: ",
                      "params: ",
                      "binding parameter ",
                      "json data, line ",
                      "audit: session,",
                      "audit: object,",
                      "hex ",
                      "failing row contains: "),
              Follows.QUOTED,
                  List.of(
                      "duplicate entry ",
                      "invalid input ",
                      "invalid value ",
                      "out of range",
                      "malformed ",
                      "value: ",
                      "value \"",
                      "value '",
                      "near ",
                      "token \"",
                      "copy ",
                      "could not convert ")));

  /** In an engine's own message, what follows one of these in quotes is a name and not a value. */
  private static final Set<String> NAMED =
      Set.of(
          "relation",
          "table",
          "column",
          "constraint",
          "index",
          "view",
          "sequence",
          "schema",
          "database",
          "db",
          "user",
          "role",
          "function",
          "procedure",
          "trigger",
          "type",
          "extension",
          "file",
          "directory",
          "socket",
          "host",
          "address",
          "parameter",
          "variable",
          "slot",
          "subscription",
          "publication",
          "tablespace",
          "policy",
          "partition",
          "statement",
          "portal",
          "cursor",
          "field",
          "key",
          "plugin",
          "language",
          "encoding",
          "collation",
          "reference",
          "identity",
          "method",
          "for",
          "on",
          "library",
          "version",
          "engine");

  private static final List<String> COMMANDS = List.of(" Query\t", " Execute\t", " Prepare\t");

  private LogMessages() {}

  private static Phrase[][] index(Map<Follows, List<String>> phrases) {
    Phrase[][] index = new Phrase[26][0];
    phrases.forEach(
        (follows, texts) -> {
          for (String text : texts) {
            int letter = text.charAt(0) - 'a';
            index[letter] = Arrays.copyOf(index[letter], index[letter].length + 1);
            index[letter][index[letter].length - 1] = new Phrase(text, follows);
          }
        });
    for (Phrase[] same : index) {
      Arrays.sort(same, Comparator.comparingInt(phrase -> -phrase.text().length()));
    }
    return index;
  }

  static void hideValues(String text, LogFormat format, Spans spans) {
    int end = text.stripTrailing().length();
    int sql = startOfSql(text);
    int prose = sql < 0 ? end : sql;
    if (sql >= 0) {
      SqlLiterals.hide(text, sql, format, spans);
    }
    // Each kind reaches to the end, so its first phrase is enough.
    Set<Follows> seen = EnumSet.of(Follows.SQL, Follows.VERB);
    for (int i = 0; i < end; i++) {
      Phrase phrase = phraseAt(text, i);
      if (phrase == null || seen.contains(phrase.follows())) {
        continue;
      }
      int after = i + phrase.text().length();
      boolean found =
          switch (phrase.follows()) {
            case ROW -> hideRow(text, phrase, after, end, spans);
            case VALUES -> hideRest(text, phrase, after, end, spans);
            default -> i >= prose || hideQuoted(text, i, prose, end, spans);
          };
      if (found) {
        seen.add(phrase.follows());
      }
    }
    if (format == LogFormat.POSTGRESQL || format == LogFormat.MYSQL) {
      hideQuoted(text, 0, prose, end, spans);
    }
    // PostgreSQL passes on the XML parser's errors: "line 1: ...", the line itself, and a caret.
    if (format == LogFormat.POSTGRESQL && sql < 0 && at(text, end - 1) == '^') {
      spans.add(Math.max(0, text.indexOf("line ")), end);
    }
    hideStatementOfPlugin(text, end, spans);
    if (format != LogFormat.POSTGRESQL) {
      RaisedMessages.hideSignals(text, end, spans);
      MysqlQuotes.hideFromInnerHeader(text, end, spans);
    }
    // Syslog writes the later lines of a statement as records of their own, with #011 for the tab.
    int continued = text.indexOf(" #011");
    if (continued >= 0) {
      spans.add(continued + 5, end);
    }
    hideLineOfKey(text, end, spans);
  }

  /**
   * MariaDB's audit and SQL error logs mix a statement's quotes with their own, so all of it goes.
   */
  private static void hideStatementOfPlugin(String text, int end, Spans spans) {
    int audited = text.indexOf(",QUERY,");
    if (audited >= 0) {
      spans.add(audited + ",QUERY,".length(), end);
    }
    int error = text.indexOf("] ERROR ");
    int statement = error < 0 ? -1 : text.indexOf(" : ", error);
    if (statement >= 0 && text.lastIndexOf("] @ ", error) >= 0) {
      int quote = text.indexOf('\'', error);
      spans.add(quote >= 0 && quote < statement ? quote : statement + 3, end);
    }
  }

  /** Where SQL starts; it is taken to go on to the end of the message. -1 if there is none. */
  static int startOfSql(String text) {
    int command = startOfCommand(text);
    if (command > 0) {
      return command;
    }
    for (int i = 0; i < text.length(); i++) {
      Phrase phrase = phraseAt(text, i);
      if (phrase != null && phrase.follows() == Follows.SQL) {
        return i + phrase.text().length();
      }
      if (phrase != null && phrase.follows() == Follows.VERB) {
        int start = afterVerb(text, i, phrase.text());
        if (start >= 0) {
          return start;
        }
      }
    }
    return -1;
  }

  /** The argument of a line of MySQL's general log, or -1. */
  static int startOfCommand(String line) {
    String head = line.substring(0, Math.min(line.length(), 64));
    for (String command : COMMANDS) {
      int at = head.indexOf(command);
      if (at > 0 && isDigit(head.charAt(at - 1))) {
        return at + command.length();
      }
    }
    return -1;
  }

  /** These are English words too, so what follows them decides. */
  private static int afterVerb(String text, int start, String verb) {
    int after = start + verb.length();
    int wordEnd = after;
    while (wordEnd - after < 128 && at(text, wordEnd) > ' ') {
      wordEnd++;
    }
    boolean labelled = at(text, wordEnd - 1) == ':';
    return switch (verb) {
      case "select" ->
          at(text, after) <= ' '
                  && (text.startsWith("SELECT", start) || hasWordSoon(text, after, "from"))
              ? start
              : -1;
      case "update" -> at(text, after) <= ' ' && hasWordSoon(text, after, "set") ? start : -1;
      case "execute ", "parse ", "bind " -> labelled ? wordEnd : -1;
      case "line " -> labelled && text.startsWith("LINE", start) ? wordEnd : -1;
      case "process " ->
          labelled && text.startsWith("Process", start) && isDigit(at(text, after)) ? wordEnd : -1;
      case "parameter $", "parameters: $" -> after - 1;
      case "call ", "where " -> text.startsWith(verb.toUpperCase(Locale.ROOT), start) ? start : -1;
      default -> start;
    };
  }

  private static boolean hasWordSoon(String text, int from, String word) {
    for (int i = from; i < Math.min(text.length(), from + 256); i++) {
      if (text.charAt(i) <= ' '
          && (at(text, i + 1) | 0x20) == word.charAt(0)
          && hasWord(text, i + 1, word)) {
        return true;
      }
    }
    return false;
  }

  /** The longest phrase that starts a word at {@code i}. */
  private static @Nullable Phrase phraseAt(String text, int i) {
    char c = text.charAt(i);
    if (isLetter(c) && !isWord(at(text, i - 1))) {
      int second = at(text, i + 1) | 0x20;
      for (Phrase phrase : PHRASES[(c | 0x20) - 'a']) {
        if (phrase.text().charAt(1) == second
            && text.regionMatches(true, i, phrase.text(), 0, phrase.text().length())) {
          return phrase;
        }
      }
    }
    return null;
  }

  /** {@code Key (a, b)=(1, 2) already exists.} and {@code Failing row contains (1, 2).} */
  private static boolean hideRow(String text, Phrase phrase, int after, int end, Spans spans) {
    int start = after;
    if (phrase.text().equals("key (") || phrase.text().equals("replica identity (")) {
      int values = text.substring(after, Math.min(text.length(), after + 512)).indexOf(")=(");
      if (values < 0) {
        return false;
      }
      start += values + 3;
    }
    int close = text.lastIndexOf(')', end);
    boolean whole =
        close >= start
            && (close == end - 1
                || text.charAt(close + 1) == '.'
                || text.startsWith(") already exists", close)
                || text.startsWith(") is ", close));
    spans.add(start, whole ? close : end);
    return true;
  }

  private static boolean hideRest(String text, Phrase phrase, int after, int end, Spans spans) {
    // InnoDB prints the rows of a deadlock as "len 3; hex 416461; asc Ada;;".
    if (phrase.text().equals("hex ") && !text.startsWith("; ", after - 6)) {
      return false;
    }
    spans.add(after, end);
    return true;
  }

  /**
   * Hides from the first quote before {@code limit} that opens no name to the last that closes
   * none.
   */
  private static boolean hideQuoted(String text, int from, int limit, int end, Spans spans) {
    for (int open = from; open < limit; open++) {
      char quote = text.charAt(open);
      if ((quote != '"' && quote != '\'')
          || isAlphanumeric(at(text, open - 1))
          || open == limit - 1) {
        continue;
      }
      int next = text.indexOf(quote, open + 1);
      if (isName(text, open, next)) {
        open = next;
        continue;
      }
      int close = text.lastIndexOf(quote, end);
      // PostgreSQL ends its message with a value that it introduces by a colon.
      boolean last = text.startsWith(": \"", open - 2);
      for (int before;
          !last
              && close > open
              && (before = text.lastIndexOf(quote, close - 1)) > open
              && isName(text, before, close); ) {
        close = text.lastIndexOf(quote, before - 1);
      }
      spans.add(open + 1, close > open ? close : end);
      break;
    }
    return true;
  }

  private static boolean isName(String text, int open, int close) {
    if (close < 0 || close - open > 256) {
      return false;
    }
    if (text.startsWith("'@'", open - 2)) {
      return true; // The host of 'ada'@'localhost'.
    }
    int end = open;
    while (open - end < 2 && isOneOf(at(text, end - 1), " :=")) {
      end--;
    }
    int start = end;
    while (end - start < 16 && isLetter(at(text, start - 1))) {
      start--;
    }
    String noun = text.substring(start, end).toLowerCase(Locale.ROOT);
    // In `invalid input value for enum language: "x"`, the word before the colon is a type's name.
    boolean typed = text.charAt(open) == '"' && at(text, end) == ':';
    return end < open && !typed && NAMED.contains(noun);
  }

  /** One line of a PEM block, in a log that gives each line a time of its own. */
  private static void hideLineOfKey(String text, int end, Spans spans) {
    int start = end;
    while (isAlphanumeric(at(text, start - 1)) || isOneOf(at(text, start - 1), "+/=")) {
      start--;
    }
    String run = text.substring(start, end);
    if ((run.length() == 64
            || run.length() == 70
            || (run.length() >= 8 && run.length() % 4 == 0 && run.endsWith("=")))
        && !run.equals(run.toLowerCase(Locale.ROOT))
        && !run.equals(run.toUpperCase(Locale.ROOT))) {
      spans.add(start, end);
    }
  }
}
