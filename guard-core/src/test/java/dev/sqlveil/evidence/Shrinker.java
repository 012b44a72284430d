package dev.sqlveil.evidence;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Cuts words out of a text for as long as it shows the same kind of fault. */
final class Shrinker {
  private static final Pattern WORD =
      Pattern.compile("(\\?/\\*=\\w+\\*/|\\w+|.)\\s*", Pattern.DOTALL);
  private static final int LONGEST_CUT = 60;
  private static final int MOST_ATTEMPTS = 1_500;

  private Shrinker() {}

  static String shrink(String sql, String kind, Oracles oracles) throws SQLException {
    List<String> words = WORD.matcher(sql).results().map(MatchResult::group).toList();
    int attempts = sql.contains("RECURSIVE") ? MOST_ATTEMPTS : 0; // a cut could make it endless
    for (int start = 0; start < words.size() && attempts < MOST_ATTEMPTS; start++) {
      for (int end = Math.min(words.size(), start + LONGEST_CUT); end > start; end--) {
        String cut = String.join("", words.subList(start, end));
        if (cut.replace("(", "").length() != cut.replace(")", "").length()) {
          continue;
        }
        List<String> rest = new ArrayList<>(words);
        rest.subList(start, end).clear();
        attempts++;
        if (oracles.judge(String.join("", rest)).kind().equals(kind)) {
          words = rest;
          start--;
          break;
        }
      }
    }
    return String.join("", words);
  }
}
