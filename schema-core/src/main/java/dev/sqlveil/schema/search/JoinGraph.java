package dev.sqlveil.schema.search;

import dev.sqlveil.schema.ForeignKey;
import dev.sqlveil.schema.Relation;
import dev.sqlveil.schema.search.JoinPath.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * How tables join: by foreign key, or by name where no key is declared. Immutable and thread-safe.
 *
 * <pre>{@code
 * JoinGraph graph = JoinGraph.of(tables);
 * for (JoinPath path : graph.paths(customer, film, join -> true, 3)) {
 *   System.out.println(path.toSql(tables.spelling()));
 * }
 * }</pre>
 */
public final class JoinGraph {
  /** The most joins in a path. MySQL joins at most 61 tables. */
  public static final int LONGEST_PATH = 60;

  /** Dense schemas hold exponentially many paths; this many are compared. */
  private static final int PATHS_COMPARED = 64;

  private static final int UNREACHED = Integer.MAX_VALUE;
  private static final Comparator<JoinPath> BEST_FIRST =
      Comparator.comparingInt((JoinPath path) -> path.steps().size())
          .thenComparingInt(JoinPath::turns);

  private final Tables tables;
  private final List<List<Step>> steps = new ArrayList<>();

  /** For each table, the position of the table at which each of its steps ends. */
  private final int[][] neighbours;

  private final boolean[] views;

  private JoinGraph(Tables tables) {
    this.tables = tables;
    List<Relation> all = tables.all();
    all.forEach(table -> steps.add(new ArrayList<>()));
    JoinInference inference = new JoinInference(all);
    for (Relation table : all) {
      Set<String> declared = new HashSet<>();
      for (ForeignKey key : table.foreignKeys()) {
        declared.addAll(key.columns());
        int target = tables.position(key.target());
        if (target >= 0 && key.columns().size() == key.targetColumns().size()) {
          add(new Join(table, key.columns(), all.get(target), key.targetColumns(), false));
        }
      }
      inference.from(table, declared).forEach(this::add);
    }
    neighbours = new int[all.size()][];
    views = new boolean[all.size()];
    for (int i = 0; i < all.size(); i++) {
      neighbours[i] = steps.get(i).stream().mapToInt(step -> position(step.to())).toArray();
      views[i] = all.get(i).isView();
    }
  }

  /** The joins among these tables. */
  public static JoinGraph of(Tables tables) {
    return new JoinGraph(tables);
  }

  private void add(Join join) {
    steps.get(position(join.source())).add(new Step(join, true));
    steps.get(position(join.target())).add(new Step(join, false));
  }

  /** The references that a table makes. */
  public List<Join> from(Relation table) {
    return steps.get(position(table)).stream().filter(Step::forward).map(Step::join).toList();
  }

  /** The references that are made to a table. */
  public List<Join> to(Relation table) {
    return steps.get(position(table)).stream().filter(s -> !s.forward()).map(Step::join).toList();
  }

  /**
   * The shortest paths, and alternatives that take one more join, best first. Paths over declared
   * keys come before those with inferred joins, which are offered only when they are shorter. No
   * path leads through a view. From a table to itself, the paths are its references to itself.
   *
   * @param usable which joins a path may use
   */
  public List<JoinPath> paths(Relation from, Relation to, Predicate<Join> usable, int limit) {
    int start = position(from);
    int end = position(to);
    if (start == end) {
      return steps.get(start).stream()
          .filter(step -> position(step.to()) == start && usable.test(step.join()))
          .map(step -> new JoinPath(step.from(), List.of(step)))
          .limit(limit)
          .toList();
    }
    List<JoinPath> paths =
        new Routes(end, usable.and(join -> !join.inferred()), LONGEST_PATH).best(start);
    int declaredLength = paths.isEmpty() ? UNREACHED : paths.get(0).steps().size();
    List<JoinPath> guessed = new Routes(end, usable, LONGEST_PATH).best(start);
    guessed.removeIf(path -> path.steps().size() >= declaredLength);
    paths.addAll(Math.min(1, paths.size()), guessed);
    return paths.stream().limit(limit).toList();
  }

  Tables tables() {
    return tables;
  }

  int[] neighbours(int table) {
    return neighbours[table];
  }

  Routes routesTo(int end, int longest) {
    return new Routes(end, join -> true, longest);
  }

  int position(Relation relation) {
    int position = tables.position(relation.name());
    return position >= 0 ? position : tables.position(tables.whole(relation).name());
  }

  /** The ways to one table: a breadth-first pass finds distances, which then guide each walk. */
  final class Routes {
    private final int end;
    private final Predicate<Join> usable;
    private final int[] distances = new int[neighbours.length];

    private Routes(int end, Predicate<Join> usable, int longest) {
      this.end = end;
      this.usable = usable;
      Arrays.fill(distances, UNREACHED);
      distances[end] = 0;
      int[] queue = new int[neighbours.length];
      int queued = 0;
      queue[queued++] = end;
      for (int head = 0; head < queued && distances[queue[head]] < longest; head++) {
        int table = queue[head];
        for (int i = 0; passable(table) && i < neighbours[table].length; i++) {
          int next = neighbours[table][i];
          if (distances[next] == UNREACHED && usable.test(steps.get(table).get(i).join())) {
            distances[next] = distances[table] + 1;
            queue[queued++] = next;
          }
        }
      }
    }

    /** The shortest paths, best first. */
    List<JoinPath> shortest(int start) {
      return ofLength(start, 0);
    }

    /** The shortest paths, then those one join longer that are no less sensible. */
    private List<JoinPath> best(int start) {
      List<JoinPath> paths = shortest(start);
      if (!paths.isEmpty()) {
        int turns = paths.get(0).turns();
        ofLength(start, 1).stream().filter(path -> path.turns() <= turns).forEach(paths::add);
        paths.subList(1, paths.size()).sort(Comparator.comparingInt(JoinPath::turns));
      }
      return paths;
    }

    private List<JoinPath> ofLength(int start, int extraJoins) {
      List<JoinPath> found = new ArrayList<>();
      if (distances[start] != UNREACHED && start != end) {
        walk(start, distances[start] + extraJoins, new ArrayList<>(), new HashSet<>(), found);
        found.sort(BEST_FIRST);
      }
      return found;
    }

    /**
     * Adds the paths of exactly {@code left} more joins, and tells whether there were any. A dead
     * end is remembered, so that no table is explored twice in vain.
     */
    private boolean walk(
        int table, int left, List<Step> walked, Set<Long> deadEnds, List<JoinPath> found) {
      if (table == end) {
        return left == 0 && found.add(new JoinPath(walked.get(0).from(), walked));
      }
      long state = (long) left << Integer.SIZE | table;
      if (deadEnds.contains(state)) {
        return false;
      }
      boolean arrived = false;
      for (int i = 0; i < neighbours[table].length && found.size() < PATHS_COMPARED; i++) {
        int next = neighbours[table][i];
        // With at most one spare join, only a reference to itself could revisit a table.
        if (distances[next] < left && next != table && passable(next)) {
          Step step = steps.get(table).get(i);
          if (usable.test(step.join())) {
            walked.add(step);
            arrived |= walk(next, left - 1, walked, deadEnds, found);
            walked.remove(walked.size() - 1);
          }
        }
      }
      if (!arrived) {
        deadEnds.add(state);
      }
      return arrived;
    }

    private boolean passable(int table) {
      return table == end || !views[table];
    }
  }
}
