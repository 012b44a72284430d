package dev.sqlveil.guard.engine;

import dev.sqlveil.guard.syntax.Expr;
import dev.sqlveil.guard.syntax.Grammar;
import dev.sqlveil.guard.syntax.Lexer;
import dev.sqlveil.guard.syntax.Token;
import dev.sqlveil.guard.syntax.Tokens;
import dev.sqlveil.schema.Dialect;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One engine's rules. The rest of the guard asks these questions and never names an engine. */
public interface Engine {

  /** Ways in which engines resolve names differently. */
  enum Trait {
    /** A table's name is a value, and {@code t.f} may mean {@code f(t)}. */
    WHOLE_ROWS,
    /** A select alias may stand in expressions of GROUP BY, HAVING, ORDER BY and windows. */
    ALIASES_IN_EXPRESSIONS,
    /** A select alias may stand in WHERE. */
    ALIASES_IN_WHERE,
    /** A select alias may also stand in ON and the arguments of table functions. */
    ALIASES_IN_FILTERS,
    /** A subquery in the select list sees that list's aliases, and a bare column counts as one. */
    ALIASES_IN_SELECT_LIST,
    /** ON and HAVING may pass over a column in FROM and bind to one of an outer query. */
    POROUS_CLAUSES,
    /** Every CTE sees itself and its siblings, with or without RECURSIVE. */
    ALWAYS_RECURSIVE,
    /** The names of CTEs compare as those of tables do, which may be with case. */
    CTES_NAMED_LIKE_TABLES,
    /** Even under RECURSIVE, a CTE does not see those declared after it. */
    CTES_SEE_NO_LATER_ONES,
    /** An item without an alias is named after its text. */
    LABELS_FROM_TEXT,
    /** A bare column's result is named as it was typed, not as it was declared. */
    LABELS_AS_TYPED,
    /** Beside {@code min} or {@code max}, a bare column comes from the row that won. */
    BARE_COLUMNS_FOLLOW_EXTREMES,
    /** A name in double quotes is a string where no column has that name. */
    NAMES_FALL_BACK_TO_STRINGS,
    /** {@code a.b} may be a field of the column {@code a}, and a table's name is a struct. */
    STRUCT_FIELDS,
    /** Everything in FROM sees what stands to its left, with or without LATERAL. */
    ALWAYS_LATERAL,
    /** A correlated subquery runs once for each distinct value that it takes from outside. */
    CORRELATION_GROUPS_ROWS,
    /** A second {@code id} in a subquery becomes {@code id_1}, so one name can shift another. */
    EQUAL_NAMES_SHIFT,
    /** Only table functions stand in FROM, and they may share their names with other things. */
    SEPARATE_TABLE_FUNCTIONS,
    /** Operators and literals are calls by name, which a user's function can take over. */
    SYNTAX_CALLS_FUNCTIONS,
    /** A bare name in a view's body is looked up in the view's own schema first. */
    VIEWS_USE_OWN_SCHEMA,
    /** The driver turns {@code ?} into {@code $1}. */
    NUMBERED_PARAMETERS,
    /** With no {@code schemas} in the policy, only the connection's own database is open. */
    SCHEMAS_ARE_DATABASES,
    /** A window with no keys sorts by whichever column the engine stores first. */
    KEYLESS_WINDOWS_SORT,
    /** Of several columns with its name, USING takes one that an earlier join has merged. */
    USING_PREFERS_MERGED,
    /** A later USING or NATURAL lists the columns of a RIGHT JOIN with its sides swapped. */
    MERGING_SHOWS_SWAPS,
    /** A RIGHT JOIN swaps its sides, and with them what a lateral entry sees. */
    RIGHT_JOIN_SWAPS
  }

  /** Where {@code *} puts the columns that USING or NATURAL merged. */
  enum MergedColumns {
    FIRST_AS_LISTED,
    /** First, in the order of the left table; a RIGHT JOIN swaps its sides. */
    FIRST_AS_DECLARED,
    IN_PLACE
  }

  /** A field of a struct; {@code parent} is the column or field that holds it. */
  record NestedField(String parent, String name, String type) {}

  static Engine of(Dialect dialect) {
    return switch (dialect) {
      case POSTGRESQL -> Postgres.ENGINE;
      case MYSQL -> MySql.MYSQL;
      case MARIADB -> MySql.MARIADB;
      case SQLITE -> Sqlite.ENGINE;
      case DUCKDB -> DuckDb.ENGINE;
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

  /** The column that an item is, under whatever leaves its name in a subquery alone. */
  default @Nullable Token columnIn(Expr item) {
    return item.bare() instanceof Expr.Name name ? name.last() : null;
  }

  /** Whether the engine may name a column of VALUES after its first cell. */
  default boolean namesValuesAfter(Expr firstCell) {
    return false;
  }

  /** The name of a column of VALUES, counted from 0. */
  default String valuesColumn(int index, Expr firstCell, Tokens tokens) {
    return "column" + (index + 1);
  }

  /** Whether the engine surely knows a subquery's column by this alias, without changing it. */
  default boolean keepsAlias(String alias) {
    return true;
  }

  /** Whether the engine may give this name to something in FROM that has none. */
  default boolean isHiddenAlias(String name) {
    return false;
  }

  /** An alias that the engine accepts in a subquery in place of a label. */
  default String nestedLabel(String label, int index) {
    return label;
  }

  /** The words that are values where no column has them as its name. */
  default Set<String> valueWords() {
    return Set.of();
  }

  /** Whether a call, as a whole select item, turns a struct into several columns. */
  default boolean spreadsStructs(String function) {
    return false;
  }

  /** The fields within a column's type, at any depth. */
  default List<NestedField> nestedFields(String column, String type) {
    return List.of();
  }

  /** The functions that the engine writes into a view's text, and that only pass a value on. */
  default boolean isViewMarker(String function) {
    return false;
  }

  /** Whether a plain INSERT or UPDATE deletes the rows of this table that are in its way. */
  default boolean replacesRows(Relation table) {
    return false;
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
  default boolean mayBeShipped(String tableName) {
    return false;
  }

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

  /** Whether a harmless function's result is of such a type. */
  default boolean returnsCatalogType(String function) {
    return false;
  }

  /** Whether a function's result may spread over several columns, which its entry does not name. */
  default boolean returnsRecord(String function) {
    return false;
  }

  default boolean isBuiltInOperator(String symbol) {
    return true;
  }
}
