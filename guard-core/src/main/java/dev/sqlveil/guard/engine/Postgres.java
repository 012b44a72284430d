package dev.sqlveil.guard.engine;

import dev.sqlveil.guard.syntax.Expr;
import dev.sqlveil.guard.syntax.Grammar;
import dev.sqlveil.guard.syntax.Lexer;
import dev.sqlveil.guard.syntax.Phrase;
import dev.sqlveil.guard.syntax.Tokens;
import dev.sqlveil.schema.Dialect;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** PostgreSQL's rules. */
final class Postgres implements Engine {
  static final Engine ENGINE = new Postgres();

  private static final Set<Trait> TRAITS = EnumSet.of(Trait.WHOLE_ROWS, Trait.NUMBERED_PARAMETERS);

  private static final Set<String> TSVECTOR_EDITS =
      Set.of("setweight", "strip", "ts_delete", "ts_filter");

  private final Grammar grammar = PostgresGrammar.create();
  private final FunctionList functions = new FunctionList("postgresql.functions");
  private final Set<String> plainTypes =
      Set.copyOf(
          Phrase.words(
              """
      bigint bit bool boolean box bpchar bytea cardinal_number char character character_data cid cidr circle date
      datemultirange daterange dec decimal double float float4 float8 inet int int2 int2vector int4
      int4multirange int4range int8 int8multirange int8range integer interval json jsonb jsonpath line lseg
      macaddr macaddr8 money name national nchar numeric nummultirange numrange oid oidvector path pg_lsn
      point polygon real regconfig regdictionary smallint sql_identifier text tid time time_stamp timestamp
      timestamptz timetz tsmultirange tsquery tsrange tstzmultirange tstzrange unknown uuid varbit varchar xid xid8 xml
      yes_or_no record tsvector
      """));
  private final Set<String> catalogTypes =
      Set.copyOf(
          Phrase.words(
              "aclitem regclass regcollation regdatabase regnamespace regoper regoperator regproc regprocedure regrole regtype"));
  private final Set<String> operators =
      Set.copyOf(
          Phrase.words(
              """
      + - * / % ^ < > = <= >= <> || ~ !~ ~* !~* ~~ !~~ ~~* !~~* & | # << >> @> <@ && -> ->> #> #>> ? ?| ?& #- @? @@ <->
      """));
  private final Set<String> harmlessRelations =
      Set.copyOf(
          Phrase.words(
              """
      character_sets check_constraints collations column_domain_usage column_udt_usage columns
      constraint_column_usage constraint_table_usage domains element_types key_column_usage
      referential_constraints sequences sql_features table_constraints tables view_column_usage
      view_table_usage pg_aggregate pg_am pg_attribute pg_available_extensions pg_cast pg_class pg_collation
      pg_constraint pg_depend pg_description pg_enum pg_extension pg_index pg_indexes pg_inherits pg_language
      pg_locks pg_namespace pg_opclass pg_operator pg_partitioned_table pg_range pg_stat_all_indexes
      pg_stat_all_tables pg_stat_database pg_stat_user_indexes pg_stat_user_tables pg_statio_user_indexes
      pg_statio_user_tables pg_tables pg_timezone_abbrevs pg_timezone_names pg_type
      """));

  private Postgres() {}

  @Override
  public Dialect dialect() {
    return Dialect.POSTGRESQL;
  }

  @Override
  public Lexer lexer(String source) {
    return new PostgresLexer(source);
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
    return MergedColumns.FIRST_AS_LISTED;
  }

  @Override
  public Identifier identifier(String name) {
    return new Identifier(name, name, name);
  }

  @Override
  public String label(Expr item, Tokens tokens) {
    return PostgresLabels.of(item, tokens);
  }

  @Override
  public List<String> systemColumns() {
    return List.of("tableoid", "ctid", "xmin", "xmax", "cmin", "cmax");
  }

  // They say where a row lies and when it last changed.
  @Override
  public boolean systemColumnsReveal(Relation table, Set<String> maskedColumns) {
    return !maskedColumns.isEmpty();
  }

  @Override
  public boolean isHarmless(QualifiedName systemRelation) {
    return harmlessRelations.contains(systemRelation.name());
  }

  @Override
  public String builtInSchema() {
    return "pg_catalog";
  }

  @Override
  public boolean mayBeShipped(String tableName) {
    return tableName.startsWith("pg_");
  }

  @Override
  public boolean isPlainType(String name) {
    return plainTypes.contains(name);
  }

  @Override
  public boolean isCatalogType(String name) {
    return catalogTypes.contains(name);
  }

  @Override
  public boolean returnsCatalogType(String function) {
    return function.equals("pg_typeof");
  }

  // unnest makes three columns of a tsvector.
  @Override
  public boolean returnsRecord(String function) {
    return function.contains("tsvector") || TSVECTOR_EDITS.contains(function);
  }

  @Override
  public boolean isBuiltInOperator(String symbol) {
    return operators.contains(symbol);
  }
}
