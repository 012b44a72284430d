package dev.sqlveil.guard.engine;

import static dev.sqlveil.guard.syntax.Operator.ADDITION;
import static dev.sqlveil.guard.syntax.Operator.AND;
import static dev.sqlveil.guard.syntax.Operator.COMPARISON;
import static dev.sqlveil.guard.syntax.Operator.MULTIPLICATION;
import static dev.sqlveil.guard.syntax.Operator.OR;
import static dev.sqlveil.guard.syntax.Operator.OTHER;
import static dev.sqlveil.guard.syntax.Operator.PREDICATE;

import dev.sqlveil.guard.syntax.Expr;
import dev.sqlveil.guard.syntax.Grammar;
import dev.sqlveil.guard.syntax.Grammar.Feature;
import dev.sqlveil.guard.syntax.Grammar.Place;
import dev.sqlveil.guard.syntax.Grammar.Words;
import dev.sqlveil.guard.syntax.Lexer;
import dev.sqlveil.guard.syntax.Operator.Form;
import dev.sqlveil.guard.syntax.Token;
import dev.sqlveil.guard.syntax.Tokens;
import dev.sqlveil.schema.Dialect;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** SQLite's rules. */
final class Sqlite implements Engine {
  static final Engine ENGINE = new Sqlite();

  private static final Set<Trait> TRAITS =
      EnumSet.of(
          Trait.ALIASES_IN_EXPRESSIONS,
          Trait.ALIASES_IN_WHERE,
          Trait.ALIASES_IN_FILTERS,
          Trait.POROUS_CLAUSES,
          Trait.SEPARATE_TABLE_FUNCTIONS,
          Trait.ALWAYS_RECURSIVE,
          Trait.LABELS_FROM_TEXT,
          Trait.BARE_COLUMNS_FOLLOW_EXTREMES,
          Trait.NAMES_FALL_BACK_TO_STRINGS,
          Trait.VIEWS_USE_OWN_SCHEMA);
  private static final Set<String> SELF_CONTAINED_MODULES =
      Set.of("fts3", "fts4", "fts5", "rtree", "rtree_i32", "geopoly");

  /** Past this many equal names, the engine numbers them at random. */
  private static final int PREDICTABLE_DUPLICATES = 4;

  private final Grammar grammar = createGrammar();
  private final FunctionList functions = new FunctionList("sqlite.functions");

  private Sqlite() {}

  private static Grammar createGrammar() {
    return new Grammar(
            EnumSet.of(
                Feature.COMMA_IS_JOIN,
                Feature.FULL_JOIN,
                Feature.IN_TABLE,
                Feature.JOINED_WRITES,
                Feature.OPTIONAL_JOIN_CONDITION,
                Feature.STRING_ALIASES,
                Feature.TRUTH_IS_A_NAME,
                Feature.FREE_TYPE_NAMES))
        .with(
            Words.RESERVED,
            """
            ALL AND AS BETWEEN CASE COLLATE CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP DEFAULT DELETE DISTINCT ELSE ESCAPE EXCEPT
            EXISTS FROM GROUP HAVING IN INSERT INTERSECT INTO IS ISNULL JOIN LIMIT NOT NOTNULL NULL ON OR ORDER
            RETURNING SELECT SET TABLE THEN UNION UPDATE USING VALUES WHEN WHERE
            """)
        .with(Words.NOT_ALIASES, "CROSS FOR FULL INDEXED INNER LEFT NATURAL OUTER RIGHT WINDOW")
        .with(Words.KEYWORD_FUNCTIONS, "CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP")
        .with(Words.PREFIXES, "+ - ~")
        .with(Place.AFTER_TABLE, "", "INDEXED BY <name>", "NOT INDEXED")
        .symbols(OR, Form.INFIX, "OR")
        .symbols(AND, Form.INFIX, "AND")
        .operator(COMPARISON, Form.NULL_TEST, "{ISNULL|NOTNULL|NOT NULL}")
        .operator(COMPARISON, Form.IS, "IS {NOT|} {DISTINCT FROM|}")
        .symbols(COMPARISON, Form.EQUALITY, "= == <> !=")
        .operator(COMPARISON, Form.IN, "{NOT|} IN")
        .operator(COMPARISON, Form.BETWEEN, "{NOT|} BETWEEN")
        .operator(COMPARISON, Form.LIKE, "{NOT|} {LIKE|GLOB|REGEXP|MATCH}")
        .symbols(PREDICATE, Form.INFIX, "< > <= >=")
        .symbols(OTHER, Form.INFIX, "| & << >>")
        .symbols(ADDITION, Form.INFIX, "+ -")
        .symbols(MULTIPLICATION, Form.INFIX, "* / %")
        .symbols(100, Form.INFIX, "|| -> ->>")
        .operator(110, Form.COLLATE, "COLLATE");
  }

  @Override
  public Dialect dialect() {
    return Dialect.SQLITE;
  }

  @Override
  public Lexer lexer(String source) {
    return new SqliteLexer(source);
  }

  @Override
  public Grammar grammar() {
    return grammar;
  }

  @Override
  public FunctionList functions() {
    return functions;
  }

  @Override
  public boolean has(Trait trait) {
    return TRAITS.contains(trait);
  }

  @Override
  public MergedColumns mergedColumns() {
    return MergedColumns.IN_PLACE;
  }

  @Override
  public Identifier identifier(String name) {
    String key = Identifier.asciiLower(name);
    return new Identifier(name, key, key);
  }

  @Override
  public String label(Expr item, Tokens tokens) {
    return tokens.text(item.span());
  }

  /** A second {@code id} becomes {@code id:1}. A name that cannot be foreseen is left empty. */
  @Override
  public List<String> nestedNames(List<String> labels) {
    Set<String> taken = new HashSet<>();
    List<String> names = new ArrayList<>(labels.size());
    for (String label : labels) {
      String lower = Identifier.asciiLower(label);
      String name =
          lower.equals("true") || lower.equals("false") ? "column" + (names.size() + 1) : label;
      for (int count = 1; !taken.add(Identifier.asciiLower(name)); count++) {
        if (count > PREDICTABLE_DUPLICATES) {
          name = "";
          break;
        }
        name = withoutNumber(name) + ":" + count;
      }
      names.add(name);
    }
    return names;
  }

  private static String withoutNumber(String name) {
    int end = name.length() - 1;
    while (end > 0 && name.charAt(end) >= '0' && name.charAt(end) <= '9') {
      end--;
    }
    return name.startsWith(":", end) ? name.substring(0, end) : name;
  }

  @Override
  public boolean namesValuesAfter(Expr firstCell) {
    return columnIn(firstCell) != null;
  }

  @Override
  public String valuesColumn(int index, Expr firstCell, Tokens tokens) {
    Token column = columnIn(firstCell);
    return column == null ? Engine.super.valuesColumn(index, firstCell, tokens) : column.text();
  }

  @Override
  public @Nullable Token columnIn(Expr cell) {
    if (cell.bare() instanceof Expr.Operation collate
        && collate.shape() == Expr.Operation.Shape.COLLATE) {
      return columnIn(collate.operands().get(0));
    }
    return cell.bare() instanceof Expr.Name name
            && !name.last().is("TRUE")
            && !name.last().is("FALSE")
        ? name.last()
        : null;
  }

  @Override
  public boolean isHiddenAlias(String name) {
    return name.startsWith("(")
        || (name.regionMatches(true, 0, "subquery_", 0, 9) && name.substring(9).matches("\\d+"));
  }

  @Override
  public Set<String> valueWords() {
    return Set.of("TRUE", "FALSE");
  }

  @Override
  public boolean replacesRows(Relation table) {
    List<Token> tokens = lexer(Objects.requireNonNullElse(table.definition(), "")).allTokens();
    return IntStream.range(1, tokens.size())
        .anyMatch(i -> tokens.get(i - 1).is("CONFLICT") && tokens.get(i).is("REPLACE"));
  }

  @Override
  public List<String> systemColumns() {
    return List.of("rowid", "oid", "_rowid_");
  }

  // They are other names for an INTEGER PRIMARY KEY.
  @Override
  public boolean systemColumnsReveal(Relation table, Set<String> maskedColumns) {
    return table.primaryKey().size() == 1
        && table.columns().stream()
            .anyMatch(
                column ->
                    table.primaryKey().contains(column.name())
                        && maskedColumns.contains(column.name())
                        && column.type().equalsIgnoreCase("integer"));
  }

  @Override
  public List<String> tableFunctionColumns() {
    return List.of("json", "root", "rowid");
  }

  @Override
  public boolean isHarmless(QualifiedName systemRelation) {
    return false;
  }

  @Override
  public boolean isSelfContained(Relation virtualTable) {
    Tokens definition =
        lexer(Objects.requireNonNullElse(virtualTable.definition(), "")).nextStatement();
    List<Token> tokens = definition == null ? List.of() : definition.list();
    return tokens.stream()
        .dropWhile(token -> !token.is("USING"))
        .skip(1)
        .limit(1)
        .anyMatch(module -> SELF_CONTAINED_MODULES.contains(Identifier.asciiLower(module.text())));
  }
}
