package dev.sqlveil.evidence;

import dev.sqlveil.guard.NamePattern;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.guard.SqlGuard;
import dev.sqlveil.guard.Violation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Does to the letter what the hint of a refusal says. */
final class Hints {
  private static final Pattern POLICY_LINE = Pattern.compile("`((?:unmask|lookup): \\[[^`]*])`");
  private static final Pattern REMOVAL =
      Pattern.compile("by removing the rules that mask (.*)\\.$");
  private static final Pattern ADDED_KEY = Pattern.compile("^Add `(.*?)` to GROUP BY");

  private Hints() {}

  /** The policy after its owner followed the hint. It keeps its rules and has wide limits. */
  static Policy widened(Policy policy, Violation violation) {
    Matcher removal = REMOVAL.matcher(violation.hint());
    List<String> removed = removal.find() ? List.of(removal.group(1).split(", ")) : List.of();
    Policy.Builder wider =
        Guarded.wholeAnswers()
            .autoMask(policy.autoMask())
            .denyTables(texts(policy.denyTables(), List.of()))
            .mask(texts(policy.mask(), removed))
            .lookup(texts(policy.lookup(), removed));
    Matcher line = POLICY_LINE.matcher(violation.hint());
    while (line.find()) {
      Policy pasted = read(line.group(1));
      wider.unmask(texts(pasted.unmask(), List.of())).lookup(texts(pasted.lookup(), List.of()));
    }
    return wider.build();
  }

  private static String[] texts(List<NamePattern> rules, List<String> removed) {
    return rules.stream()
        .map(NamePattern::toString)
        .filter(rule -> !removed.contains(rule))
        .toArray(String[]::new);
  }

  private static Policy read(String line) {
    try {
      Path file = Files.writeString(Files.createTempFile("hint", ".yaml"), line);
      try {
        return Policy.read(file);
      } finally {
        Files.delete(file);
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** The query with the key that the hint asks for in GROUP BY, if it asks for one. */
  static Optional<String> rewritten(String sql, Violation violation) {
    Matcher key = ADDED_KEY.matcher(violation.hint());
    if (!key.find()) {
      return Optional.empty();
    }
    int line = sql.lines().limit(violation.line() - 1L).mapToInt(text -> text.length() + 1).sum();
    int at = line + violation.column() - 1;
    return Optional.of(sql.substring(0, at) + key.group(1) + ", " + sql.substring(at));
  }

  /** Whether a rewrite left fewer refused uses, and nothing else wrong. */
  static boolean helps(SqlGuard guard, String rewritten, List<Violation> before) {
    List<Violation> after = guard.check(rewritten).violations();
    return after.stream().allMatch(left -> left.code().equals("masked_column_use"))
        && (after.size() < before.size() || before.size() >= 10); // A verdict lists at most ten.
  }
}
