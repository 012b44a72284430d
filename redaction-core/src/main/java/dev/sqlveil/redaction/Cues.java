package dev.sqlveil.redaction;

import static dev.sqlveil.redaction.Chars.at;
import static dev.sqlveil.redaction.Chars.hasWord;
import static dev.sqlveil.redaction.Chars.isLetter;
import static dev.sqlveil.redaction.Chars.isOneOf;

import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Words beside a value that say what it is, where its shape does not. */
final class Cues {
  static final Set<String> VERSION =
      words("version ver v release build firmware rev revision section chapter assemblyversion");
  static final Set<String> CARD =
      words("card cards cc ccn visa mastercard maestro amex credit debit pan");
  static final Set<String> SSN = words("ssn security");
  static final Set<String> PHONE =
      words(
          "phone telephone tel fax mobile cell cellphone call calling called dial text sms whatsapp reach contact");
  static final List<String> PHONE_KIND = List.of("office", "fax", "mobile", "cell");
  static final Set<String> MYSQL_CLIENT = words("mysql mysqldump mysqladmin mariadb");
  static final Set<String> HTTP_CLIENT = words("curl");

  private static final Set<String> FILLERS =
      words("is was at on me us my our him her them to no nr number num back");

  private Cues() {}

  private static Set<String> words(String words) {
    return Set.of(words.split(" ", -1));
  }

  /** Whether a cue comes just before {@code start}, as in "call me on". */
  static boolean leadsTo(String text, int start, Set<String> cues) {
    return find(text, start, 32, cues, true);
  }

  /** Whether a cue ends the item, as in "555 0132 (fax)". */
  static boolean follows(String text, int end, List<String> cues) {
    int word = at(text, end + 1) == '(' ? end + 2 : end + 1;
    if (isOneOf(at(text, end), " -")) {
      for (String cue : cues) {
        if (hasWord(text, word, cue) && at(text, word + cue.length()) != ' ') {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether a cue is among the last few words. */
  static boolean isNear(String text, int start, Set<String> cues) {
    return find(text, start, 48, cues, false);
  }

  static boolean isOnLine(String text, int start, Set<String> cues) {
    return find(text, start, 200, cues, false);
  }

  private static boolean find(
      String text, int start, int reach, Set<String> cues, boolean adjacent) {
    // A label may stand on the line above: "Phone:".
    int i = start;
    if (adjacent && at(text, i - 1) == '\n') {
      int lineEnd = at(text, i - 2) == '\r' ? i - 2 : i - 1;
      i = at(text, lineEnd - 1) == ':' ? lineEnd : i;
    }
    while (start - i < reach && at(text, i - 1) != '\n') {
      int end = i;
      while (end - i < 24 && isLetter(at(text, i - 1))) {
        i--;
      }
      if (i == end) {
        if (adjacent && isOneOf(text.charAt(i - 1), "0123456789,;")) {
          return false;
        }
        i--;
        continue;
      }
      String word = text.substring(i, end).toLowerCase(Locale.ROOT);
      if (cues.contains(word)) {
        return true;
      }
      if (adjacent && !FILLERS.contains(word)) {
        return false;
      }
    }
    return false;
  }
}
