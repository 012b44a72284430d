package dev.sqlveil.schema;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/**
 * Finds what a misspelt name may have meant.
 *
 * <pre>{@code
 * NearMatches.of("custmer", List.of("customers", "orders"), 3);   // [customers]
 * }</pre>
 */
public final class NearMatches {
  /** Longer than any engine's names; bounds the work that one bad name can cause. */
  private static final int LONGEST_NAME = 256;

  private static final int SHORTEST_FRAGMENT = 3;

  private record Match(String name, int distance) {}

  private NearMatches() {}

  /**
   * Returns at most {@code limit} candidates, nearest first, that are a few typing slips from
   * {@code name}, contain it or are contained in it. Case and underscores do not count.
   */
  public static List<String> of(String name, Collection<String> candidates, int limit) {
    if (name.length() > LONGEST_NAME) {
      return List.of();
    }
    String wanted = fold(name);
    int slips = Math.min(3, (wanted.length() + 1) / 3);
    List<Match> matches = new ArrayList<>();
    for (String candidate : candidates) {
      String folded = fold(candidate);
      int gap = Math.abs(folded.length() - wanted.length());
      int distance = gap <= slips ? distance(wanted, folded) : gap;
      if (distance <= slips || holds(folded, wanted) || holds(wanted, folded)) {
        matches.add(new Match(candidate, distance));
      }
    }
    return matches.stream()
        .sorted(Comparator.comparingInt(Match::distance).thenComparing(Match::name))
        .map(Match::name)
        .distinct()
        .limit(limit)
        .toList();
  }

  private static String fold(String name) {
    return name.toLowerCase(Locale.ROOT).replace("_", "");
  }

  private static boolean holds(String whole, String fragment) {
    return fragment.length() >= SHORTEST_FRAGMENT && whole.contains(fragment);
  }

  /** Edit distance, in which swapping two neighbours is one edit. */
  private static int distance(String left, String right) {
    int[] older = new int[right.length() + 1];
    int[] previous = new int[right.length() + 1];
    int[] current = new int[right.length() + 1];
    for (int j = 0; j <= right.length(); j++) {
      previous[j] = j;
    }
    for (int i = 1; i <= left.length(); i++) {
      current[0] = i;
      for (int j = 1; j <= right.length(); j++) {
        int change = left.charAt(i - 1) == right.charAt(j - 1) ? 0 : 1;
        current[j] = Math.min(previous[j - 1] + change, Math.min(previous[j], current[j - 1]) + 1);
        if (i > 1
            && j > 1
            && left.charAt(i - 1) == right.charAt(j - 2)
            && left.charAt(i - 2) == right.charAt(j - 1)) {
          current[j] = Math.min(current[j], older[j - 2] + 1);
        }
      }
      int[] spare = older;
      older = previous;
      previous = current;
      current = spare;
    }
    return previous[right.length()];
  }
}
