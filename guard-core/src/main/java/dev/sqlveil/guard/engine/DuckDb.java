package dev.sqlveil.guard.engine;

import dev.sqlveil.guard.syntax.Code;
import dev.sqlveil.guard.syntax.Expr;
import dev.sqlveil.guard.syntax.Grammar;
import dev.sqlveil.guard.syntax.Lexer;
import dev.sqlveil.guard.syntax.Phrase;
import dev.sqlveil.guard.syntax.Refusal;
import dev.sqlveil.guard.syntax.Token;
import dev.sqlveil.guard.syntax.Tokens;
import dev.sqlveil.schema.Dialect;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** DuckDB's rules. */
final class DuckDb implements Engine {
  static final Engine ENGINE = new DuckDb();

  private static final Set<Trait> TRAITS =
      EnumSet.of(
          Trait.ALIASES_IN_EXPRESSIONS,
          Trait.ALIASES_IN_WHERE,
          Trait.ALIASES_IN_SELECT_LIST,
          Trait.POROUS_CLAUSES,
          Trait.VIEWS_USE_OWN_SCHEMA,
          Trait.STRUCT_FIELDS,
          Trait.ALWAYS_LATERAL,
          Trait.CORRELATION_GROUPS_ROWS,
          Trait.EQUAL_NAMES_SHIFT,
          Trait.USING_PREFERS_MERGED,
          Trait.SEPARATE_TABLE_FUNCTIONS,
          Trait.SYNTAX_CALLS_FUNCTIONS);
  private static final Set<String> VALUE_WORDS =
      Set.copyOf(
          Phrase.words(
              """
      CURRENT_CATALOG CURRENT_DATE CURRENT_ROLE CURRENT_SCHEMA CURRENT_TIME CURRENT_TIMESTAMP CURRENT_USER
      LOCALTIME LOCALTIMESTAMP SESSION_USER USER
      """));

  private final Grammar grammar = DuckDbGrammar.create();
  private final FunctionList functions = new FunctionList("duckdb.functions");

  private DuckDb() {}

  @Override
  public Dialect dialect() {
    return Dialect.DUCKDB;
  }

  @Override
  public Lexer lexer(String source) {
    return new DuckDbLexer(source);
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

  // The engine prints its own tree. Where a mask depends on the name, it is given this one.
  @Override
  public String label(Expr item, Tokens tokens) {
    if (item.bare() instanceof Expr.FieldOf selection && selection.field() != null) {
      return selection.field().text();
    }
    String text = tokens.text(item.span());
    return text.equalsIgnoreCase("count(*)") ? "count_star()" : text;
  }

  @Override
  public List<String> nestedNames(List<String> labels) {
    Set<String> given = labels.stream().map(Identifier::asciiLower).collect(Collectors.toSet());
    Map<String, Integer> counts = new HashMap<>();
    List<String> names = new ArrayList<>(labels.size());
    for (String label : labels) {
      int earlier = counts.merge(Identifier.asciiLower(label), 1, Integer::sum) - 1;
      String name = earlier == 0 ? label : label + "_" + earlier;
      if (earlier > 0 && given.contains(Identifier.asciiLower(name))) {
        throw new Refusal(
            Code.AMBIGUOUS_COLUMN,
            0,
            "A subquery has several columns named "
                + Refusal.quote(label)
                + " beside one named "
                + Refusal.quote(name)
                + ".",
            "Give the columns different aliases.");
      }
      names.add(name);
    }
    return names;
  }

  @Override
  public String valuesColumn(int index, Expr firstCell, Tokens tokens) {
    return "col" + index;
  }

  @Override
  public Set<String> valueWords() {
    return VALUE_WORDS;
  }

  @Override
  public boolean spreadsStructs(String function) {
    return function.equals("unnest") || function.equals("unlist");
  }

  /** In a printed type, only a field puts a word right after a name that follows `(` or `,`. */
  @Override
  public List<NestedField> nestedFields(String column, String type) {
    List<NestedField> fields = new ArrayList<>();
    Deque<String> parents = new ArrayDeque<>();
    String last = column;
    List<Token> tokens = lexer(type).allTokens();
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      if (token.is("(")) {
        parents.push(last);
      } else if (token.is(")")) {
        last = Objects.requireNonNullElse(parents.poll(), column);
      } else if (!parents.isEmpty()
          && token.isName()
          && i + 1 < tokens.size()
          && tokens.get(i + 1).isName()
          && (tokens.get(i - 1).is("(") || tokens.get(i - 1).is(","))) {
        last = token.text();
        fields.add(new NestedField(parents.element(), last, tokens.get(i + 1).text()));
      }
    }
    return fields;
  }

  @Override
  public List<String> systemColumns() {
    return List.of("rowid");
  }

  @Override
  public boolean systemColumnsReveal(Relation table, Set<String> maskedColumns) {
    return false;
  }

  @Override
  public boolean isHarmless(QualifiedName systemRelation) {
    return false;
  }
}
