package dev.sqlveil.schema.search;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads keywords or a whole question into the things that it asks about. */
final class Question {
  /**
   * One thing asked about.
   *
   * @param likeness how closely each term of the index, by position, stands for it; at most 1
   */
  record Topic(float importance, Map<Integer, Float> likeness) {}

  private static final int MOST_WORDS = 48;
  private static final float QUESTION_WORD = 0.3f;
  private static final float PHRASE = 0.5f;
  private static final float SYNONYM = 0.6f;

  private static final Set<String> QUESTION_WORDS = WordLists.words("question-words.txt");
  private static final Map<String, List<String>> SYNONYMS = readSynonyms();

  /** Where "order" and "group" are not things. */
  private static final Pattern SQL_PHRASES =
      Pattern.compile(
          "(?i)\\b(?:(?:order|group) (?:by|the|them|it)"
              + "|(?:ascending|descending|alphabetical|chronological|reverse) order"
              + "|in order (?:of|to))\\b");

  private Question() {}

  static List<Topic> topics(String text, TermIndex index) {
    Words stems = new Words();
    List<String> words = Words.split(SQL_PHRASES.matcher(text).replaceAll(" by "));
    if (Words.STOP_WORDS.containsAll(words)) {
      words = Words.split(text);
    }
    boolean onlyStopWords = Words.STOP_WORDS.containsAll(words);
    Map<String, Topic> topics = new LinkedHashMap<>();
    int wordCount = 0;
    for (int i = 0; i < words.size() && wordCount < MOST_WORDS; i++) {
      String word = words.get(i);
      String stem = stems.stem(word);
      Topic known = topics.get(stem);
      if ((onlyStopWords || !Words.STOP_WORDS.contains(word))
          && (known == null || known.importance() < importance(word))) {
        boolean exactOnly = importance(word) < 1 && words.size() > 2;
        topics.put(stem, new Topic(importance(word), likeness(word, stem, exactOnly, index)));
        wordCount++;
      }
      if (i > 0) {
        String before = words.get(i - 1);
        float importance = PHRASE * (importance(before) + importance(word));
        for (String phrase : List.of(stems.stem(before) + stem, stems.stem(before + word))) {
          int term = index.find(phrase);
          if (term >= 0) {
            topics.putIfAbsent(phrase, new Topic(PHRASE * importance, Map.of(term, 1f)));
          }
        }
      }
    }
    return topics.values().stream().filter(topic -> !topic.likeness().isEmpty()).toList();
  }

  private static float importance(String word) {
    boolean slight =
        QUESTION_WORDS.contains(word) || Words.STOP_WORDS.contains(word) || Words.isNumber(word);
    return slight ? QUESTION_WORD : 1;
  }

  private static Map<Integer, Float> likeness(
      String word, String stem, boolean exactOnly, TermIndex index) {
    Map<Integer, Float> likeness = new HashMap<>();
    int exact = index.find(stem);
    if (exact >= 0) {
      likeness.put(exact, 1f);
    }
    if (exactOnly || Words.isNumber(word)) {
      return likeness;
    }
    new Resemblance(word, stem, exact >= 0).addTo(likeness, index);
    for (String synonym : SYNONYMS.getOrDefault(stem, List.of())) {
      int term = index.find(synonym);
      if (term >= 0) {
        likeness.merge(term, SYNONYM, Math::max);
      }
    }
    return likeness;
  }

  private static Map<String, List<String>> readSynonyms() {
    Words stems = new Words();
    Map<String, List<String>> synonyms = new HashMap<>();
    for (List<String> line : WordLists.lines("synonyms.txt")) {
      List<String> group = line.stream().map(stems::stem).toList();
      group.forEach(stem -> synonyms.computeIfAbsent(stem, s -> new ArrayList<>()).addAll(group));
    }
    return synonyms;
  }
}
