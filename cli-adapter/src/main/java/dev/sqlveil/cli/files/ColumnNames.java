package dev.sqlveil.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.sqlveil.redaction.Category;
import dev.sqlveil.redaction.ColumnClassifier;
import dev.sqlveil.redaction.Redactor;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells a column's name from a value, as far as one piece of text allows. */
final class ColumnNames {
  private static final Set<String> WORDS = words();
  private static final Pattern BETWEEN_WORDS = Pattern.compile("\\P{L}+|(?<=\\p{Ll})(?=\\p{Lu})");
  private static final Pattern IDENTIFIER =
      Pattern.compile("\\p{L}+(_\\p{L}+)+|\\p{Ll}+(\\p{Lu}\\p{L}*)");
  private static final Pattern PERIOD = Pattern.compile("(19|20)\\d\\d(-(0[1-9]|1[0-2]))?");
  private static final Pattern ADDRESS = Pattern.compile("\\w@\\w|://");
  private static final Set<String> PLACEHOLDERS = Set.of("true", "false", "null", "n/a", "\\n");

  private static final Pattern GAP_OR_CODE =
      Pattern.compile(
          "(?i)\\P{L}*|#?n[./]?a\\.?|nan|nil|none|unknown|missing|pending|tb[acd]"
              + "|\\p{L}{1,3}-?(?!(19|20)\\d\\d$)\\d{4,}");

  private static final Set<Category> WRITTEN_IN_DIGITS =
      Set.of(Category.CONTACT, Category.NATIONAL_ID, Category.PAYMENT);

  /** Fewer occur in names, such as {@code Q101} and {@code ISO 3166-1}. */
  static final int DIGITS_OF_A_VALUE = 7;

  private static final int MAX_NAME_CHARS = 1000;

  private ColumnNames() {}

  private static Set<String> words() {
    try (InputStream in = ColumnNames.class.getResourceAsStream("header-words.txt")) {
      return new String(Objects.requireNonNull(in).readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.startsWith("#"))
          .flatMap(Pattern.compile(" ")::splitAsStream)
          .collect(toUnmodifiableSet());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A number, a date, an address or a secret. */
  static boolean isValue(String text) {
    long digits = text.chars().filter(Character::isDigit).count();
    long letters = text.chars().filter(Character::isLetter).count();
    return (digits > 0 && letters == 0)
        || (digits >= DIGITS_OF_A_VALUE && digits >= letters)
        || PLACEHOLDERS.contains(text.toLowerCase(Locale.ROOT))
        || holdsPersonalValue(text);
  }

  /** What a column of numbers may hold too: {@code -}, {@code unknown}, {@code A1234}. */
  static boolean fitsAmongValues(String text) {
    return GAP_OR_CODE.matcher(text).matches();
  }

  /** A name passes no redactor on its way to the caller. */
  static boolean holdsPersonalValue(String text) {
    return text.length() > MAX_NAME_CHARS
        || ADDRESS.matcher(text).find()
        || !Redactor.defaults().redact(text).equals(text);
  }

  /** A year or month, as over the columns of a pivoted table. */
  static boolean isPeriod(String text) {
    return PERIOD.matcher(text).matches();
  }

  static boolean isSensitive(String name) {
    return ColumnClassifier.defaults().classify("", name, "").isPresent();
  }

  /** Such as {@code passport} or {@code mobile}, which over short numbers are keys or counts. */
  static boolean mayNameALongNumber(String name) {
    return ColumnClassifier.defaults()
        .classify("", name, "")
        .filter(found -> WRITTEN_IN_DIGITS.contains(found.category()))
        .isPresent();
  }

  static boolean isFamiliar(String name) {
    List<String> words = BETWEEN_WORDS.splitAsStream(name).filter(word -> !word.isEmpty()).toList();
    long known = words.stream().filter(ColumnNames::isKnown).count();
    return (known > 0 && (known == words.size() || IDENTIFIER.matcher(name).matches()))
        || (isSensitive(name) && name.chars().noneMatch(Character::isDigit));
  }

  /** Whether so many are familiar that they are no row of data. */
  static boolean areFamiliar(Collection<String> names) {
    List<String> known = names.stream().filter(ColumnNames::isFamiliar).toList();
    // Beside unknown words, a letter is more likely a sex or a grade.
    long familiar =
        known.stream().filter(name -> name.length() > 1 || known.size() == names.size()).count();
    return familiar > 0 && (familiar * 2 >= names.size() || familiar >= 3);
  }

  private static boolean isKnown(String word) {
    String lower = word.toLowerCase(Locale.ROOT);
    return lower.matches("[a-z]")
        || WORDS.contains(lower)
        || WORDS.contains(lower.replaceFirst("s$", ""));
  }
}
