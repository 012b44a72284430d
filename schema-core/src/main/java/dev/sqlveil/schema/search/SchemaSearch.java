package dev.sqlveil.schema.search;

import dev.sqlveil.schema.Column;
import dev.sqlveil.schema.Relation;
import dev.sqlveil.schema.search.Question.Topic;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Ranks tables for keywords or a whole question, by their names, columns, comments and enum values
 * and by how they join. Runs no query. Immutable and thread-safe.
 *
 * <pre>{@code
 * SchemaSearch search = SchemaSearch.of(JoinGraph.of(Tables.of(catalog)));
 * List<Relation> best = search.find("Which customers rented the most films?", 10).tables();
 * }</pre>
 */
public final class SchemaSearch {
  /**
   * What a search found.
   *
   * @param tables best first
   * @param relevant tells whether a text, such as a {@link Column}'s name or comment, holds a word
   *     that was searched for; for one thread
   */
  public record Found(List<Relation> tables, Predicate<String> relevant) {}

  /** A word in a question that can only be meant as a name: order_items, sales.orders, t42. */
  private static final Pattern WRITTEN_NAME =
      Pattern.compile("\\b(?:[\\p{L}\\p{N}]++(?:[_.][\\p{L}\\p{N}]++)++|\\p{L}++\\p{N}++)");

  /** More tables than this under one name are told apart by the other words. */
  private static final int MOST_NAMESAKES = 3;

  private final JoinGraph graph;
  private final TermIndex index;
  private final float[] priors;

  private SchemaSearch(JoinGraph graph, TermIndex index) {
    this.graph = graph;
    this.index = index;
    List<Relation> tables = graph.tables().all();
    priors = new float[tables.size()];
    for (int i = 0; i < priors.length; i++) {
      priors[i] = Ranking.prior(tables.get(i));
    }
  }

  /** Indexes the graph's tables. */
  public static SchemaSearch of(JoinGraph graph) {
    return new SchemaSearch(graph, Indexer.index(graph.tables().all()));
  }

  /**
   * Like {@link #of}, but keeps the index in a file that only its owner can read. The file is used
   * only when it was built from exactly these tables' texts, and is replaced when it is stale or
   * damaged. Where it cannot be written, the search works without it.
   */
  public static SchemaSearch cached(JoinGraph graph, Path file) {
    return new SchemaSearch(graph, IndexFile.readOrBuild(file, graph.tables().all()));
  }

  /** At most {@code limit} tables; none when nothing in the schema resembles the text. */
  public Found find(String text, int limit) {
    List<Topic> topics = Question.topics(text, index);
    List<Relation> tables =
        new Ranking(topics, index, graph, priors)
            .choose(named(text), limit).stream().map(graph.tables().all()::get).toList();
    return new Found(tables, relevance(topics));
  }

  private List<Integer> named(String text) {
    List<String> names = new ArrayList<>(List.of(text));
    WRITTEN_NAME.matcher(text).results().forEach(name -> names.add(name.group()));
    return names.stream()
        .map(graph.tables()::find)
        .filter(found -> found.size() <= MOST_NAMESAKES)
        .flatMap(List::stream)
        .map(graph::position)
        .toList();
  }

  private Predicate<String> relevance(List<Topic> topics) {
    Set<String> terms = new HashSet<>();
    for (Topic topic : topics) {
      topic.likeness().keySet().forEach(term -> terms.add(index.terms[term]));
    }
    Words stems = new Words();
    return text -> Words.split(text).stream().anyMatch(word -> terms.contains(stems.stem(word)));
  }
}
