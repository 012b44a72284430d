package dev.sqlveil.schema.search;

import dev.sqlveil.schema.Relation;
import dev.sqlveil.schema.search.Question.Topic;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Chooses the tables for one question, one after another. A query needs a set of tables that covers
 * the question and joins up, so each choice favours topics that are not covered yet, neighbours of
 * earlier choices, and the tables that lie between them.
 */
final class Ranking {
  private static final int CANDIDATES = 100;
  private static final int CANDIDATES_PER_TOPIC = 8;

  /** A view repeats the words of the tables that it reads. */
  private static final float VIEW = 0.6f;

  /** The worth of a topic that a neighbour matches better than the table itself. */
  private static final float CONTEXT = 0.4f;

  /** The extra worth of a topic that no chosen table matches as well. */
  private static final float NOVELTY = 0.6f;

  /** The extra worth of a table's own matches once it joins a chosen table. */
  private static final float JOINED = 0.5f;

  /** What is left of a table's worth when no chosen table joins it or shares its schema. */
  private static final float STRANGER = 0.75f;

  /** The share of a chosen table's score that passes to its neighbours. */
  private static final float NEIGHBOUR = 0.2f;

  /** The share of the weaker end's score that passes to the tables between two chosen ones. */
  private static final float BRIDGE = 1.2f;

  private static final int LONGEST_BRIDGE = 4;
  private static final int MOST_ANCHORS = 4;

  /** Tables worth less than this share of the best are left out. */
  private static final float CUT_OFF = 0.08f;

  private record Anchor(int table, JoinGraph.Routes routes) {}

  private final JoinGraph graph;

  /** By topic, then table. */
  private final float[][] matches;

  private final float[] own;
  private final float[] context;
  private final float[] inherited;
  private final float[] bridging;
  private final float[] covered;
  private final BitSet candidates = new BitSet();
  private final BitSet taken = new BitSet();
  private final List<Integer> chosen = new ArrayList<>();
  private final Set<String> schemas = new HashSet<>();
  private final List<Anchor> anchors = new ArrayList<>();

  Ranking(List<Topic> topics, TermIndex index, JoinGraph graph, float[] priors) {
    this.graph = graph;
    int tableCount = priors.length;
    matches = new float[topics.size()][];
    own = new float[tableCount];
    context = new float[tableCount];
    inherited = new float[tableCount];
    bridging = new float[tableCount];
    covered = new float[topics.size()];
    for (int topic = 0; topic < matches.length; topic++) {
      matches[topic] = score(topics.get(topic), index, priors);
      addCandidates(matches[topic], CANDIDATES_PER_TOPIC);
    }
    addCandidates(own, CANDIDATES);
    candidates.stream().forEach(table -> context[table] = context(table));
  }

  /** What a table is worth before any question is asked. */
  static float prior(Relation table) {
    return table.isView() || table.system() ? VIEW : 1;
  }

  /** Positions of tables, best first, starting with those that the caller named. */
  List<Integer> choose(List<Integer> named, int limit) {
    named.stream().distinct().limit(limit).forEach(this::take);
    float floor = 0;
    while (chosen.size() < limit) {
      int best = -1;
      float bestWorth = floor;
      for (int table = candidates.nextSetBit(0); table >= 0; ) {
        float worth = taken.get(table) ? 0 : worth(table);
        if (worth > bestWorth) {
          best = table;
          bestWorth = worth;
        }
        table = candidates.nextSetBit(table + 1);
      }
      if (best < 0) {
        break;
      }
      take(best);
      floor = Math.max(floor, CUT_OFF * own[best]);
    }
    return chosen;
  }

  /**
   * A guess is as common as all the topic's terms together. The word itself keeps its own rarity,
   * so that hundreds of tables named after a synonym cannot bury the one that holds it.
   */
  private float[] score(Topic topic, TermIndex index, float[] priors) {
    float[] scores = new float[priors.length];
    float holders = holders(topic, index, priors.length);
    for (Map.Entry<Integer, Float> term : topic.likeness().entrySet()) {
      int[] postings = index.postings[term.getKey()];
      float likeness = term.getValue();
      float commonness = Math.max(1, likeness >= 1 ? postings.length : holders);
      float worth =
          topic.importance() * likeness * (float) Math.log(1 + priors.length / commonness);
      for (int posting : postings) {
        int table = TermIndex.table(posting);
        scores[table] = Math.max(scores[table], worth * TermIndex.weight(posting) * priors[table]);
      }
    }
    for (int table = 0; table < scores.length; table++) {
      own[table] += scores[table];
    }
    return scores;
  }

  /** How many tables match a topic, each counted as closely as it does. */
  private static float holders(Topic topic, TermIndex index, int tableCount) {
    float[] closeness = new float[tableCount];
    float holders = 0;
    for (Map.Entry<Integer, Float> term : topic.likeness().entrySet()) {
      float likeness = term.getValue();
      for (int posting : index.postings[term.getKey()]) {
        int table = TermIndex.table(posting);
        if (likeness > closeness[table]) {
          holders += likeness - closeness[table];
          closeness[table] = likeness;
        }
      }
    }
    return holders;
  }

  private void addCandidates(float[] scores, int count) {
    int[] best = new int[count];
    int size = 0;
    for (int table = 0; table < scores.length; table++) {
      if (scores[table] > (size < count ? 0 : scores[best[count - 1]])) {
        size = Math.min(count, size + 1);
        int place = size - 1;
        for (; place > 0 && scores[best[place - 1]] < scores[table]; place--) {
          best[place] = best[place - 1];
        }
        best[place] = table;
      }
    }
    for (int i = 0; i < size; i++) {
      candidates.set(best[i]);
    }
  }

  private float context(int table) {
    float sum = 0;
    for (float[] scores : matches) {
      float best = scores[table];
      for (int neighbour : graph.neighbours(table)) {
        if (scores[neighbour] > best) {
          best = scores[neighbour];
        }
      }
      sum += best - scores[table];
    }
    // Neighbours strengthen a match; they cannot stand in for one.
    return Math.min(CONTEXT * sum, own[table]);
  }

  private float worth(int table) {
    float joined = inherited[table] > 0 ? JOINED * own[table] : 0;
    float matched = own[table] + context[table] + NOVELTY * novelty(table) + joined;
    return matched * (isStranger(table) ? STRANGER : 1)
        + Math.max(inherited[table], bridging[table]);
  }

  private boolean isStranger(int table) {
    return !schemas.isEmpty() && inherited[table] == 0 && !schemas.contains(schemaOf(table));
  }

  private String schemaOf(int table) {
    return graph.tables().all().get(table).name().schema();
  }

  private float novelty(int table) {
    float novelty = 0;
    for (int topic = 0; own[table] > 0 && topic < matches.length; topic++) {
      novelty += Math.max(0, matches[topic][table] - covered[topic]);
    }
    return novelty;
  }

  private void take(int table) {
    float novelty = novelty(table);
    chosen.add(table);
    taken.set(table);
    schemas.add(schemaOf(table));
    for (int topic = 0; topic < matches.length; topic++) {
      covered[topic] = Math.max(covered[topic], matches[topic][table]);
    }
    int[] neighbours = graph.neighbours(table);
    // Being one of a hub's hundreds of neighbours says little.
    float share = NEIGHBOUR * own[table] * Math.min(1, 3 / (float) Math.sqrt(neighbours.length));
    for (int neighbour : neighbours) {
      inherited[neighbour] = Math.max(inherited[neighbour], share);
      candidates.set(neighbour);
    }
    if (novelty > own[table] / 4 && anchors.size() < MOST_ANCHORS) {
      bridgeToAnchors(table);
      anchors.add(new Anchor(table, graph.routesTo(table, LONGEST_BRIDGE)));
    }
  }

  private void bridgeToAnchors(int table) {
    for (Anchor anchor : anchors) {
      List<JoinPath> paths = anchor.routes().shortest(table);
      float share = BRIDGE * Math.min(own[table], own[anchor.table()]);
      for (JoinPath path : paths.subList(0, Math.min(2, paths.size()))) {
        for (Relation between : path.between()) {
          int position = graph.position(between);
          bridging[position] = Math.max(bridging[position], share);
          candidates.set(position);
        }
        share /= 2;
      }
    }
  }
}
