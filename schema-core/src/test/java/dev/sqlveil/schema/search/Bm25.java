package dev.sqlveil.schema.search;

import dev.sqlveil.schema.Relation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The baseline: Okapi BM25 with the usual constants, over the same texts that we index. */
final class Bm25 {
  private static final double K1 = 1.2;
  private static final double B = 0.75;

  private final List<Relation> tables;
  private final Function<String, List<String>> analyser;
  private final List<List<String>> documents = new ArrayList<>();

  private Bm25(List<Relation> tables, Function<String, List<String>> analyser) {
    this.tables = tables;
    this.analyser = analyser;
    for (Relation table : tables) {
      List<String> words = new ArrayList<>();
      Indexer.forEachText(table, (place, text) -> words.addAll(analyser.apply(text)));
      documents.add(words);
    }
  }

  /** Splits snake and camel case. */
  static Bm25 plain(List<Relation> tables) {
    return new Bm25(tables, Words::split);
  }

  /** Also drops stop words and stems. */
  static Bm25 stemmed(List<Relation> tables) {
    Words stems = new Words();
    return new Bm25(
        tables,
        text ->
            Words.split(text).stream()
                .filter(word -> !Words.STOP_WORDS.contains(word))
                .map(stems::stem)
                .toList());
  }

  List<Relation> find(String question, int limit) {
    double averageLength = documents.stream().mapToInt(List::size).average().orElseThrow();
    double[] scores = new double[tables.size()];
    for (String word : new HashSet<>(analyser.apply(question))) {
      long holders = documents.stream().filter(document -> document.contains(word)).count();
      double rarity = Math.log(1 + (tables.size() - holders + 0.5) / (holders + 0.5));
      for (int i = 0; i < scores.length; i++) {
        int count = Collections.frequency(documents.get(i), word);
        double length = 1 - B + B * documents.get(i).size() / averageLength;
        scores[i] += rarity * count * (K1 + 1) / (count + K1 * length);
      }
    }
    return IntStream.range(0, scores.length)
        .filter(i -> scores[i] > 0)
        .boxed()
        .sorted(Comparator.comparingDouble(i -> -scores[i]))
        .limit(limit)
        .map(tables::get)
        .toList();
  }
}
