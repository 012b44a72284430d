package dev.sqlveil.schema.search;

import dev.sqlveil.schema.Column;
import dev.sqlveil.schema.Relation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Builds a {@link TermIndex}, and decides how much a word counts in each place. */
final class Indexer {
  /** Where a text stands. Each of its n words weighs {@code base + shared / n}. */
  enum Place {
    TABLE_NAME(1.6f, 1.8f, true),
    COLUMN_NAME(0.6f, 0.6f, true),
    VALUE(0.7f, 0.4f, true),
    TABLE_COMMENT(1.1f, 0.6f, false),
    COLUMN_COMMENT(0.6f, 0.4f, false),
    SCHEMA_NAME(0.5f, 0.3f, false);

    private final float base;
    private final float shared;
    private final boolean isName;

    Place(float base, float shared, boolean isName) {
      this.base = base;
      this.shared = shared;
      this.isName = isName;
    }
  }

  private static final Pattern STRING_LITERAL = Pattern.compile("'([^']*+)'");
  private static final float REPEAT_WEIGHT = 0.15f;
  private static final int TYPICAL_COLUMNS = 12;

  private static final class Term {
    final int position;
    int[] postings = new int[1];
    int count;

    /** The best and the total weight in the table being read. */
    float best;

    float total;

    Term(int position) {
      this.position = position;
    }
  }

  private record Text(List<Term> terms, int wordCount) {}

  private final Words stems = new Words();
  private final Map<String, Term> terms = new LinkedHashMap<>();
  private final Map<String, Term> words = new LinkedHashMap<>();
  private final Map<String, Text> names = new HashMap<>();

  private Indexer() {}

  static TermIndex index(List<Relation> tables) {
    Indexer indexer = new Indexer();
    for (int i = 0; i < tables.size(); i++) {
      indexer.add(i, tables.get(i));
    }
    return new TermIndex(
        indexer.terms.keySet().toArray(String[]::new),
        indexer.terms.values().stream()
            .map(term -> Arrays.copyOf(term.postings, term.count))
            .toArray(int[][]::new),
        indexer.words.keySet().toArray(String[]::new),
        indexer.words.values().stream().mapToInt(term -> term.position).toArray());
  }

  /** Visits everything about a table that the index depends on. */
  static void forEachText(Relation table, BiConsumer<Place, String> visitor) {
    visitor.accept(Place.SCHEMA_NAME, table.name().schema());
    visitor.accept(Place.TABLE_NAME, table.name().name());
    if (table.comment() != null) {
      visitor.accept(Place.TABLE_COMMENT, table.comment());
    }
    for (Column column : table.columns()) {
      visitor.accept(Place.COLUMN_NAME, column.name());
      if (column.comment() != null) {
        visitor.accept(Place.COLUMN_COMMENT, column.comment());
      }
      for (String value : column.enumValues()) {
        visitor.accept(Place.VALUE, value);
      }
    }
    // CHECK (status IN ('open', 'paid')) is an enum in all but name.
    for (String check : table.checks()) {
      for (Matcher literal = STRING_LITERAL.matcher(check); literal.find(); ) {
        visitor.accept(Place.VALUE, literal.group(1));
      }
    }
  }

  private void add(int position, Relation table) {
    // A wide table holds many words by chance.
    float width = Math.max(1, (float) table.columns().size() / TYPICAL_COLUMNS);
    float dilution = (float) Math.pow(width, -0.25);
    List<Term> held = new ArrayList<>();
    forEachText(
        table,
        (place, content) -> {
          Text text =
              place.isName
                  ? names.computeIfAbsent(content, name -> read(name, true))
                  : read(content, false);
          float weight = place.base + place.shared / Math.max(1, text.wordCount());
          if (place != Place.TABLE_NAME && place != Place.TABLE_COMMENT) {
            weight *= dilution;
          }
          for (Term term : text.terms()) {
            if (term.total == 0) {
              held.add(term);
            }
            term.best = Math.max(term.best, weight);
            term.total += weight;
          }
        });
    for (Term term : held) {
      float weight = term.best + REPEAT_WEIGHT * Math.min(2, term.total - term.best);
      if (term.count == term.postings.length) {
        term.postings = Arrays.copyOf(term.postings, term.count * 2);
      }
      term.postings[term.count++] = TermIndex.posting(position, weight);
      term.best = 0;
      term.total = 0;
    }
  }

  private Text read(String content, boolean isName) {
    List<Term> found = new ArrayList<>();
    int wordCount = 0;
    String previous = null;
    for (String word : Words.split(content)) {
      if (isName || !Words.STOP_WORDS.contains(word)) {
        found.add(words.computeIfAbsent(word, w -> term(stems.stem(w))));
        wordCount++;
      }
      if (isName && previous != null && !Words.isNumber(word)) {
        found.add(term(stems.stem(previous) + stems.stem(word)));
      }
      previous = Words.isNumber(word) ? null : word;
    }
    return new Text(found, wordCount);
  }

  private Term term(String text) {
    return terms.computeIfAbsent(text, t -> new Term(terms.size()));
  }
}
