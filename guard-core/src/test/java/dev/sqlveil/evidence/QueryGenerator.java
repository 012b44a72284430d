package dev.sqlveil.evidence;

import static dev.sqlveil.testing.Engine.POSTGRESQL;
import static dev.sqlveil.testing.Engine.SQLITE;

import java.util.ArrayList;
import java.util.List;

/**
 * Writes seeded queries over {@link World}, most of which the engine can run. It knows little of
 * scoping rules, on purpose: names collide wherever they can, and the engine decides.
 */
final class QueryGenerator {
  /** How often, in percent, a clause that decides the rows takes no care to avoid masks. */
  static final int RARELY = 25;

  private static final List<String> CTE_NAMES = List.of("w", "v", "people", "orders", "salaries");

  private final Dice dice;
  private final FromGenerator sources;

  record Query(String sql, List<Field> fields, int rows) {
    Query wrapped(String before, String after) {
      return new Query(before + sql + after, fields, rows);
    }
  }

  QueryGenerator(Dice dice) {
    this.dice = dice;
    this.sources = new FromGenerator(dice, this);
  }

  String next() {
    return query(Scope.top(dice.pick(List.of(0, 1, 1, 1, 2, 2))), List.of(), 100, true).sql();
  }

  /** A subquery with columns of these types, or with any if there are none. */
  Query query(Scope scope, List<Type> types, int secretPercent) {
    return query(scope, types, secretPercent, false);
  }

  private Query query(Scope scope, List<Type> types, int secretPercent, boolean top) {
    if (scope.depth() > 0 && dice.chance(top ? 25 : 10)) {
      return with(scope, types, secretPercent, top);
    }
    return body(scope, types, secretPercent, top);
  }

  private Query body(Scope scope, List<Type> types, int secretPercent, boolean top) {
    if (dice.chance(12)) {
      return ordered(compound(scope, types, secretPercent), null, top);
    }
    FromGenerator.From from = sources.from(scope);
    var select = new SelectGenerator(dice, this, from, secretPercent);
    if (dice.chance(70)) {
      return ordered(select.plain(types, top), from.scope(), top);
    }
    List<Type> chosen = types.isEmpty() ? dice.several(1, 3, this::anyType) : types;
    return ordered(
        dice.chance(70) ? select.grouped(chosen, top) : select.aggregated(chosen, top), null, top);
  }

  Query oneRow(Scope scope, Type type, int secretPercent) {
    if (dice.chance(25)) {
      var term = new ExpressionGenerator(dice, this, scope, secretPercent).value(type);
      return new Query("SELECT " + term.sql(), List.of(term.field()), 1);
    }
    var select = new SelectGenerator(dice, this, sources.from(scope), secretPercent);
    return dice.chance(65)
        ? select.aggregated(List.of(type), false)
        : select.plain(List.of(type), false).wrapped("", " ORDER BY 1 LIMIT 1");
  }

  private Query compound(Scope scope, List<Type> types, int secretPercent) {
    Query all = arm(scope, types, secretPercent);
    for (int arms = dice.between(1, 2); arms > 0; arms--) {
      String operator = dice.setOperator();
      List<Type> same = all.fields().stream().map(Field::type).toList();
      Query arm = arm(scope, same, operator.equals("UNION ALL") ? secretPercent : RARELY);
      String sql = all.sql() + " " + operator + " " + arm.sql();
      all = new Query(sql, merged(all.fields(), arm.fields()), all.rows() + arm.rows());
    }
    return all;
  }

  private Query arm(Scope scope, List<Type> types, int secretPercent) {
    if (!dice.on(SQLITE) && scope.depth() > 0 && dice.chance(15)) {
      return query(scope.detached(), types, secretPercent).wrapped("(", ")");
    }
    return new SelectGenerator(dice, this, sources.from(scope), secretPercent).plain(types, false);
  }

  private static List<Field> merged(List<Field> first, List<Field> second) {
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < first.size(); i++) {
      Field field = first.get(i);
      fields.add(new Field(field.name(), field.type(), field.secret() || second.get(i).secret()));
    }
    return fields;
  }

  /** A LIMIT follows an order in which rows that tie agree in every clear column. */
  private Query ordered(Query query, Scope inputs, boolean top) {
    if (!dice.chance(top ? 45 : 12)) {
      return query;
    }
    List<String> keys = new ArrayList<>();
    Field output = dice.pick(query.fields());
    if (inputs != null && dice.chance(45) && !query.sql().startsWith("SELECT DISTINCT")) {
      Scope visible = dice.on(POSTGRESQL) ? inputs : inputs.withAliases(query.fields());
      keys.add(new ExpressionGenerator(dice, this, visible, RARELY).value(anyType()).sql());
    } else if (!output.name().isEmpty() && (!output.secret() || dice.chance(RARELY))) {
      String name = dice.column(output.name());
      keys.add(dice.pick(name, name, name + " DESC", "(" + name + ")"));
    }
    for (int i = 0; i < query.fields().size(); i++) {
      if (!query.fields().get(i).secret() || dice.chance(5)) {
        keys.add(String.valueOf(i + 1));
      }
    }
    if (keys.isEmpty()) {
      return query;
    }
    String limit = dice.maybe(40, () -> " LIMIT 3" + dice.maybe(25, () -> " OFFSET 1"));
    return query.wrapped("", " ORDER BY " + String.join(", ", keys) + limit);
  }

  private Query with(Scope outer, List<Type> types, int secretPercent, boolean top) {
    boolean recursive = dice.chance(20);
    List<String> names =
        dice.several(1, 2, () -> dice.pick(CTE_NAMES)).stream().distinct().toList();
    List<String> definitions = new ArrayList<>();
    Scope scope = outer;
    for (String name : recursive ? List.of("r") : names) {
      Query query = recursive ? recursion() : query(scope.detached(), List.of(), 100);
      boolean rename = !recursive && query.fields().size() <= 5 && dice.chance(30);
      List<Field> fields = rename ? renamed(query.fields()) : query.fields();
      definitions.add(
          name
              + (rename || recursive ? columnList(fields) : "")
              + " AS "
              + dice.maybe(dice.on(POSTGRESQL, SQLITE) ? 15 : 0, () -> "MATERIALIZED ")
              + query.wrapped("(", ")").sql());
      scope = scope.withCte(new Table(name, fields, query.rows()));
    }
    String prefix = (recursive ? "WITH RECURSIVE " : "WITH ") + String.join(", ", definitions);
    return body(scope, types, secretPercent, top).wrapped(prefix + " ", "");
  }

  /** Each round moves values between columns, so a mask can arrive late. */
  private Query recursion() {
    List<String> columns = List.of("p.name", "p.name", "p.email", "p.ssn");
    List<String> carried = List.of("r.name", "r.email", "r.note", "r.name", "p.name", "p.ssn");
    String sql =
        "SELECT 1, %s FROM people p WHERE p.id < 3 %s SELECT n + 1, %s FROM r JOIN people p ON p.id = n WHERE n < 4%s"
            .formatted(
                String.join(", ", dice.several(3, 3, () -> dice.pick(columns))),
                dice.pick("UNION ALL", "UNION ALL", "UNION ALL", "UNION"),
                String.join(", ", dice.several(3, 3, () -> dice.pick(carried))),
                dice.maybe(20, () -> " AND " + dice.pick(carried) + " < 'm'"));
    return new Query(sql, Table.of("r", "n,name,!email,!note").fields(), 8);
  }

  Type anyType() {
    return dice.chance(40) ? Type.NUMBER : Type.TEXT;
  }

  Field freshName(Field field, List<Field> taken) {
    List<String> free = new ArrayList<>(field.type().names());
    taken.forEach(other -> free.remove(other.name()));
    return field.named(free.isEmpty() ? field.name() + "x" : dice.pick(free));
  }

  List<Field> renamed(List<Field> fields) {
    List<Field> renamed = new ArrayList<>();
    fields.forEach(field -> renamed.add(freshName(field, renamed)));
    return renamed;
  }

  String columnList(List<Field> fields) {
    return "(" + String.join(", ", fields.stream().map(f -> dice.column(f.name())).toList()) + ")";
  }
}
