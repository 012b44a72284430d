package dev.sqlveil.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Counts the outcomes of a measurement and collects its faults, so that one run shows them all. */
final class Tally {
  private final String title;
  private final Map<String, Integer> counts = new TreeMap<>();
  private final List<String> faults = new ArrayList<>();

  Tally(String title) {
    this.title = title;
  }

  void count(String outcome) {
    counts.merge(outcome, 1, Integer::sum);
  }

  int of(String outcome) {
    return counts.getOrDefault(outcome, 0);
  }

  void fault(String sql, String evidence) {
    faults.add("\n" + sql + "\n    " + evidence + "\n");
  }

  /** Prints the counts and faults, and fails if there was a fault. */
  void report() {
    System.out.println(title + ": " + counts);
    faults.forEach(System.out::print);
    assertThat(faults).as(title).isEmpty();
  }
}
