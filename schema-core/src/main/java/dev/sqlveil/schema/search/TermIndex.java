package dev.sqlveil.schema.search;

import java.util.HashMap;
import java.util.Map;

/**
 * The inverted index: for each term, the tables that hold it and how prominently. A term is a stem,
 * or the stems of two neighbouring words run together, so that {@code pay_load}, {@code payload}
 * and "pay load" all meet. The arrays are never changed after construction.
 */
final class TermIndex {
  /** A posting holds a table's position above this many bits of weight. */
  private static final int WEIGHT_BITS = 8;

  private static final int WEIGHT_MASK = (1 << WEIGHT_BITS) - 1;
  private static final float WEIGHT_UNIT = 1 / 40f;

  final String[] terms;
  final int[][] postings;

  /** The words as the schema spells them, for inexact matches. */
  final String[] words;

  /** For each word, the position of its stem in {@link #terms}. */
  final int[] wordTerms;

  /** For each word, a bit for each letter in it: a cheap test before any comparison. */
  final int[] wordLetters;

  private final Map<String, Integer> termPositions;

  TermIndex(String[] terms, int[][] postings, String[] words, int[] wordTerms) {
    this.terms = terms;
    this.postings = postings;
    this.words = words;
    this.wordTerms = wordTerms;
    termPositions = new HashMap<>(terms.length * 2);
    for (int i = 0; i < terms.length; i++) {
      termPositions.put(terms[i], i);
    }
    wordLetters = new int[words.length];
    for (int i = 0; i < words.length; i++) {
      wordLetters[i] = letters(words[i]);
    }
  }

  /** The position of a term, or -1. */
  int find(String term) {
    return termPositions.getOrDefault(term, -1);
  }

  static int letters(String word) {
    int letters = 0;
    for (int i = 0; i < word.length(); i++) {
      letters |= 1 << (word.charAt(i) % Integer.SIZE);
    }
    return letters;
  }

  static int posting(int table, float weight) {
    return table << WEIGHT_BITS | Math.max(1, Math.min(WEIGHT_MASK, (int) (weight / WEIGHT_UNIT)));
  }

  static int table(int posting) {
    return posting >>> WEIGHT_BITS;
  }

  static float weight(int posting) {
    return (posting & WEIGHT_MASK) * WEIGHT_UNIT;
  }
}
