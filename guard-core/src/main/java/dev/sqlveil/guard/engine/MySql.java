package dev.sqlveil.guard.engine;

import dev.sqlveil.guard.syntax.Expr;
import dev.sqlveil.guard.syntax.Grammar;
import dev.sqlveil.guard.syntax.Lexer;
import dev.sqlveil.guard.syntax.Phrase;
import dev.sqlveil.guard.syntax.Token;
import dev.sqlveil.guard.syntax.Tokens;
import dev.sqlveil.schema.Dialect;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.text.Normalizer;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The rules of MySQL and MariaDB. */
final class MySql implements Engine {
  static final Engine MYSQL =
      new MySql(
          Dialect.MYSQL,
          Set.of(
              Grammar.Feature.GROUPING_SETS,
              Grammar.Feature.LATERAL,
              Grammar.Feature.ROW_IN_VALUES),
          Set.of(
              Trait.CTES_NAMED_LIKE_TABLES,
              Trait.CTES_SEE_NO_LATER_ONES,
              Trait.MERGING_SHOWS_SWAPS));
  static final Engine MARIADB =
      new MySql(Dialect.MARIADB, Set.of(), Set.of(Trait.KEYLESS_WINDOWS_SORT));

  private static final int LONGEST_NAME = 64;
  private static final int LONGEST_LABEL_BYTES = 255;
  private static final FunctionList FUNCTIONS = new FunctionList("mysql.functions");
  private static final Set<String> HARMLESS_RELATIONS =
      Set.copyOf(
          Phrase.words(
              """
      character_sets check_constraints collations collation_character_set_applicability columns engines
      key_column_usage keywords referential_constraints schemata table_constraints tables
      """));

  private final Dialect dialect;
  private final Grammar grammar;
  private final Set<Trait> traits =
      EnumSet.of(
          Trait.ALIASES_IN_EXPRESSIONS,
          Trait.ALIASES_IN_SELECT_LIST,
          Trait.POROUS_CLAUSES,
          Trait.RIGHT_JOIN_SWAPS,
          Trait.SEPARATE_TABLE_FUNCTIONS,
          Trait.LABELS_FROM_TEXT,
          Trait.LABELS_AS_TYPED,
          Trait.VIEWS_USE_OWN_SCHEMA,
          Trait.SCHEMAS_ARE_DATABASES);

  private MySql(Dialect dialect, Set<Grammar.Feature> ownFeatures, Set<Trait> ownTraits) {
    this.dialect = dialect;
    this.grammar = MySqlGrammar.create(ownFeatures);
    traits.addAll(ownTraits);
  }

  @Override
  public Dialect dialect() {
    return dialect;
  }

  @Override
  public Lexer lexer(String source) {
    return new MySqlLexer(source);
  }

  @Override
  public Grammar grammar() {
    return grammar;
  }

  @Override
  public FunctionList functions() {
    return FUNCTIONS;
  }

  @Override
  public boolean has(Trait trait) {
    return traits.contains(trait);
  }

  @Override
  public MergedColumns mergedColumns() {
    return MergedColumns.FIRST_AS_DECLARED;
  }

  // Depending on the version and the table's width, the engine may ignore accents. It also trims
  // and shortens aliases.
  @Override
  public Identifier identifier(String name) {
    String key = Identifier.asciiLower(name);
    boolean plain = key.length() <= LONGEST_NAME;
    for (int i = 0; plain && i < key.length(); i++) {
      plain = key.charAt(i) > ' ' && key.charAt(i) < 0x7f;
    }
    if (plain) {
      return new Identifier(name, key, key);
    }
    StringBuilder loose = new StringBuilder();
    Normalizer.normalize(name.replaceAll("[^\\x00-\\uFFFF]", "?"), Normalizer.Form.NFKD)
        .codePoints()
        .filter(
            point ->
                point > ' '
                    && point != 0x7f
                    && Character.getType(point) != Character.NON_SPACING_MARK)
        .map(point -> point == 'ß' ? 's' : Character.toLowerCase(Character.toUpperCase(point)))
        .limit(LONGEST_NAME)
        .forEach(loose::appendCodePoint);
    return new Identifier(name, key, loose.toString());
  }

  @Override
  public String label(Expr item, Tokens tokens) {
    Token first = tokens.get(item.bare().span().from());
    boolean literal = item.bare() instanceof Expr.Literal;
    boolean string = literal && first.isText();
    String written = tokens.text(literal ? item.bare().span() : item.span());
    String text = string ? first.text() : written;
    StringBuilder label = new StringBuilder();
    int bytes = 0;
    for (int point : text.stripLeading().codePoints().limit(LONGEST_LABEL_BYTES).toArray()) {
      char kept = Character.isBmpCodePoint(point) ? (char) point : '?';
      bytes += kept < 0x80 ? 1 : kept < 0x800 ? 2 : 3;
      if (bytes <= LONGEST_LABEL_BYTES) {
        label.append(kept);
      }
    }
    return label.toString();
  }

  @Override
  public String nestedLabel(String label, int index) {
    return label.isEmpty() || label.length() > LONGEST_NAME || label.endsWith(" ")
        ? "Name_exp_" + (index + 1)
        : label;
  }

  @Override
  public boolean keepsAlias(String alias) {
    return (alias.isEmpty() || (alias.charAt(0) > ' ' && alias.charAt(0) != 0x7f))
        && alias.length() <= LONGEST_NAME
        && alias.codePoints().allMatch(Character::isBmpCodePoint);
  }

  @Override
  public boolean namesValuesAfter(Expr firstCell) {
    return dialect == Dialect.MARIADB;
  }

  @Override
  public String valuesColumn(int index, Expr firstCell, Tokens tokens) {
    return namesValuesAfter(firstCell) ? label(firstCell, tokens) : "column_" + index;
  }

  @Override
  public boolean isViewMarker(String function) {
    return function.equals("rollup_group_item") || function.equals("rollup_sum_switcher");
  }

  @Override
  public List<String> systemColumns() {
    return List.of("_rowid");
  }

  // `_rowid` is another name for a key of one integer column.
  @Override
  public boolean systemColumnsReveal(Relation table, Set<String> maskedColumns) {
    return !maskedColumns.isEmpty();
  }

  @Override
  public boolean isHarmless(QualifiedName systemRelation) {
    return systemRelation.schema().equalsIgnoreCase("information_schema")
        && HARMLESS_RELATIONS.contains(Identifier.asciiLower(systemRelation.name()));
  }
}
