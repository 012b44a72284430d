package dev.sqlveil.evidence;

import java.util.ArrayList;
import java.util.List;

/**
 * What the generator can name at one place in a query.
 *
 * @param sources the FROM items of this query
 * @param star the columns of {@code *}, in which USING has merged its keys
 * @param outer the FROM items of enclosing queries
 * @param aliases select-list names, where a clause might see them
 * @param depth how many more levels of subqueries may follow
 */
record Scope(
    List<Table> sources,
    List<Field> star,
    List<Table> outer,
    List<Table> ctes,
    List<Field> aliases,
    int depth) {

  static Scope top(int depth) {
    return new Scope(List.of(), List.of(), List.of(), List.of(), List.of(), depth);
  }

  /** For a subquery that may refer to this query. */
  Scope correlated() {
    return new Scope(List.of(), List.of(), concat(sources, outer), ctes, aliases, depth - 1);
  }

  /** For a derived table or a CTE. */
  Scope detached() {
    return new Scope(List.of(), List.of(), outer, ctes, List.of(), depth - 1);
  }

  Scope from(List<Table> items, List<Field> columns) {
    return new Scope(items, columns, outer, ctes, aliases, depth);
  }

  Scope withCte(Table cte) {
    List<Table> others = ctes.stream().filter(other -> !other.name().equals(cte.name())).toList();
    return new Scope(sources, star, outer, concat(others, List.of(cte)), aliases, depth);
  }

  Scope withAliases(List<Field> names) {
    List<Field> named = names.stream().filter(field -> !field.name().isEmpty()).toList();
    return new Scope(sources, star, outer, ctes, named, depth);
  }

  int timesInStar(String name) {
    return (int) star.stream().filter(field -> field.name().equals(name)).count();
  }

  int rows() {
    return sources.stream().mapToInt(Table::rows).reduce(1, Math::multiplyExact);
  }

  static <T> List<T> concat(List<T> first, List<T> second) {
    List<T> both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }
}
