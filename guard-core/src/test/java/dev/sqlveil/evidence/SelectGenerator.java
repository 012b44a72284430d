package dev.sqlveil.evidence;

import static dev.sqlveil.evidence.QueryGenerator.RARELY;
import static dev.sqlveil.testing.Engine.POSTGRESQL;
import static dev.sqlveil.testing.Engine.SQLITE;

import dev.sqlveil.evidence.ExpressionGenerator.Term;
import dev.sqlveil.evidence.QueryGenerator.Query;
import java.util.ArrayList;
import java.util.List;

/** Writes one SELECT, from its list to its HAVING. Used once. */
final class SelectGenerator {
  private static final List<String> GROUPINGS =
      List.of(
          "p: ROLLUP (%s)",
          "p: GROUPING SETS ((%s), ())", "p: CUBE (%s)", "ym: %s WITH ROLLUP", "s: %s");

  private final Dice dice;
  private final QueryGenerator queries;
  private final FromGenerator.From from;
  private final Scope scope;
  private final ExpressionGenerator outputs;
  private final List<String> items = new ArrayList<>();
  private final List<Field> fields = new ArrayList<>();

  SelectGenerator(Dice dice, QueryGenerator queries, FromGenerator.From from, int secretPercent) {
    this.dice = dice;
    this.queries = queries;
    this.from = from;
    this.scope = from.scope();
    this.outputs = new ExpressionGenerator(dice, queries, scope, secretPercent);
  }

  /** With no types asked for, any columns will do, stars too. */
  Query plain(List<Type> types, boolean top) {
    if (types.isEmpty() && dice.chance(25)) {
      addStar(top);
    }
    for (Type type :
        types.isEmpty() ? dice.several(items.isEmpty() ? 1 : 0, 3, queries::anyType) : types) {
      add(dice.chance(8) ? outputs.window(type) : outputs.value(type), top);
    }
    String tail = dice.on(POSTGRESQL, SQLITE) ? "" : dice.maybe(8, () -> having(false));
    return finish(dice.maybe(12, () -> "DISTINCT "), tail, scope.rows());
  }

  Query aggregated(List<Type> types, boolean top) {
    types.forEach(type -> add(outputs.aggregate(type), top));
    return finish("", dice.maybe(10, () -> having(true)), 1);
  }

  Query grouped(List<Type> types, boolean top) {
    List<String> keys = new ArrayList<>();
    // Beside its table's key, a masked column may be grouped by.
    Table keyed = dice.pick(scope.sources());
    boolean byKey = dice.chance(40) && keyed.fields().stream().anyMatch(f -> f.name().equals("id"));
    if (byKey) {
      keys.add(dice.relation(keyed.name()) + ".id");
    }
    for (Type type : types) {
      if (dice.chance(45)) {
        add(outputs.aggregate(type), top);
        continue;
      }
      Term key = byKey ? outputs.column(type) : deciding(scope).value(type);
      String name = add(key, top).name();
      if (dice.chance(20)) {
        keys.add(String.valueOf(items.size()));
      } else {
        keys.add(!name.isEmpty() && dice.chance(25) ? dice.column(name) : key.sql());
      }
    }
    if (keys.isEmpty() || dice.chance(20)) {
      keys.add(deciding(scope).column(queries.anyType()).sql());
    }
    String list = String.join(", ", keys);
    String grouping = dice.chance(10) ? dice.template(GROUPINGS).formatted(list) : list;
    String tail = " GROUP BY " + grouping + dice.maybe(30, () -> having(true));
    return finish(dice.maybe(5, () -> "DISTINCT "), tail, scope.rows());
  }

  private String having(boolean grouped) {
    Type type = queries.anyType();
    // Only the select list's names, and on PostgreSQL not even those, may stand outside aggregates.
    Scope names = scope.from(List.of(), List.of()).withAliases(fields);
    if (grouped && (dice.on(POSTGRESQL) || names.aliases().isEmpty() || dice.chance(50))) {
      return " HAVING " + deciding(scope).aggregate(type).sql() + comparison(type);
    }
    if (names.aliases().isEmpty()) {
      return "";
    }
    Field alias = dice.pick(names.aliases());
    String name = dice.column(alias.name());
    return " HAVING " + dice.pick(name, name, "(SELECT " + name + ")") + comparison(alias.type());
  }

  private String comparison(Type type) {
    return dice.chance(15) ? " IS NOT NULL" : type == Type.NUMBER ? " < 3" : " < 'm'";
  }

  private void addStar(boolean top) {
    Table source = dice.pick(scope.sources());
    boolean repeats = scope.star().stream().anyMatch(f -> scope.timesInStar(f.name()) > 1);
    if (dice.chance(60) && (top || !repeats || (dice.on(POSTGRESQL, SQLITE) && dice.chance(40)))) {
      items.add("*");
      fields.addAll(scope.star());
    } else {
      String name = dice.relation(source.name());
      items.add((dice.on(POSTGRESQL) && dice.chance(20) ? "(" + name + ")" : name) + ".*");
      fields.addAll(source.fields());
    }
  }

  /** Aliases come from the columns' own names, so they hide columns all the time. */
  private Field add(Term term, boolean top) {
    Field field = term.field();
    boolean clash =
        !top && fields.stream().anyMatch(other -> other.name().equals(term.field().name()));
    if (clash || dice.chance(field.name().isEmpty() ? 80 : 35)) {
      field = queries.freshName(field, fields);
      items.add(term.sql() + dice.pick(" AS ", " AS ", " ") + dice.column(field.name()));
    } else {
      items.add(term.sql());
    }
    fields.add(field);
    return field;
  }

  private Query finish(String quantifier, String tail, int rows) {
    // SQLite lets WHERE see the select list's names.
    Scope visible = dice.on(SQLITE) && dice.chance(30) ? scope.withAliases(fields) : scope;
    String where = dice.maybe(40, () -> " WHERE " + deciding(visible).condition());
    String sql = "SELECT " + quantifier + String.join(", ", items) + " FROM " + from.sql();
    return new Query(sql + where + tail, fields, rows);
  }

  private ExpressionGenerator deciding(Scope visible) {
    return new ExpressionGenerator(dice, queries, visible, RARELY);
  }
}
