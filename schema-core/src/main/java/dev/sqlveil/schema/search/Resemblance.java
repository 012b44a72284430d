package dev.sqlveil.schema.search;

import java.util.Map;

/** The ways in which a schema's word can stand for a searched word without sharing its stem. */
final class Resemblance {
  private static final float TYPO = 0.8f;
  private static final float CERTAIN_COMPOUND = 0.8f;
  private static final float COMPOUND = 0.7f;
  private static final float INSIDE_COMPOUND = 0.45f;
  private static final float ABBREVIATION = 0.5f;
  private static final float SAME_ROOT = 0.5f;

  /** Guesses count for less when the schema has the word itself. */
  private static final float BESIDE_EXACT = 0.8f;

  private static final int SHORTEST_ABBREVIATION = 3;
  private static final int SHORTEST_PART = 4;
  private static final int SHORTEST_ROOT = 5;
  private static final int DISTINCTIVE_PART = 6;

  private final String word;
  private final String root;
  private final boolean known;

  /**
   * @param known whether the schema holds the word itself, which is then no typo
   */
  Resemblance(String word, String stem, boolean known) {
    this.word = word;
    // A stem need not be a beginning of its word: "category" gives "categori".
    this.root = word.substring(0, commonPrefix(word, stem));
    this.known = known;
  }

  void addTo(Map<Integer, Float> likeness, TermIndex index) {
    if (word.length() < SHORTEST_ABBREVIATION) {
      return;
    }
    int letters = TermIndex.letters(word);
    int rootLetters = TermIndex.letters(root.substring(0, Math.min(root.length(), SHORTEST_ROOT)));
    for (int i = 0; i < index.words.length; i++) {
      int other = index.wordLetters[i];
      if ((other & rootLetters) == rootLetters || Integer.bitCount(other & ~letters) <= 1) {
        float score = score(index.words[i], index.terms[index.wordTerms[i]]);
        if (score > 0) {
          likeness.merge(index.wordTerms[i], score, Math::max);
        }
      }
    }
  }

  private float score(String other, String otherStem) {
    // "count" is in "country" by chance, but "customer" is not in tblcustomer by chance.
    if (root.length() >= DISTINCTIVE_PART && other.contains(root)) {
      return CERTAIN_COMPOUND;
    }
    return guess(other, otherStem) * (known ? BESIDE_EXACT : 1);
  }

  private float guess(String other, String otherStem) {
    if (other.length() < SHORTEST_ABBREVIATION) {
      return 0;
    }
    if (!known && isTypoOf(other)) {
      return TYPO;
    }
    // "order" in tblorder, orderdate or fkorderid
    int at = root.length() >= SHORTEST_PART ? other.indexOf(root) : -1;
    if (at >= 0) {
      boolean atEnd = other.length() - at <= word.length() + 1;
      return at == 0 || atEnd ? COMPOUND : INSIDE_COMPOUND;
    }
    int shared = commonPrefix(word, other);
    // cust for "customer"
    if (shared == other.length()) {
      return shared >= SHORTEST_PART || !known ? ABBREVIATION : 0;
    }
    // enrolment for "enrolled"
    if (shared >= SHORTEST_ROOT && shared >= Math.min(root.length(), otherStem.length()) - 1) {
      return SAME_ROOT;
    }
    // phone for "smartphones"
    if (!known && other.length() > SHORTEST_PART && word.contains(other)) {
      return INSIDE_COMPOUND;
    }
    return shared > 0 && isContraction(other) ? ABBREVIATION : 0;
  }

  /** One slip away, in the singular or the plural. */
  private boolean isTypoOf(String other) {
    if (word.length() < SHORTEST_PART || other.length() < SHORTEST_PART) {
      return false;
    }
    int length = withoutPlural(word);
    return oneSlipApart(word, word.length(), other, other.length())
        || (length >= SHORTEST_PART && oneSlipApart(word, length, other, withoutPlural(other)));
  }

  private static int withoutPlural(String text) {
    return text.endsWith("s") ? text.length() - 1 : text.length();
  }

  /** Whether two beginnings differ by at most a letter added, dropped, changed or two swapped. */
  private static boolean oneSlipApart(String a, int aLength, String b, int bLength) {
    if (Math.abs(aLength - bLength) > 1) {
      return false;
    }
    int head = Math.min(commonPrefix(a, b), Math.min(aLength, bLength));
    int aEnd = aLength;
    int bEnd = bLength;
    while (aEnd > head && bEnd > head && a.charAt(aEnd - 1) == b.charAt(bEnd - 1)) {
      aEnd--;
      bEnd--;
    }
    if (aEnd - head == 2 && bEnd - head == 2) {
      return a.charAt(head) == b.charAt(head + 1) && a.charAt(head + 1) == b.charAt(head);
    }
    return aEnd - head <= 1 && bEnd - head <= 1;
  }

  /** Letters of the word in order, with no vowel after the second: qty, amt, dept. */
  private boolean isContraction(String other) {
    int at = 0;
    for (int i = 0; i < other.length(); i++) {
      char letter = other.charAt(i);
      at = word.indexOf(letter, at) + 1;
      if (at == 0 || (i > 1 && "aeiou".indexOf(letter) >= 0)) {
        return false;
      }
    }
    boolean vowelless = "aeiou".indexOf(other.charAt(1)) < 0;
    return vowelless || (!known && commonPrefix(word, other) >= SHORTEST_ABBREVIATION);
  }

  private static int commonPrefix(String a, String b) {
    int length = 0;
    while (length < a.length() && length < b.length() && a.charAt(length) == b.charAt(length)) {
      length++;
    }
    return length;
  }
}
