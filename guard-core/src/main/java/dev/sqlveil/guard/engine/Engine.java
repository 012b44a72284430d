package dev.sqlveil.guard.engine;

import dev.sqlveil.guard.syntax.Expr;
import dev.sqlveil.guard.syntax.Grammar;
import dev.sqlveil.guard.syntax.Lexer;
import dev.sqlveil.guard.syntax.Tokens;
import dev.sqlveil.schema.Dialect;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.util.List;
import java.util.Set;

/** One engine's rules. The rest of the guard asks these questions and never names an engine. */
public interface Engine {

  /** Ways in which engines resolve names differently. */
  enum Trait {
    /** A table's name is a value, and {@code t.f} may mean {@code f(t)}. */
    WHOLE_ROWS,
    /** A select alias may stand in expressions of GROUP BY, HAVING, ORDER BY and windows. */
    ALIASES_IN_EXPRESSIONS,
    /** A select alias may stand in WHERE, ON and the arguments of table functions. */
    ALIASES_IN_FILTERS,
    /** A subquery in the select list sees that list's aliases, and a bare column counts as one. */
    ALIASES_IN_SELECT_LIST,
    /** ON and HAVING may pass over a column in FROM and bind to one of an outer query. */
    POROUS_CLAUSES,
    /** Every CTE sees itself and its siblings, with or without RECURSIVE. */
    ALWAYS_RECURSIVE,
    /** The names of CTEs compare as those of tables do, which may be with case. */
    CTES_NAMED_LIKE_TABLES,
    /** An item without an alias is named after its text. */
    LABELS_FROM_TEXT,
    /** A bare column's result is named as it was typed, not as it was declared. */
    LABELS_AS_TYPED,
    /** Beside {@code min} or {@code max}, a bare column comes from the row that won. */
    BARE_COLUMNS_FOLLOW_EXTREMES,
    /** TRUE, FALSE and a name in double quotes are values where no column has that name. */
    NAMES_FALL_BACK_TO_VALUES,
    /** A bare name in a view's body is looked up in the view's own schema. */
    VIEWS_USE_OWN_SCHEMA,
    /** The driver turns {@code ?} into {@code $1}. */
    NUMBERED_PARAMETERS,
    /** With no {@code schemas} in the policy, only the connection's own database is open. */
    SCHEMAS_ARE_DATABASES,
    /** The columns of VALUES are named in a way that the guard can only guess. */
    VALUES_NAMED_BY_CONTENT
  }

  /** Where {@code *} puts the columns that USING or NATURAL merged. */
  enum MergedColumns {
    FIRST_AS_LISTED,
    /** First, in the order of the left table; a RIGHT JOIN swaps its sides. */
    FIRST_AS_DECLARED,
    IN_PLACE
  }

  static Engine of(Dialect dialect) {
    return switch (dialect) {
      case POSTGRESQL, DUCKDB -> Postgres.ENGINE;
      case MYSQL -> MySql.MYSQL;
      case MARIADB -> MySql.MARIADB;
      case SQLITE -> Sqlite.ENGINE;
    };
  }

  Dialect dialect();

  Lexer lexer(String source);

  Grammar grammar();

  FunctionList functions();

  boolean has(Trait trait);

  MergedColumns mergedColumns();

  /** How a column's or alias's name compares with others. */
  Identifier identifier(String name);

  /** The name that the engine gives an item that is not a bare column and has no alias. */
  String label(Expr item, Tokens tokens);

  /** The names by which an outer query knows the columns of a subquery in FROM. */
  default List<String> nestedNames(List<String> labels) {
    return labels;
  }

  /** The name of a column of VALUES, counted from 0. */
  default String valuesColumn(int index, Expr firstCell, Tokens tokens) {
    return "column" + (index + 1);
  }

  /** An alias that the engine accepts in a subquery in place of a label. */
  default String nestedLabel(String label, int index) {
    return label;
  }

  /** Hidden columns that every table has. */
  List<String> systemColumns();

  /** Whether a table's system columns tell something about its masked ones. */
  boolean systemColumnsReveal(Relation table, Set<String> maskedColumns);

  /** Hidden columns of every table function. */
  default List<String> tableFunctionColumns() {
    return List.of();
  }

  /** Whether a relation that the engine ships holds no values, credentials or others' SQL. */
  boolean isHarmless(QualifiedName systemRelation);

  /** The schema that qualifies the engine's own functions and tables; empty where none does. */
  default String builtInSchema() {
    return "";
  }

  /** Whether a bare table name may mean something that the engine ships. */
  boolean mayBeShipped(String tableName);

  /** Whether a virtual table reads nothing but its own storage and the tables that it names. */
  default boolean isSelfContained(Relation virtualTable) {
    return false;
  }

  /** Whether the engine ships a type, named by its first word, that can be cast to without harm. */
  default boolean isPlainType(String name) {
    return true;
  }

  /** Whether a cast to this type looks something up in the catalog. */
  default boolean isCatalogType(String name) {
    return false;
  }

  default boolean isBuiltInOperator(String symbol) {
    return true;
  }
}
