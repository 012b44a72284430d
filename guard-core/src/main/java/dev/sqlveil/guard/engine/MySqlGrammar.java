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
import java.util.Set;

/** The SELECT of MySQL and MariaDB, under the {@code sql_mode} that the guard's sessions pin. */
final class MySqlGrammar {
  private static final String KEYWORD_FUNCTIONS =
      """
      CURRENT_DATE CURRENT_ROLE CURRENT_TIME CURRENT_TIMESTAMP CURRENT_USER LOCALTIME LOCALTIMESTAMP
      UTC_DATE UTC_TIME UTC_TIMESTAMP
      """;
  private static final String SELECT_OPTIONS =
      """
      DISTINCTROW HIGH_PRIORITY STRAIGHT_JOIN SQL_SMALL_RESULT SQL_BIG_RESULT SQL_BUFFER_RESULT
      SQL_NO_CACHE SQL_CALC_FOUND_ROWS
      """;

  private MySqlGrammar() {}

  static Grammar create(Set<Feature> own) {
    Set<Feature> features =
        EnumSet.of(
            Feature.ADJACENT_STRINGS,
            Feature.DUAL,
            Feature.FULL_TEXT_MATCH,
            Feature.INTERVAL_EXPRESSIONS,
            Feature.OPTIONAL_JOIN_CONDITION,
            Feature.QUANTIFIERS,
            Feature.STRING_ALIASES);
    features.addAll(own);
    Grammar grammar = new Grammar(features);
    addWords(grammar);
    addOperators(grammar);
    addCalls(grammar);
    return grammar
        .with(
            Place.IN_TYPE,
            "",
            "{INT|INTEGER|UNSIGNED|SIGNED|PRECISION|VARYING|BINARY|ASCII|UNICODE|DAY_SECOND}",
            "{CHARACTER SET|CHARSET|COLLATE} <name>")
        .with(
            Place.AFTER_TABLE,
            "",
            "PARTITION <names>",
            "{USE|FORCE|IGNORE} {INDEX|KEY} {FOR JOIN|FOR ORDER BY|FOR GROUP BY|} <names>");
  }

  private static void addWords(Grammar grammar) {
    grammar
        .with(
            Words.RESERVED,
            KEYWORD_FUNCTIONS
                + SELECT_OPTIONS
                + """
            ALL AND AS ASC BETWEEN BINARY BOTH BY CASE COLLATE CROSS DEFAULT DELETE DESC DISTINCT DIV DUAL
            ELSE EXCEPT EXISTS FALSE FETCH FOR FORCE FROM GROUP HAVING IGNORE IN INNER INSERT INTERSECT
            INTERVAL INTO IS JOIN LEADING LEFT LIKE LIMIT LOCK MATCH MOD NATURAL NOT NULL ON OR ORDER OUTER
            OVER PARTITION PROCEDURE REGEXP RIGHT RLIKE SELECT SEPARATOR SET SQL_CACHE TABLE THEN TRAILING TRUE
            UNION UNIQUE UPDATE USE USING VALUES WHEN WHERE WITH XOR
            """)
        .with(Words.CALLABLE, "DEFAULT INSERT LEFT MOD RIGHT VALUES")
        .with(Words.NOT_ALIASES, "FULL OFFSET QUALIFY WINDOW")
        .with(Words.KEYWORD_FUNCTIONS, KEYWORD_FUNCTIONS)
        .with(Words.SELECT_OPTIONS, SELECT_OPTIONS)
        .with(Words.LITERAL_TYPES, "DATE TIME TIMESTAMP")
        .with(Words.PREFIXES, "+ - ~ ! BINARY");
  }

  private static void addOperators(Grammar grammar) {
    grammar
        .symbols(OR, Form.INFIX, "OR ||")
        .symbols(15, Form.INFIX, "XOR")
        .symbols(AND, Form.INFIX, "AND &&")
        .operator(40, Form.POSTFIX, "IS {NOT|} {TRUE|FALSE|UNKNOWN}")
        .operator(COMPARISON, Form.NULL_TEST, "IS {NOT|} NULL")
        .symbols(COMPARISON, Form.EQUALITY, "= <> !=")
        .symbols(COMPARISON, Form.INFIX, "< > <= >= <=>")
        .operator(PREDICATE, Form.IN, "{NOT|} IN")
        .operator(PREDICATE, Form.BETWEEN, "{NOT|} BETWEEN")
        .operator(PREDICATE, Form.LIKE, "{NOT|} LIKE")
        .operator(
            PREDICATE, Form.INFIX, "{REGEXP|RLIKE|NOT REGEXP|NOT RLIKE|SOUNDS LIKE|MEMBER OF}")
        .symbols(OTHER, Form.INFIX, "| & << >>")
        .symbols(ADDITION, Form.INFIX, "+ -")
        .symbols(MULTIPLICATION, Form.INFIX, "* / % DIV MOD ^")
        .operator(130, Form.COLLATE, "COLLATE")
        .symbols(140, Form.PATH, "-> ->>");
  }

  private static void addCalls(Grammar grammar) {
    StandardSyntax.addCalls(grammar);
    String[] onError = {"{ERROR|NULL} ON {EMPTY|ERROR}", "DEFAULT <operand>", "ON {EMPTY|ERROR}"};
    grammar
        .with(Place.AFTER_ARGUMENT, "SUBSTRING SUBSTR MID", "{FROM|FOR} <expr>")
        .with(Place.FIRST_ARGUMENT, "TIMESTAMPADD TIMESTAMPDIFF GET_FORMAT", "<name>")
        .with(Place.AFTER_ARGUMENT, "CONVERT", ", <type>", "USING <name>")
        .with(Place.AFTER_ARGUMENT, "CHAR", "USING <name>")
        .with(
            Place.AFTER_ARGUMENT, "WEIGHT_STRING COLUMN_GET COLUMN_CREATE COLUMN_ADD", "AS <type>")
        .with(Place.AFTER_ARGUMENT, "GROUP_CONCAT JSON_ARRAYAGG", "{SEPARATOR|OFFSET|LIMIT} <expr>")
        .with(
            Place.AFTER_ARGUMENT,
            "JSON_VALUE JSON_TABLE",
            "RETURNING <type>",
            "COLUMNS <columns>",
            onError[0],
            onError[1],
            onError[2])
        .with(
            Place.AFTER_COLUMN, "", "{EXISTS|} PATH <operand>", onError[0], onError[1], onError[2])
        .with(Place.AFTER_CALL, "", "RESPECT NULLS");
  }
}
