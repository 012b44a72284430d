package dev.sqlveil.evidence;

import dev.sqlveil.testing.Engine;
import java.util.List;
import java.util.regex.Pattern;

/** The accepted differences between the guard and one engine, from known-gaps.txt. */
final class KnownGaps {
  private final List<Pattern> gaps;

  KnownGaps(Engine engine) {
    gaps =
        Resources.lines("known-gaps.txt").stream()
            .flatMap(line -> Dice.forEngine(engine, line).stream())
            .map(line -> Pattern.compile(line, Pattern.DOTALL | Pattern.CASE_INSENSITIVE))
            .toList();
  }

  Outcome excuse(Outcome outcome, String sql) {
    String story = outcome.kind() + ": " + outcome.evidence() + " IN " + sql;
    return outcome.isFault() && gaps.stream().anyMatch(gap -> gap.matcher(story).lookingAt())
        ? Outcome.fine("known gap: " + outcome.kind())
        : outcome;
  }
}
