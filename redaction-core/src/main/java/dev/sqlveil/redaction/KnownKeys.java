package dev.sqlveil.redaction;

import static dev.sqlveil.redaction.Chars.at;
import static dev.sqlveil.redaction.Chars.isAlphanumeric;
import static dev.sqlveil.redaction.Chars.isDigit;
import static dev.sqlveil.redaction.Chars.isLetter;
import static dev.sqlveil.redaction.Chars.isOneOf;
import static dev.sqlveil.redaction.Chars.isWord;
import static dev.sqlveil.redaction.TextScanner.NO_MATCH;

import java.util.Arrays;
import java.util.List;

/** Keys, tokens and password hashes that their first characters give away. */
final class KnownKeys {
  private static final int SHORTEST_TAIL = 12;
  private static final String[][] BY_FIRST_LETTER =
      index(
          "AKIA ASIA ABIA ACCA AIza ya29. GOCSPX- ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- gldt- glptt- "
              + "xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xapp- sk- sk_live_ sk_test_ rk_live_ rk_test_ whsec_ SG. npm_ pypi- "
              + "hf_ gsk_ xai- pplx- dop_v1_ doo_v1_ shpat_ shpss_ shpca_ sq0atp- sq0csp- hvs. hvb. dapi dckr_pat_ sbp_ "
              + "sb_secret_ glsa_ glc_ lin_api_ ntn_ ATATT PMAK- pscale_pw_ pscale_tkn_ xkeysib- tskey- AGE-SECRET-KEY- "
              + "hooks.slack.com/services/ discord.com/api/webhooks/");
  private static final List<String> HASHES =
      List.of(
          "$2a$",
          "$2b$",
          "$2y$",
          "$argon2",
          "$scrypt$",
          "$pbkdf2",
          "$apr1$",
          "$1$",
          "$5$",
          "$6$",
          "$y$",
          "$P$");
  private static final List<String> NAMED_HASHES =
      List.of("SCRAM-SHA-256$", "pbkdf2_sha256$", "pbkdf2_sha1$");

  private KnownKeys() {}

  private static String[][] index(String prefixes) {
    String[][] index = new String[128][0];
    for (String prefix : prefixes.split(" ", -1)) {
      String[] same = index[prefix.charAt(0)];
      same = Arrays.copyOf(same, same.length + 1);
      same[same.length - 1] = prefix;
      index[prefix.charAt(0)] = same;
    }
    return index;
  }

  /** At a word that ends at {@code end}. */
  static int prefixed(TextScanner scanner, String text, int start, int end) {
    char first = text.charAt(start);
    if (first == 'e'
        && text.startsWith("eyJ", start)
        && end - start >= 10
        && (isOneOf(at(text, end), ".-") || end - start == TextScanner.LONGEST_WORD)) {
      return scanner.open(new TokenValue(".-=", ""), start);
    }
    for (String prefix : BY_FIRST_LETTER[first]) {
      if (text.startsWith(prefix, start)) {
        String signs = prefix.endsWith("/") ? "-/" : prefix.endsWith(".") ? "-." : "-";
        boolean aws =
            first == 'A'
                && end - start == 20
                && prefix.length() == 4
                && isAlphanumeric(text.charAt(start + 4));
        if (aws
            || (looksRandom(text, start + prefix.length(), SHORTEST_TAIL, signs)
                && !isHeadline(prefix, text, start))) {
          return scanner.open(new TokenValue(signs, ""), start);
        }
      }
    }
    if (first == 'S' || first == 'p') {
      for (String prefix : NAMED_HASHES) {
        if (text.startsWith(prefix, start)) {
          return scanner.open(new TokenValue("$:./+=-", ""), start);
        }
      }
    }
    return NO_MATCH;
  }

  /** ASIA-PACIFIC-2024 and ACCA_EXAM_2024 are not keys. */
  private static boolean isHeadline(String prefix, String text, int start) {
    return prefix.length() == 4 && prefix.endsWith("A") && !isAlphanumeric(at(text, start + 4));
  }

  static int passwordHash(TextScanner scanner, String text, int start) {
    for (String prefix : HASHES) {
      if (text.startsWith(prefix, start)
          && looksRandom(text, start + prefix.length(), 20, "$./+=,-")) {
        return scanner.open(new TokenValue("$./+=,-", ""), start);
      }
    }
    return NO_MATCH;
  }

  /** Whether a long enough run starts here that is not just words joined by signs. */
  static boolean looksRandom(String text, int start, int shortest, String signs) {
    boolean mixed = false;
    int piece = 0;
    int i = start;
    for (; i - start < 64 && (isWord(at(text, i)) || isOneOf(at(text, i), signs)); i++) {
      char c = text.charAt(i);
      piece = isAlphanumeric(c) ? piece + 1 : 0;
      mixed |=
          piece >= 20
              || (piece >= 2
                  && (isDigit(c)
                      ? piece >= 5 || isLetter(text.charAt(i - 1))
                      : c <= 'Z' && text.charAt(i - 1) >= 'a'));
    }
    return mixed && i - start >= shortest;
  }
}
