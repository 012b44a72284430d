package dev.sqlveil.guard.engine;

import dev.sqlveil.guard.syntax.Expr;
import dev.sqlveil.guard.syntax.Query;
import dev.sqlveil.guard.syntax.Token;
import dev.sqlveil.guard.syntax.Tokens;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The name that PostgreSQL gives a select item without an alias. */
final class PostgresLabels {
  private static final Label NONE = new Label("?column?", false);

  /** A weak label, such as a type's name, gives way to an enclosing cast or CASE. */
  private record Label(String text, boolean strong) {}

  private PostgresLabels() {}

  static String of(Expr item, Tokens tokens) {
    return label(item, tokens).text();
  }

  private static Label label(Expr item, Tokens tokens) {
    Expr bare = item.bare();
    if (bare instanceof Expr.Name name) {
      return strong(name.last().text());
    }
    if (bare instanceof Expr.Star star && !star.qualifier().isEmpty()) {
      return strong(star.qualifier().get(star.qualifier().size() - 1).text());
    }
    if (bare instanceof Expr.FieldOf selection) {
      return selection.field() != null
          ? strong(selection.field().text())
          : label(selection.operand(), tokens);
    }
    if (bare instanceof Expr.Call call) {
      return strong(functionName(call, tokens));
    }
    if (bare instanceof Expr.Cast cast) {
      Label inner = label(cast.operand(), tokens);
      return inner.strong() ? inner : new Label(typeName(cast.type(), tokens), false);
    }
    if (bare instanceof Expr.Subquery subquery) {
      return switch (subquery.form()) {
        case EXISTS -> strong("exists");
        case ARRAY -> strong("array");
        case SCALAR -> strong(firstColumn(subquery.query().body(), tokens));
      };
    }
    if (bare instanceof Expr.Tuple) {
      return strong("row");
    }
    return bare instanceof Expr.Operation operation ? operation(operation, tokens) : NONE;
  }

  private static Label operation(Expr.Operation operation, Tokens tokens) {
    List<Expr> operands = operation.operands();
    return switch (operation.shape()) {
      case ARRAY -> strong("array");
      case ROW -> strong("row");
      case COLLATE, SUBSCRIPT -> label(operands.get(0), tokens);
      case CASE -> new Label("case", false);
      case CASE_WITH_ELSE -> {
        Label otherwise = label(operands.get(operands.size() - 1), tokens);
        yield otherwise.strong() ? otherwise : new Label("case", false);
      }
      default -> {
        boolean zoned =
            operands.size() > 1
                && operation.operators().isEmpty()
                && operands.stream()
                    .skip(1)
                    .allMatch(zone -> tokens.get(zone.span().from() - 1).is("ZONE"));
        yield zoned ? strong("timezone") : NONE;
      }
    };
  }

  private static String functionName(Expr.Call call, Tokens tokens) {
    if (!call.name().get(0).is("TRIM")) {
      return call.name().get(call.name().size() - 1).text();
    }
    Token side = tokens.get(call.span().from() + 2);
    return side.is("LEADING") ? "ltrim" : side.is("TRAILING") ? "rtrim" : "btrim";
  }

  private static String typeName(Expr.TypeName type, Tokens tokens) {
    Set<String> words = new HashSet<>();
    for (int i = type.span().from(); i < type.span().to(); i++) {
      words.add(tokens.get(i).key());
    }
    return switch (type.last().key()) {
      case "INT", "INTEGER" -> "int4";
      case "SMALLINT" -> "int2";
      case "BIGINT" -> "int8";
      case "REAL" -> "float4";
      case "FLOAT", "DOUBLE" -> "float8";
      case "DECIMAL", "DEC" -> "numeric";
      case "BOOLEAN" -> "bool";
      case "BIT" -> words.contains("VARYING") ? "varbit" : "bit";
      case "CHAR", "CHARACTER", "NCHAR", "NATIONAL" ->
          words.contains("VARYING") ? "varchar" : "bpchar";
      case "TIME", "TIMESTAMP" -> type.last().text() + (words.contains("WITH") ? "tz" : "");
      default -> type.last().text();
    };
  }

  private static String firstColumn(Query.Body body, Tokens tokens) {
    if (body instanceof Query.Nested nested) {
      return firstColumn(nested.query().body(), tokens);
    }
    if (body instanceof Query.SetOperation operation) {
      return firstColumn(operation.arms().get(0), tokens);
    }
    if (body instanceof Query.Select select && !select.items().isEmpty()) {
      Query.Item first = select.items().get(0);
      return first.alias() != null ? first.alias().text() : of(first.expr(), tokens);
    }
    return "column1";
  }

  private static Label strong(String text) {
    return new Label(text, true);
  }
}
