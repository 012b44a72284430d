package dev.sqlveil.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.Column;
import dev.sqlveil.schema.Dialect;
import dev.sqlveil.schema.Extensions;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SqlGuardTest {
  private static final QualifiedName USERS = new QualifiedName("public", "users");
  private static final Relation USERS_TABLE =
      Relation.table(
          USERS,
          List.of(
              new Column("id", 1, "integer", "", false, false, null, null, null, List.of()),
              Column.of("email", "text")),
          List.of("id"));
  private static final Relation PAYROLL =
      Relation.table(
          new QualifiedName("public", "payroll"), List.of(Column.of("pay", "integer")), List.of());

  private static SqlGuard guard(Policy.Builder policy, Relation... relations) {
    Catalog catalog =
        new Catalog(
            Dialect.POSTGRESQL,
            "15",
            "shop",
            List.of("pg_catalog", "public"),
            true,
            List.of(relations),
            Extensions.NONE);
    return SqlGuard.of(Dialect.POSTGRESQL, catalog, policy.build());
  }

  @Test
  void aDeniedTableAndAMissingOneGetTheSameReply() {
    SqlGuard denying = guard(Policy.builder().denyTables("payroll"), USERS_TABLE, PAYROLL);
    SqlGuard lacking = guard(Policy.builder(), USERS_TABLE);
    for (String sql :
        List.of(
            "SELECT * FROM payroll",
            "SELECT * FROM payrol",
            "SELECT NULL::payroll",
            "SELECT (u).pay FROM users u")) {
      assertThat(denying.check(sql).violations())
          .isNotEmpty()
          .isEqualTo(lacking.check(sql).violations());
    }
    String shadowing = "WITH payroll AS (SELECT 1) SELECT * FROM payroll";
    assertThat(denying.check(shadowing).query().orElseThrow().sql())
        .isEqualTo(lacking.check(shadowing).query().orElseThrow().sql());
    assertThat(denying.visibleCatalog().relations()).containsExactly(USERS_TABLE);
  }

  @Test
  void aRefusalGivesThePlaceTheRewriteAndThePolicyLine() {
    assertThat(
            guard(Policy.builder(), USERS_TABLE)
                .check("SELECT count(*)\r\nFROM users u\r\nGROUP BY u.email")
                .violations())
        .singleElement()
        .satisfies(
            violation -> {
              assertThat(List.of(violation.code(), violation.line(), violation.column()))
                  .isEqualTo(List.of("masked_column_use", 3, 10));
              assertThat(violation.hint())
                  .contains("Add `u.id` to GROUP BY", "`lookup: [users.email]`");
            });
  }

  @Test
  void aVerdictTellsTablesAndSources() {
    Verdict verdict =
        guard(Policy.builder(), USERS_TABLE)
            .check("WITH t AS (SELECT id + 1 AS n, email FROM users) SELECT * FROM t");
    assertThat(verdict.tables()).containsExactly(USERS);
    assertThat(verdict.columns())
        .containsExactly(
            new OutputColumn(
                "n", OutputColumn.Exposure.CLEAR, Set.of(new SourceColumn(USERS, "id"))),
            new OutputColumn(
                "email", OutputColumn.Exposure.MASKED, Set.of(new SourceColumn(USERS, "email"))));
  }

  @Test
  void aParameterMustBeOfItsLookupColumnsFamily() {
    CheckedQuery query =
        guard(Policy.builder().lookup("users.email"), USERS_TABLE)
            .check("SELECT id FROM users WHERE email = $1")
            .query()
            .orElseThrow();
    assertThat(query.checkParameters(List.of("a@example.com"))).isEmpty();
    assertThat(query.checkParameters(List.of(0)))
        .extracting(Violation::code)
        .containsExactly("masked_column_use");
    assertThat(query.checkParameters(List.of()))
        .extracting(Violation::code)
        .containsExactly("invalid_parameters");
  }

  @Test
  void parametersAndOperatorsAreSpeltForTheDriver() {
    CheckedQuery query =
        SqlGuard.of(Dialect.POSTGRESQL)
            .check("SELECT $2, a ? 'k' /* c */, $1, $2, oops FROM t")
            .query()
            .orElseThrow();
    assertThat(query.sql()).isEqualTo("SELECT ?, a ?? 'k' , ?, $1, oops FROM t");
    assertThat(query.parameterOrder()).containsExactly(1, 0);
    assertThat(query.locate("SELECT $1, a ? 'k' , $2, $1, oops".indexOf("oops")))
        .isEqualTo(new Position(1, 37));
  }

  @Test
  void aLookupColumnMayBeComparedWithAnArrayOfLiterals() {
    String sql = "SELECT id FROM users WHERE email = ANY (ARRAY['a', 'b'])";
    assertThat(guard(Policy.builder().lookup("users.email"), USERS_TABLE).check(sql).allowed())
        .isTrue();
    assertThat(guard(Policy.builder(), USERS_TABLE).check(sql).allowed()).isFalse();
  }

  @Test
  void everyDialectTakesEveryStyleOfPlaceholder() {
    for (Dialect dialect : Dialect.values()) {
      for (String condition :
          List.of(
              "a=$1 AND b=$2",
              "a=?1 AND b=?2",
              "a+?>?*2",
              "a LIKE '%'||?||'%' AND ?=b",
              "a IN :ids AND b=:b")) {
        Verdict verdict = SqlGuard.of(dialect).check("SELECT 1 FROM t WHERE " + condition);
        assertThat(verdict.query().map(CheckedQuery::parameterCount))
            .as("%s: %s is %s", dialect, condition, verdict)
            .contains(2);
      }
    }
  }

  @Test
  void aNamesakeInAnotherMysqlDatabaseDoesNotHideAStaleRule() {
    List<Relation> tables =
        List.of(
            Relation.table(
                new QualifiedName("shop", "staff"),
                List.of(Column.of("renamed", "text")),
                List.of()),
            Relation.table(
                new QualifiedName("staging", "staff"),
                List.of(Column.of("badge", "text")),
                List.of()));
    Catalog catalog =
        new Catalog(Dialect.MYSQL, "9", "shop", List.of("shop"), true, tables, Extensions.NONE);
    assertThatThrownBy(
            () -> SqlGuard.of(Dialect.MYSQL, catalog, Policy.builder().mask("staff.badge").build()))
        .hasMessageContaining("matches no column");
    assertThat(
            SqlGuard.of(
                    Dialect.MYSQL, catalog, Policy.builder().mask("staging.staff.badge").build())
                .check("SELECT * FROM staff")
                .allowed())
        .isTrue();
  }

  @Test
  void aScriptIsSplitByTheEnginesRules() {
    String script =
        "\uFEFF-- first\nSELECT ';' # ;\n;;\n/*! DROP */ SELECT 2;\nSELECT :name;\n\nDELETE FROM t";
    assertThat(SqlGuard.of(Dialect.MYSQL).checkScript(script))
        .extracting(StatementVerdict::line, statement -> statement.verdict().allowed())
        .containsExactly(tuple(2, true), tuple(4, false), tuple(5, true), tuple(7, false));
  }

  @Test
  void rulesThatCannotBeEnforcedAreErrors() {
    assertThatThrownBy(() -> guard(Policy.builder().mask("users.emial"), USERS_TABLE))
        .isInstanceOf(PolicyException.class)
        .hasMessageContaining("Did you mean users.email?");
    assertThatThrownBy(
            () -> SqlGuard.of(Dialect.SQLITE, Policy.builder().denyTables("payroll").build()))
        .isInstanceOf(PolicyException.class)
        .hasMessageContaining("without a catalog");
  }
}
