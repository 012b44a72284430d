package dev.sqlveil.guard;

import dev.sqlveil.guard.access.Mask;
import dev.sqlveil.guard.analysis.MaskedUse;
import dev.sqlveil.guard.syntax.Code;
import dev.sqlveil.schema.QualifiedName;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/**
 * Words the refusals of masked uses: what happened, what to write, and what the owner could allow.
 */
final class MaskViolations {
  private static final int MOST_SHOWN = 10;

  private MaskViolations() {}

  static List<Violation> of(List<MaskedUse> uses, List<String> searchPath, Lines lines) {
    String policyLine = policyLine(uses, searchPath);
    return uses.stream()
        .sorted(Comparator.comparingInt(MaskedUse::offset))
        .distinct()
        .limit(MOST_SHOWN)
        .map(
            use ->
                lines.violation(
                    Code.MASKED_COLUMN_USE,
                    use.offset(),
                    message(use, searchPath),
                    use.rewrite() + " " + policyLine))
        .toList();
  }

  private static String message(MaskedUse use, List<String> searchPath) {
    String columns =
        use.masks().stream()
            .limit(3)
            .map(mask -> "`" + pattern(mask, searchPath) + "`")
            .collect(Collectors.joining(", "));
    String subject =
        use.masks().isEmpty()
            ? "This value is"
            : columns + (use.masks().size() == 1 ? " is" : " are");
    return subject
        + " masked, and "
        + use.user()
        + " would let "
        + (use.masks().size() > 1 ? "them" : "it")
        + " decide which rows come back, or in what order.";
  }

  /** One line that allows the whole query, not just one use in it. */
  private static String policyLine(List<MaskedUse> uses, List<String> searchPath) {
    List<Mask> masks = uses.stream().flatMap(use -> use.masks().stream()).distinct().toList();
    if (uses.stream().allMatch(MaskedUse::lookupWouldDo)) {
      return "The owner can allow comparing for equality with `lookup: "
          + list(masks, searchPath)
          + "`.";
    }
    List<Mask> byRule = masks.stream().filter(Mask::byRule).toList();
    List<Mask> classified = masks.stream().filter(mask -> !mask.byRule()).toList();
    StringJoiner steps =
        new StringJoiner(" and ", "The owner can allow it ", ".").setEmptyValue("");
    if (!classified.isEmpty()) {
      steps.add("with `unmask: " + list(classified, searchPath) + "`");
    }
    if (!byRule.isEmpty()) {
      steps.add(
          "by removing the rules that mask "
              + byRule.stream()
                  .flatMap(mask -> mask.rules().stream())
                  .distinct()
                  .sorted()
                  .collect(Collectors.joining(", ")));
    }
    return steps.toString();
  }

  private static String list(List<Mask> masks, List<String> searchPath) {
    return masks.stream()
        .map(mask -> pattern(mask, searchPath).toYaml())
        .distinct()
        .collect(Collectors.joining(", ", "[", "]"));
  }

  private static NamePattern pattern(Mask mask, List<String> searchPath) {
    QualifiedName table = mask.column().relation();
    return searchPath.contains(table.schema())
        ? NamePattern.of(table.name(), mask.column().name())
        : NamePattern.of(table.schema(), table.name(), mask.column().name());
  }
}
