package dev.sqlveil.guard;

import dev.sqlveil.guard.access.Access;
import dev.sqlveil.guard.access.Callables;
import dev.sqlveil.guard.access.ColumnName;
import dev.sqlveil.guard.access.Mask;
import dev.sqlveil.guard.access.Rules;
import dev.sqlveil.guard.access.UnmatchedRules;
import dev.sqlveil.guard.access.UserTypes;
import dev.sqlveil.guard.analysis.Analysis;
import dev.sqlveil.guard.analysis.Analyzer;
import dev.sqlveil.guard.analysis.WriteAnalysis;
import dev.sqlveil.guard.engine.Engine;
import dev.sqlveil.guard.syntax.Code;
import dev.sqlveil.guard.syntax.Lexer;
import dev.sqlveil.guard.syntax.Limits;
import dev.sqlveil.guard.syntax.Parser;
import dev.sqlveil.guard.syntax.Refusal;
import dev.sqlveil.guard.syntax.SentText;
import dev.sqlveil.guard.syntax.Statement;
import dev.sqlveil.guard.syntax.Tokens;
import dev.sqlveil.guard.syntax.Write;
import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.Dialect;
import dev.sqlveil.schema.Extensions;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Judges untrusted SQL without running it.
 *
 * <pre>{@code
 * SqlGuard guard = SqlGuard.of(Dialect.POSTGRESQL, catalog, Policy.defaults());
 * Verdict verdict = guard.check("SELECT id FROM customers WHERE email LIKE 'a%'");
 * verdict.allowed();                    // false
 * verdict.violations().get(0).code();   // masked_column_use
 * }</pre>
 *
 * <p>Immutable and thread-safe; it does no I/O. A verdict holds for the catalog that the guard was
 * given. To run queries on a schema that may change, use {@code GuardedDatabase}.
 */
public final class SqlGuard {
  private final Engine engine;
  private final Policy policy;
  private final @Nullable Access access;
  private final Analyzer analyzer;
  private final QueryShapes shapes = new QueryShapes(sql -> checkOne(sql, this::query));

  /** A sentence for each rule that matches nothing. A guard with any is not handed out. */
  final List<String> unmatched;

  SqlGuard(Dialect dialect, @Nullable Catalog catalog, Policy policy, @Nullable Access earlier) {
    this(dialect, catalog, policy, policy.denyTables(), earlier);
  }

  SqlGuard(
      Dialect dialect,
      @Nullable Catalog catalog,
      Policy policy,
      List<NamePattern> denials,
      @Nullable Access earlier) {
    Rules rules =
        new Rules(
            policy.schemas(),
            policy.allowFunctions(),
            rules(denials),
            policy.autoMask(),
            rules(policy.mask()),
            rules(policy.unmask()),
            rules(policy.lookup()));
    Extensions extensions = catalog == null ? Extensions.NONE : catalog.extensions();
    List<String> searchPath = catalog == null ? List.of() : catalog.searchPath();
    this.engine = Engine.of(dialect);
    this.policy = policy;
    this.access = catalog == null ? null : new Access(engine, catalog, rules, earlier);
    Callables callables = new Callables(engine, extensions, searchPath, policy.allowFunctions());
    this.analyzer =
        new Analyzer(
            engine, access, callables, new UserTypes(engine, extensions, searchPath, callables));
    this.unmatched = access == null ? List.of() : UnmatchedRules.in(rules, access, callables);
  }

  private SqlGuard withEveryRuleMatched() {
    if (!unmatched.isEmpty()) {
      throw new PolicyException(String.join(" ", unmatched));
    }
    return this;
  }

  private static List<Rules.Rule> rules(List<NamePattern> patterns) {
    return patterns.stream()
        .map(
            pattern ->
                new Rules.Rule(
                    pattern.toString(),
                    pattern.hasWildcard(),
                    pattern::matches,
                    pattern::matchesTableOfColumn))
        .toList();
  }

  /**
   * A guard without a catalog. It judges only the kind of statement, its syntax and its functions.
   */
  public static SqlGuard of(Dialect dialect) {
    return of(dialect, Policy.defaults());
  }

  /**
   * As {@link #of(Dialect)}, with a policy's {@code allow_functions}.
   *
   * @throws PolicyException if the policy names schemas, tables or columns, which takes a catalog
   */
  public static SqlGuard of(Dialect dialect, Policy policy) {
    if (!policy.denyTables().isEmpty()
        || !policy.mask().isEmpty()
        || !policy.lookup().isEmpty()
        || !policy.schemas().isEmpty()) {
      throw new PolicyException(
          "schemas, deny_tables, mask and lookup cannot be enforced without a catalog. Give a database or a schema snapshot.");
    }
    return new SqlGuard(dialect, null, policy, null);
  }

  /**
   * A guard that applies the whole policy.
   *
   * @throws PolicyException if a rule matches nothing in the catalog
   * @throws IllegalArgumentException if the catalog is of another engine family
   */
  public static SqlGuard of(Dialect dialect, Catalog catalog, Policy policy) {
    // MySQL and MariaDB are one family, and the catalog knows which of them it is.
    if (Engine.of(dialect).getClass() != Engine.of(catalog.dialect()).getClass()) {
      throw new IllegalArgumentException(
          "The catalog is of " + catalog.dialect().id() + ", not " + dialect.id() + ".");
    }
    return new SqlGuard(catalog.dialect(), catalog, policy, null).withEveryRuleMatched();
  }

  /**
   * A guard for a catalog that lacks the tables on which its login has no right. An entry of {@code
   * deny_tables} may then match nothing, unless it looks like a misspelling of a table that is
   * there.
   *
   * @param earlier the guard that this one replaces, as for {@link #reloaded}
   * @throws PolicyException if any other rule matches nothing
   */
  public static SqlGuard ofPartial(Catalog catalog, Policy policy, @Nullable SqlGuard earlier) {
    List<NamePattern> denials = UnseenDenials.toCheck(policy, catalog);
    return new SqlGuard(
            catalog.dialect(), catalog, policy, denials, earlier == null ? null : earlier.access)
        .withEveryRuleMatched();
  }

  /** The columns that a policy masks in one table alone. Its rules need not match anything. */
  public static Set<String> maskedColumns(Dialect dialect, Relation table, Policy policy) {
    var catalog = new Catalog(dialect, "", "", List.of(), false, List.of(table), Extensions.NONE);
    return Set.copyOf(
        new SqlGuard(dialect, catalog, policy, null).access().maskedColumns(table.name()));
  }

  /** The schemas that a catalog must include for this policy, even if the engine ships them. */
  public static Set<String> systemSchemasOpenedBy(Policy policy) {
    return Set.copyOf(policy.schemas());
  }

  /**
   * The same policy on a newer catalog of the same database. What was masked or denied stays so
   * under its new name.
   *
   * @throws PolicyException if a rule no longer matches anything
   */
  public SqlGuard reloaded(Catalog newer) {
    return new SqlGuard(newer.dialect(), newer, policy, access).withEveryRuleMatched();
  }

  public Dialect dialect() {
    return engine.dialect();
  }

  /** Judges one statement. Never throws, whatever the text. */
  public Verdict check(String sql) {
    return shapes.check(sql);
  }

  /**
   * Judges one INSERT, UPDATE or DELETE. It must change a plain table without masked columns, read
   * no masked or denied data, and say WHERE unless it inserts. Never throws on bad SQL.
   *
   * @throws IllegalStateException if the guard has no catalog
   */
  public Verdict checkWrite(String sql) {
    if (access == null) {
      throw new IllegalStateException("A write cannot be judged without a catalog.");
    }
    return checkOne(sql, (tokens, lines) -> write(tokens));
  }

  private Verdict checkOne(String sql, BiFunction<Tokens, Lines, Verdict> judge) {
    Lines lines = new Lines(sql);
    if (sql.length() > Limits.CHARACTERS) {
      return refused(Limits.exceeded(0, "characters", Limits.CHARACTERS), lines);
    }
    Lexer lexer = engine.lexer(sql);
    Tokens first = lexer.onlyStatement();
    if (first == null) {
      return refused(
          new Refusal(Code.EMPTY_STATEMENT, 0, "There is no statement.", "Write one SELECT."),
          lines);
    }
    Tokens second = first.fault() == null ? lexer.onlyStatement() : null;
    if (second != null) {
      return refused(
          new Refusal(
              Code.MULTIPLE_STATEMENTS,
              second.get(0).start(),
              "There is more than one statement.",
              "Send one query at a time."),
          lines);
    }
    return safely(judge, first, lines);
  }

  /**
   * Judges each statement of a script, split as the engine would split it. Positions are in the
   * whole text.
   */
  public List<StatementVerdict> checkScript(String script) {
    List<StatementVerdict> verdicts = new ArrayList<>();
    checkScript(script, verdicts::add);
    return verdicts;
  }

  /** As {@link #checkScript(String)}, but keeps no verdict, so a long script takes no more heap. */
  public void checkScript(String script, Consumer<StatementVerdict> each) {
    Lines lines = new Lines(script);
    Lexer lexer = engine.lexer(script);
    for (Tokens tokens = lexer.nextStatement(); tokens != null; tokens = lexer.nextStatement()) {
      int start = tokens.get(0).start();
      int line =
          lines
              .at(tokens.fault() == null ? start : Math.min(start, tokens.fault().offset()))
              .line();
      each.accept(new StatementVerdict(line, safely(this::query, tokens, lines)));
    }
  }

  private Verdict query(Tokens tokens, Lines lines) {
    Statement statement = Parser.query(tokens, engine.grammar());
    Analysis analysis = analyzer.analyze(statement);
    return analysis.maskedUses().isEmpty()
        ? new Verdict(new CheckedQuery(statement, sentText(statement), analysis))
        : new Verdict(
            MaskViolations.of(analysis.maskedUses(), access().catalog().searchPath(), lines));
  }

  private Verdict write(Tokens tokens) {
    Write write = Parser.write(tokens, engine.grammar());
    WriteAnalysis analysis = analyzer.analyze(write);
    return new Verdict(new CheckedWrite(write, sentText(write.statement()), analysis));
  }

  private SentText sentText(Statement statement) {
    return statement.rewrite().write(engine.has(Engine.Trait.NUMBERED_PARAMETERS));
  }

  private static Verdict safely(
      BiFunction<Tokens, Lines, Verdict> judge, Tokens tokens, Lines lines) {
    int start = tokens.get(0).start();
    try {
      return judge.apply(tokens, lines);
    } catch (Refusal refusal) {
      return refused(refusal, lines);
    } catch (StackOverflowError tooDeep) {
      // The nesting limit fits a stack of 1 MB, but the caller's thread may have less.
      return refused(
          new Refusal(
              Code.LIMIT_EXCEEDED,
              start,
              "The statement nests too deeply for this thread's stack.",
              "Flatten it."),
          lines);
    } catch (RuntimeException fault) {
      return refused(
          new Refusal(
              Code.INTERNAL_ERROR,
              start,
              "The guard failed on this statement (" + fault.getClass().getSimpleName() + ").",
              "Write it another way, and please report it."),
          lines);
    }
  }

  private static Verdict refused(Refusal refusal, Lines lines) {
    return new Verdict(
        List.of(
            lines.violation(refusal.code(), refusal.offset(), refusal.reason(), refusal.hint())));
  }

  /**
   * The catalog as a caller may know it: without denied and closed relations, views that cannot be
   * queried, and foreign keys to any of them. Each call works it out afresh.
   *
   * @throws IllegalStateException if the guard has no catalog
   */
  public Catalog visibleCatalog() {
    Catalog catalog = access().catalog();
    List<Relation> visible =
        catalog.relations().stream()
            .filter(
                relation ->
                    access().isOpen(relation)
                        && (!relation.isView() || analyzer.refusalOf(relation).isEmpty()))
            .toList();
    Set<QualifiedName> names = visible.stream().map(Relation::name).collect(Collectors.toSet());
    return catalog.withRelations(
        visible.stream()
            .map(
                relation ->
                    relation.withForeignKeys(
                        relation.foreignKeys().stream()
                            .filter(key -> names.contains(key.target()))
                            .toList()))
            .toList());
  }

  /** Why a column is masked; empty if it is not. */
  public Optional<String> maskReason(QualifiedName relation, String column) {
    return mask(relation, column).map(Mask::reason);
  }

  /** Whether a masked column may be compared for equality. */
  public boolean isLookup(QualifiedName relation, String column) {
    return mask(relation, column).filter(Mask::lookup).isPresent();
  }

  private Optional<Mask> mask(QualifiedName name, String column) {
    Relation relation = access().find(name.schema(), name.name());
    return relation != null && relation.isView()
        ? analyzer.maskOf(relation, column)
        : Optional.ofNullable(access().mask(new ColumnName(name, column)));
  }

  /**
   * The open views that cannot be queried, and why. For the owner only: a reason may name a denied
   * table.
   */
  public Map<QualifiedName, String> refusedViews() {
    Map<QualifiedName, String> refused = new LinkedHashMap<>();
    for (Relation relation : access().catalog().relations()) {
      if (relation.isView() && access().isOpen(relation)) {
        analyzer.refusalOf(relation).ifPresent(reason -> refused.put(relation.name(), reason));
      }
    }
    return refused;
  }

  private Access access() {
    if (access == null) {
      throw new IllegalStateException("This guard has no catalog.");
    }
    return access;
  }
}
