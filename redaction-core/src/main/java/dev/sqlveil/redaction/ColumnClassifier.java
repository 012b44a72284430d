package dev.sqlveil.redaction;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Tells from names and types which columns hold credentials or personal data.
 *
 * <pre>{@code
 * ColumnClassifier classifier = ColumnClassifier.defaults();
 * classifier.classify("customers", "name", "text");          // PERSON_NAME
 * classifier.classify("products", "name", "text");           // empty
 * classifier.classify("users", "email_verified", "boolean"); // empty
 * }</pre>
 *
 * <p>It never sees values, so it misses personal data in a column called {@code notes}. Immutable
 * and thread-safe.
 */
public final class ColumnClassifier {
  private static final ColumnClassifier DEFAULTS = new ColumnClassifier();

  private ColumnClassifier() {}

  /** The classifier with the built-in vocabulary. */
  public static ColumnClassifier defaults() {
    return DEFAULTS;
  }

  /**
   * Classifies one column.
   *
   * @param table the table's name without its schema; may be empty
   * @param sqlType as the engine prints it; an empty or unknown type counts as text
   * @return empty for a column that looks harmless
   */
  public Optional<Classification> classify(String table, String column, String sqlType) {
    return classify(table, column, sqlType, List.of());
  }

  /**
   * Classifies one column beside the names of its table's others. They decide for {@code name}
   * where the table's own name says nothing: beside {@code email}, it is a person's.
   */
  public Optional<Classification> classify(
      String table, String column, String sqlType, Iterable<String> otherColumns) {
    ValueKind kind = isUuidInText(column, sqlType) ? ValueKind.UUID : ValueKind.of(sqlType);
    return Optional.ofNullable(new ColumnRules(table, column, kind, otherColumns).classify());
  }

  /** MySQL has no UUID type, so its keys are {@code char(36)} or {@code binary(16)}. */
  private static boolean isUuidInText(String column, String sqlType) {
    if (!sqlType.endsWith("(36)") && !sqlType.equalsIgnoreCase("binary(16)")) {
      return false;
    }
    String name = column.toLowerCase(Locale.ROOT);
    return name.endsWith("id") || name.endsWith("by");
  }
}
