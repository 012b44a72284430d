package dev.sqlveil.evidence;

import static dev.sqlveil.testing.Engine.MYSQL;
import static dev.sqlveil.testing.Engine.POSTGRESQL;
import static dev.sqlveil.testing.Engine.SQLITE;

import java.util.ArrayList;
import java.util.List;

/** Writes FROM clauses: tables under misleading aliases, subqueries, functions and their joins. */
final class FromGenerator {
  private static final int MOST_ROWS = 130;
  private static final List<String> ALIASES =
      List.of("a", "b", "c", "t", "people", "orders", "email", "salaries", "Odd Table");
  private static final List<String> FUNCTIONS =
      List.of(
          "p: unnest(ARRAY[%s, 'cy']) AS %s(note)",
          "p: regexp_split_to_table(%s, 'a') AS %s(note)",
          "p: LATERAL (VALUES (%s), ('cy')) AS %s(note)",
          "p: btrim(%s) AS %s(note)",
          "ym: JSON_TABLE(json_array(%s), '$[*]' COLUMNS (note VARCHAR(40) PATH '$')) AS %s",
          "s: (SELECT value AS note FROM json_each(json_array(%s, 'cy'))) AS %s");

  private final Dice dice;
  private final QueryGenerator queries;
  private final List<Table> tables;

  /** A FROM clause without its keyword, and the scope that it opens. */
  record From(String sql, Scope scope) {}

  FromGenerator(Dice dice, QueryGenerator queries) {
    this.dice = dice;
    this.queries = queries;
    this.tables = Table.readable(dice.engine());
  }

  From from(Scope outer) {
    From from = item(outer);
    while (from.scope().sources().size() < 3 && dice.chance(35)) {
      From right = item(from.scope());
      if (dice.chance(12)) {
        Scope taken =
            from.scope()
                .from(Scope.concat(from.scope().sources(), right.scope().sources()), List.of());
        From nested = join(right, item(taken), false);
        right = new From("(" + nested.sql() + ")", nested.scope());
      }
      if (from.scope().rows() * right.scope().rows() > MOST_ROWS) {
        break;
      }
      if (dice.chance(10)) { // A comma binds loosest, so it ends the clause.
        return new From(from.sql() + ", " + right.sql(), both(from, right, List.of()));
      }
      from = join(from, right, true);
    }
    return from;
  }

  private From join(From left, From right, boolean mayCross) {
    String kind = dice.join();
    List<String> common =
        left.scope().star().stream()
            .map(Field::name)
            .filter(name -> !name.isEmpty() && right.scope().timesInStar(name) > 0)
            .distinct()
            .toList();
    List<String> keys =
        common.stream().filter(name -> left.scope().timesInStar(name) == 1).toList();
    if (!keys.isEmpty() && dice.chance(35)) {
      List<String> using =
          dice.several(1, 2, () -> dice.chance(60) ? keys.get(0) : dice.pick(keys)).stream()
              .distinct()
              .toList();
      String names = String.join(", ", using.stream().map(dice::column).toList());
      return new From(
          "%s %s %s USING (%s)".formatted(left.sql(), kind, right.sql(), names),
          both(left, right, using));
    }
    if (keys.equals(common) && dice.chance(20)) {
      return new From(left.sql() + " NATURAL " + kind + " " + right.sql(), both(left, right, keys));
    }
    Scope scope = both(left, right, List.of());
    if (mayCross && dice.chance(10)) {
      return new From(left.sql() + " CROSS JOIN " + right.sql(), scope);
    }
    var terms = new ExpressionGenerator(dice, queries, scope, QueryGenerator.RARELY);
    Type type = queries.anyType();
    String condition =
        dice.chance(65)
            ? terms.column(type).sql() + " = " + terms.column(type).sql()
            : terms.condition();
    return new From("%s %s %s ON %s".formatted(left.sql(), kind, right.sql(), condition), scope);
  }

  private Scope both(From left, From right, List<String> merged) {
    List<Field> star = new ArrayList<>(left.scope().star());
    if (!dice.on(SQLITE)) {
      star.sort((a, b) -> Boolean.compare(merged.contains(b.name()), merged.contains(a.name())));
    }
    right.scope().star().stream().filter(f -> !merged.contains(f.name())).forEach(star::add);
    return left.scope().from(Scope.concat(left.scope().sources(), right.scope().sources()), star);
  }

  /** One item, to stand to the right of the sources of {@code left}. */
  private From item(Scope left) {
    List<String> taken = left.sources().stream().map(Table::name).toList();
    String alias = dice.pick(ALIASES.stream().filter(name -> !taken.contains(name)).toList());
    if (left.depth() > 0 && dice.chance(30)) {
      boolean lateral = !taken.isEmpty() && dice.on(POSTGRESQL, MYSQL) && dice.chance(40);
      QueryGenerator.Query query =
          queries.query(lateral ? left.correlated() : left.detached(), List.of(), 100);
      String sql = (lateral ? "LATERAL (" : "(") + query.sql() + ")";
      return aliased(
          sql, new Table(alias, query.fields(), query.rows()), left, dice.on(POSTGRESQL, MYSQL));
    }
    if (!taken.isEmpty() && dice.chance(6)) {
      var argument = new ExpressionGenerator(dice, queries, left, 30).column(Type.TEXT);
      String sql = dice.template(FUNCTIONS).formatted(argument.sql(), dice.relation(alias));
      return opened(sql, new Table(alias, List.of(argument.field().named("note")), 2), left);
    }
    Table table = table(left);
    String sql =
        dice.maybe(
            3, () -> dice.on(POSTGRESQL) ? "public." : dice.engine().embedded() ? "main." : "");
    sql += dice.relation(table.name());
    if (!taken.contains(table.name()) && dice.chance(40)) {
      return opened(sql, table, left);
    }
    return aliased(sql, table.named(alias), left, dice.on(POSTGRESQL));
  }

  private Table table(Scope scope) {
    if (!scope.ctes().isEmpty() && dice.chance(60)) {
      return dice.pick(scope.ctes());
    }
    if (dice.chance(2)) {
      return Table.of(dice.pick(World.DENIED), "id,name");
    }
    Table table = dice.pick(dice.chance(45) ? tables.subList(0, 2) : tables);
    return scope.ctes().stream()
        .filter(cte -> cte.name().equals(table.name()))
        .findFirst()
        .orElse(table);
  }

  private From aliased(String item, Table table, Scope left, boolean mayRename) {
    String sql = item + dice.pick(" ", " AS ") + dice.relation(table.name());
    if (!mayRename || table.fields().size() > 5 || !dice.chance(15)) {
      return opened(sql, table, left);
    }
    List<Field> renamed = queries.renamed(table.fields());
    return opened(
        sql + queries.columnList(renamed), new Table(table.name(), renamed, table.rows()), left);
  }

  private static From opened(String sql, Table table, Scope left) {
    return new From(sql, left.from(List.of(table), table.fields()));
  }
}
