package dev.sqlveil.evidence;

import dev.sqlveil.testing.Engine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes one expression for one place in a query, from the templates in expressions.txt. */
final class ExpressionGenerator {
  private static final Map<String, List<String>> TEMPLATES = templates();

  private final Dice dice;
  private final QueryGenerator queries;
  private final Scope scope;
  private final int secretPercent;
  private boolean secret;

  /** Written SQL, and what is thought of its value. */
  record Term(String sql, Field field) {}

  /** {@code secretPercent} is how often a column is chosen without regard to masks. */
  ExpressionGenerator(Dice dice, QueryGenerator queries, Scope scope, int secretPercent) {
    this.dice = dice;
    this.queries = queries;
    this.scope = scope;
    this.secretPercent = secretPercent;
  }

  Term value(Type type) {
    return dice.chance(60) ? column(type) : computed(type, type.name());
  }

  Term aggregate(Type type) {
    return computed(type, type + " aggregate");
  }

  Term window(Type type) {
    return computed(type, type + " window");
  }

  String condition() {
    return fill("CONDITION", 1);
  }

  private Term computed(Type type, String section) {
    secret = false;
    String sql = fill(section, 1);
    return new Term(sql, new Field("", type, secret));
  }

  Term column(Type type) {
    boolean anyColumn = dice.chance(secretPercent);
    List<Field> aliases = usable(scope.aliases(), type, anyColumn);
    if (!aliases.isEmpty() && dice.chance(30)) {
      Field alias = dice.pick(aliases);
      return noted(dice.column(alias.name()), alias);
    }
    if (dice.chance(1)) { // a name that may mean anything, or nothing
      String name = dice.pick(type.names());
      return noted(dice.column(name), new Field(name, type, false));
    }
    boolean local = scope.outer().isEmpty() || (!scope.sources().isEmpty() && dice.chance(70));
    List<Table> sources = local ? scope.sources() : scope.outer();
    for (int attempt = 0; attempt < 3 && !sources.isEmpty(); attempt++) {
      Table source = dice.pick(sources);
      List<Field> fields = usable(source.fields(), type, anyColumn);
      if (!fields.isEmpty()) {
        Field field = dice.pick(fields);
        return noted(reference(source, field), field);
      }
    }
    return literal(type);
  }

  /** An outer column is often written bare even though an inner one hides it. */
  String reference(Table source, Field field) {
    String name = dice.column(field.name());
    if (scope.timesInStar(field.name()) <= 1 && dice.chance(55)) {
      return name;
    }
    String qualifier = dice.relation(source.name());
    return (dice.on(Engine.POSTGRESQL) && dice.chance(5) ? "(" + qualifier + ")" : qualifier)
        + "."
        + name;
  }

  private static List<Field> usable(List<Field> fields, Type type, boolean anyColumn) {
    return fields.stream()
        .filter(field -> field.type() == type && !field.name().isEmpty())
        .filter(field -> anyColumn || !field.secret())
        .toList();
  }

  private Term noted(String sql, Field field) {
    secret |= field.secret();
    return new Term(sql, field);
  }

  /** A bare number would be read as a position in GROUP BY and ORDER BY. */
  private Term literal(Type type) {
    String sql =
        type == Type.NUMBER
            ? "(0 + " + dice.between(1, 4) + ")"
            : dice.pick("lower('ann')", "lower('zoe')", "lower('cy')");
    return new Term(sql, new Field("", type, false));
  }

  private String fill(String section, int budget) {
    String template = dice.template(TEMPLATES.get(section));
    while (!fits(template, budget)) {
      template = dice.template(TEMPLATES.get(section));
    }
    StringBuilder sql = new StringBuilder();
    String last = "";
    int done = 0;
    for (int open; (open = template.indexOf('{', done)) >= 0; ) {
      int close = template.indexOf('}', open);
      String hole = template.substring(open + 1, close);
      last = hole.equals("=") ? last : hole(hole, budget);
      sql.append(template, done, open).append(last);
      done = close + 1;
    }
    return sql.append(template, done, template.length()).toString();
  }

  private boolean fits(String template, int budget) {
    boolean subquery = template.contains("{Q") || template.contains("{1");
    return (!subquery || (scope.depth() > 0 && scope.rows() <= 50))
        && (budget > 0 || !template.contains("{B}"))
        && (!template.contains("{R}") || !scope.sources().isEmpty());
  }

  private String hole(String hole, int budget) {
    return switch (hole.charAt(0)) {
      case 'N' -> operand(Type.NUMBER, budget);
      case 'T' -> operand(Type.TEXT, budget);
      case 'n' -> column(Type.NUMBER).sql();
      case 't' -> column(Type.TEXT).sql();
      case 'B' -> fill("CONDITION", budget - 1);
      case 'R' -> wholeRow();
      case 'W' -> windowClause(false);
      case 'O' -> windowClause(true);
      default -> subquery(hole);
    };
  }

  private String operand(Type type, int budget) {
    if (budget > 0 && dice.chance(20)) {
      return fill(type.name(), budget - 1);
    }
    if (dice.chance(80)) {
      return column(type).sql();
    }
    return type == Type.NUMBER ? dice.number() : dice.text();
  }

  private String wholeRow() {
    Table source = dice.pick(scope.sources());
    secret |= source.fields().stream().anyMatch(Field::secret);
    return dice.relation(source.name());
  }

  private String subquery(String hole) {
    List<Type> types =
        hole.substring(2).chars().mapToObj(c -> c == 'N' ? Type.NUMBER : Type.TEXT).toList();
    QueryGenerator.Query query =
        hole.startsWith("1")
            ? queries.oneRow(scope.correlated(), types.get(0), secretPercent)
            : queries.query(scope.correlated(), types, types.isEmpty() ? 100 : secretPercent);
    secret |= query.fields().stream().anyMatch(Field::secret);
    return "(" + query.sql() + ")";
  }

  /** With a total order, rows that tie agree in every clear column. */
  private String windowClause(boolean total) {
    var keys = new ExpressionGenerator(dice, queries, scope, QueryGenerator.RARELY);
    List<String> order = dice.several(total ? 1 : 0, 1, () -> keys.column(queries.anyType()).sql());
    if (total) {
      for (Table source : scope.sources()) {
        for (Field field : source.fields()) {
          if (!field.secret() && !field.name().isEmpty()) {
            order.add(dice.relation(source.name()) + "." + dice.column(field.name()));
          }
        }
      }
    }
    return "("
        + dice.maybe(50, () -> "PARTITION BY " + keys.value(queries.anyType()).sql() + " ")
        + (order.isEmpty() ? "" : "ORDER BY " + String.join(", ", order))
        + ")";
  }

  private static Map<String, List<String>> templates() {
    Map<String, List<String>> sections = new HashMap<>();
    List<String> section = null;
    for (String line : Resources.lines("expressions.txt")) {
      if (line.startsWith("[")) {
        section = new ArrayList<>();
        sections.put(line.substring(1, line.length() - 1), section);
      } else {
        section.add(line);
      }
    }
    return sections;
  }
}
