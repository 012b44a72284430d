package dev.sqlveil.schema.search;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import opennlp.tools.stemmer.snowball.SnowballStemmer;

/**
 * Turns names and prose into words and stems. An instance remembers stems and is for one thread.
 */
final class Words {
  static final Set<String> STOP_WORDS = WordLists.words("stop-words.txt");
  private static final Pattern ACCENTS = Pattern.compile("\\p{M}+");

  private enum Shape {
    GAP,
    LOWER,
    UPPER,
    DIGIT,
    /** Of a script that puts no spaces between words. */
    UNSPACED
  }

  private final SnowballStemmer stemmer = new SnowballStemmer(SnowballStemmer.ALGORITHM.ENGLISH);
  private final Map<String, String> stems = new HashMap<>();

  String stem(String word) {
    return stems.computeIfAbsent(word, w -> stemmer.stem(w).toString());
  }

  /** {@code HTTPOrder_línes2} gives http, order, lines, 2. Unspaced scripts give letter pairs. */
  static List<String> split(String original) {
    String text =
        Normalizer.isNormalized(original, Normalizer.Form.NFKD) && isLatin1(original)
            ? original
            : ACCENTS.matcher(Normalizer.normalize(original, Normalizer.Form.NFKD)).replaceAll("");
    List<String> words = new ArrayList<>(4);
    int start = 0;
    Shape previous = Shape.GAP;
    for (int i = 0; i <= text.length(); i++) {
      Shape shape = shapeAt(text, i);
      boolean boundary =
          shape == previous
              ? shape == Shape.UPPER && startsWordAfterAcronym(text, i)
              : !(previous == Shape.UPPER && shape == Shape.LOWER);
      if (boundary) {
        if (previous == Shape.UNSPACED && i - start > 2) {
          for (int pair = start; pair + 2 <= i; pair++) {
            words.add(text.substring(pair, pair + 2));
          }
        } else if (previous != Shape.GAP) {
          words.add(text.substring(start, i).toLowerCase(Locale.ROOT));
        }
        start = i;
      }
      previous = shape;
    }
    return words;
  }

  static boolean isNumber(String word) {
    return Character.isDigit(word.charAt(0));
  }

  /** True at the O of HTTPOrder, but not at the D of IDs. */
  private static boolean startsWordAfterAcronym(String text, int i) {
    return shapeAt(text, i + 1) == Shape.LOWER
        && (text.charAt(i + 1) != 's' || shapeAt(text, i + 2) == Shape.LOWER);
  }

  private static boolean isLatin1(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > 0xFF) {
        return false;
      }
    }
    return true;
  }

  private static Shape shapeAt(String text, int i) {
    if (i >= text.length()) {
      return Shape.GAP;
    }
    char c = text.charAt(i);
    if (Character.isDigit(c)) {
      return Shape.DIGIT;
    }
    if (Character.isUpperCase(c)) {
      return Shape.UPPER;
    }
    if (Character.isLowerCase(c) || Character.isSurrogate(c)) {
      return Shape.LOWER;
    }
    if (!Character.isLetter(c)) {
      return Shape.GAP;
    }
    return switch (Character.UnicodeScript.of(c)) {
      case HAN, HIRAGANA, KATAKANA, THAI, COMMON -> Shape.UNSPACED;
      default -> Shape.LOWER;
    };
  }
}
