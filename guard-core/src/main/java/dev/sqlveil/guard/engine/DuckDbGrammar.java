package dev.sqlveil.guard.engine;

import static dev.sqlveil.guard.syntax.Operator.ADDITION;
import static dev.sqlveil.guard.syntax.Operator.AND;
import static dev.sqlveil.guard.syntax.Operator.COMPARISON;
import static dev.sqlveil.guard.syntax.Operator.MULTIPLICATION;
import static dev.sqlveil.guard.syntax.Operator.OR;
import static dev.sqlveil.guard.syntax.Operator.OTHER;
import static dev.sqlveil.guard.syntax.Operator.PREDICATE;

import dev.sqlveil.guard.syntax.Grammar;
import dev.sqlveil.guard.syntax.Grammar.Feature;
import dev.sqlveil.guard.syntax.Grammar.Place;
import dev.sqlveil.guard.syntax.Grammar.Words;
import dev.sqlveil.guard.syntax.Operator.Form;
import java.util.EnumSet;

/** DuckDB's SELECT, without the forms whose columns depend on patterns or on the data. */
final class DuckDbGrammar {
  private static final int IS = 40;

  private DuckDbGrammar() {}

  static Grammar create() {
    Grammar grammar =
        new Grammar(
            EnumSet.of(
                Feature.ALL_AS_KEY,
                Feature.ARRAYS_AND_RECORDS,
                Feature.DISTINCT_ON,
                Feature.FROM_FIRST,
                Feature.FULL_JOIN,
                Feature.GROUPING_SETS,
                Feature.INTERVAL_COUNTS,
                Feature.LATERAL,
                Feature.MORE_JOINS,
                Feature.NESTED_VALUES,
                Feature.QUALIFY,
                Feature.QUANTIFIERS,
                Feature.STAR_EXCLUDE,
                Feature.TRAILING_COMMAS,
                Feature.TYPED_LITERALS,
                Feature.UNION_BY_NAME));
    addWords(grammar);
    addOperators(grammar);
    addPhrases(grammar);
    return grammar
        .without(
            "PIVOT PIVOT_WIDER",
            "Write one aggregate for each column, such as `sum(x) FILTER (WHERE kind = 'a')`.")
        .without("UNPIVOT PIVOT_LONGER", "Write one SELECT for each column, joined by UNION ALL.")
        .without("SUMMARIZE", "Select min, max, avg and count of the columns that you need.")
        .without("DESCRIBE SHOW", "Use the describe_object tool.")
        .without("COLUMNS UNPACK", "Name the columns, or write `* EXCLUDE (..)`.")
        .without("REPLACE RENAME", "Write `* EXCLUDE (name)`, and the new column after it.")
        .without("#", "Name the column.")
        .without("TABLESAMPLE", "End the SELECT with `USING SAMPLE 100 ROWS`.");
  }

  private static void addWords(Grammar grammar) {
    grammar
        .with(
            Words.RESERVED,
            """
            ALL ANALYSE ANALYZE AND ANTI ANY ARRAY AS ASC ASOF ASYMMETRIC AT AUTHORIZATION BINARY BOTH BY CASE
            CAST CHECK COLLATE COLLATION COLUMN CONCURRENTLY CONSTRAINT CREATE CROSS DEFAULT DEFERRABLE DESC
            DESCRIBE DISTINCT DO ELSE END EXCEPT FALSE FETCH FOR FOREIGN FREEZE FROM FULL GLOB GROUP HAVING ILIKE
            IN INITIALLY INNER INTERSECT INTO IS ISNULL JOIN LAMBDA LATERAL LEADING LEFT LIKE LIMIT NATURAL NOT
            NOTNULL NULL OFFSET ON ONLY OR ORDER OUTER OVERLAPS PIVOT PIVOT_LONGER PIVOT_WIDER PLACING POSITIONAL
            PRIMARY QUALIFY REFERENCES RETURNING RIGHT SELECT SEMI SHOW SIMILAR SOME SUMMARIZE SYMMETRIC TABLE
            TABLESAMPLE THEN TO TRAILING TRUE UNION UNIQUE UNPACK UNPIVOT USING VARIADIC VERBOSE WHEN WHERE
            WINDOW WITH
            """)
        .with(Words.CALLABLE, "COLUMNS GLOB LEFT RIGHT")
        .with(Words.PREFIXES, "+ - ~ @");
  }

  private static void addOperators(Grammar grammar) {
    grammar
        .operator(OR, Form.INFIX, "OR")
        .operator(AND, Form.INFIX, "AND")
        .operator(IS, Form.NULL_TEST, "{IS NULL|IS NOT NULL|ISNULL|NOTNULL|NOT NULL}")
        .operator(IS, Form.POSTFIX, "IS {NOT|} {TRUE|FALSE|UNKNOWN}")
        .operator(IS, Form.INFIX, "IS {NOT|} DISTINCT FROM")
        .symbols(COMPARISON, Form.EQUALITY, "= == <> !=")
        .symbols(COMPARISON, Form.INFIX, "< > <= >=")
        .operator(PREDICATE, Form.IN, "{NOT|} IN")
        .operator(PREDICATE, Form.BETWEEN, "{NOT|} BETWEEN")
        .operator(PREDICATE, Form.LIKE, "{NOT|} {LIKE|ILIKE|SIMILAR TO|GLOB}")
        .symbols(
            OTHER, Form.INFIX, "|| | & << >> ~ !~ ~~ !~~ ~~* !~~* ~~~ @> <@ && ^@ <-> <=> -> ->>")
        .symbols(ADDITION, Form.INFIX, "+ -")
        .symbols(MULTIPLICATION, Form.INFIX, "* / // %")
        .symbols(100, Form.INFIX, "^ **")
        .operator(105, Form.INFIX, "AT TIME ZONE")
        .operator(110, Form.COLLATE, "COLLATE");
  }

  private static void addPhrases(Grammar grammar) {
    StandardSyntax.addCalls(grammar);
    StandardSyntax.addTypes(grammar);
    grammar
        .with(Place.AFTER_ARGUMENT, "", "{RESPECT|IGNORE} NULLS")
        .with(Place.AFTER_ARGUMENT, "SUBSTRING", "{FROM|FOR} <expr>")
        .with(Place.AFTER_ARGUMENT, "OVERLAY", "{PLACING|FROM|FOR} <expr>")
        .with(
            Place.IN_TYPE,
            "INTERVAL",
            "{YEAR|QUARTER|MONTH|WEEK|DAY|HOUR|MINUTE|SECOND|MILLISECOND|MICROSECOND|DECADE}{S|}",
            "{CENTURY|CENTURIES|MILLENNIUM|MILLENNIA}")
        .with(Place.AFTER_SELECT, "", "USING SAMPLE <constant>", "{ROWS|PERCENT|%}");
  }
}
