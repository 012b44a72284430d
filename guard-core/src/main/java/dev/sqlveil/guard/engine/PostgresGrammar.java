package dev.sqlveil.guard.engine;

import static dev.sqlveil.guard.syntax.Operator.ADDITION;
import static dev.sqlveil.guard.syntax.Operator.AND;
import static dev.sqlveil.guard.syntax.Operator.COMPARISON;
import static dev.sqlveil.guard.syntax.Operator.MULTIPLICATION;
import static dev.sqlveil.guard.syntax.Operator.OR;
import static dev.sqlveil.guard.syntax.Operator.PREDICATE;

import dev.sqlveil.guard.syntax.Grammar;
import dev.sqlveil.guard.syntax.Grammar.Feature;
import dev.sqlveil.guard.syntax.Grammar.Place;
import dev.sqlveil.guard.syntax.Grammar.Words;
import dev.sqlveil.guard.syntax.Operator.Form;
import java.util.EnumSet;
import java.util.stream.Stream;

/** PostgreSQL's SELECT, versions 14 and later. */
final class PostgresGrammar {
  private static final int IS = 40;
  private static final String[] JSON_OPTIONS = {
    "FORMAT JSON",
    "ENCODING <name>",
    "{WITH|WITHOUT} {CONDITIONAL|UNCONDITIONAL|} {ARRAY|} WRAPPER",
    "{KEEP|OMIT} QUOTES {ON SCALAR STRING|}",
    "{ERROR|NULL|TRUE|FALSE|UNKNOWN|EMPTY|EMPTY ARRAY|EMPTY OBJECT} ON {EMPTY|ERROR}",
    "DEFAULT <expr>",
    "ON {EMPTY|ERROR}"
  };

  private PostgresGrammar() {}

  static Grammar create() {
    Grammar grammar =
        new Grammar(
            EnumSet.of(
                Feature.ARRAYS_AND_RECORDS,
                Feature.DISTINCT_ON,
                Feature.EMPTY_SELECT_LIST,
                Feature.FULL_JOIN,
                Feature.GROUPING_SETS,
                Feature.JOINED_WRITES,
                Feature.LATERAL,
                Feature.OPEN_OPERATORS,
                Feature.QUANTIFIERS,
                Feature.TYPED_LITERALS));
    addWords(grammar);
    addOperators(grammar);
    addTypes(grammar);
    addCalls(grammar);
    return grammar.with(
        Place.AFTER_TABLE, "", "TABLESAMPLE {BERNOULLI|SYSTEM} <exprs>", "REPEATABLE <exprs>");
  }

  private static void addWords(Grammar grammar) {
    grammar
        .with(
            Words.RESERVED,
            """
            ALL ANALYSE ANALYZE AND ANY ARRAY AS ASC ASYMMETRIC AUTHORIZATION BINARY BOTH CASE CAST CHECK
            COLLATE COLLATION COLUMN CONCURRENTLY CONSTRAINT CREATE CROSS CURRENT_CATALOG CURRENT_DATE
            CURRENT_ROLE CURRENT_SCHEMA CURRENT_TIME CURRENT_TIMESTAMP CURRENT_USER DEFAULT DEFERRABLE
            DESC DISTINCT DO ELSE END EXCEPT FALSE FETCH FOR FOREIGN FREEZE FROM FULL GRANT GROUP HAVING
            ILIKE IN INITIALLY INNER INTERSECT INTO IS ISNULL JOIN LATERAL LEADING LEFT LIKE LIMIT
            LOCALTIME LOCALTIMESTAMP NATURAL NOT NOTNULL NULL OFFSET ON ONLY OR ORDER OUTER OVERLAPS
            PLACING PRIMARY REFERENCES RETURNING RIGHT SELECT SESSION_USER SIMILAR SOME SYMMETRIC
            SYSTEM_USER TABLE TABLESAMPLE THEN TO TRAILING TRUE UNION UNIQUE USER USING VARIADIC VERBOSE
            WHEN WHERE WINDOW WITH
            """)
        .with(Words.CALLABLE, "LEFT RIGHT LIKE OVERLAPS")
        .with(
            Words.KEYWORD_FUNCTIONS,
            """
            CURRENT_CATALOG CURRENT_DATE CURRENT_ROLE CURRENT_SCHEMA CURRENT_TIME CURRENT_TIMESTAMP
            CURRENT_USER LOCALTIME LOCALTIMESTAMP SESSION_USER SYSTEM_USER USER
            """)
        .with(Words.PREFIXES, "+ -");
  }

  private static void addOperators(Grammar grammar) {
    grammar
        .operator(OR, Form.INFIX, "OR")
        .operator(AND, Form.INFIX, "AND")
        .operator(IS, Form.NULL_TEST, "{IS NULL|IS NOT NULL|ISNULL|NOTNULL}")
        .operator(IS, Form.POSTFIX, "IS {NOT|} {TRUE|FALSE|UNKNOWN|DOCUMENT}")
        .operator(IS, Form.POSTFIX, "IS {NOT|} {NFC|NFD|NFKC|NFKD|} NORMALIZED")
        .operator(IS, Form.POSTFIX, "IS {NOT|} JSON {VALUE|ARRAY|OBJECT|SCALAR|}")
        .operator(IS, Form.POSTFIX, "{WITH|WITHOUT} UNIQUE {KEYS|}")
        .operator(IS, Form.INFIX, "IS {NOT|} DISTINCT FROM", "=")
        .symbols(COMPARISON, Form.EQUALITY, "= <>")
        .operator(COMPARISON, Form.EQUALITY, "!=", "<>")
        .symbols(COMPARISON, Form.INFIX, "< > <= >=")
        .operator(PREDICATE, Form.IN, "{NOT|} IN", "=", "<>")
        .operator(
            PREDICATE, Form.BETWEEN, "{NOT|} BETWEEN {SYMMETRIC|ASYMMETRIC|}", "<", ">", "<=", ">=")
        .operator(PREDICATE, Form.LIKE, "{NOT|} LIKE", "~~", "!~~")
        .operator(PREDICATE, Form.LIKE, "{NOT|} ILIKE", "~~*", "!~~*")
        .operator(PREDICATE, Form.LIKE, "{NOT|} SIMILAR TO", "~", "!~")
        .operator(PREDICATE, Form.INFIX, "OVERLAPS")
        .symbols(ADDITION, Form.INFIX, "+ -")
        .symbols(MULTIPLICATION, Form.INFIX, "* / %")
        .symbols(100, Form.INFIX, "^")
        .operator(105, Form.INFIX, "AT TIME ZONE")
        .operator(105, Form.POSTFIX, "AT LOCAL")
        .operator(110, Form.COLLATE, "COLLATE");
  }

  private static void addTypes(Grammar grammar) {
    StandardSyntax.addTypes(grammar);
    grammar.with(
        Place.IN_TYPE,
        "INTERVAL",
        "{YEAR|MONTH|DAY|HOUR|MINUTE|SECOND}",
        "TO {MONTH|HOUR|MINUTE|SECOND}");
  }

  private static void addCalls(Grammar grammar) {
    StandardSyntax.addCalls(grammar);
    grammar
        .with(Place.AFTER_ARGUMENT, "SUBSTRING", "{FROM|FOR|SIMILAR|ESCAPE} <expr>")
        .with(Place.AFTER_ARGUMENT, "OVERLAY", "{PLACING|FROM|FOR} <expr>")
        .with(Place.AFTER_ARGUMENT, "NORMALIZE", ", {NFC|NFD|NFKC|NFKD}")
        .with(Place.FIRST_ARGUMENT, "XMLELEMENT XMLPI", "NAME <name>")
        .with(Place.AFTER_ARGUMENT, "XMLATTRIBUTES XMLFOREST", "AS <name>")
        .with(Place.FIRST_ARGUMENT, "XMLPARSE XMLSERIALIZE", "{DOCUMENT|CONTENT} <expr>")
        .with(
            Place.AFTER_ARGUMENT,
            "XMLPARSE XMLSERIALIZE",
            "{PRESERVE|STRIP} WHITESPACE",
            "AS <type>",
            "{NO|} INDENT")
        .with(
            Place.AFTER_ARGUMENT,
            "XMLROOT",
            ", VERSION NO VALUE",
            ", VERSION <expr>",
            ", STANDALONE {YES|NO|NO VALUE}")
        .with(
            Place.AFTER_ARGUMENT,
            "XMLEXISTS XMLTABLE",
            "PASSING {BY REF|BY VALUE|} <expr>",
            "BY {REF|VALUE}",
            "COLUMNS <columns>")
        .with(Place.FIRST_ARGUMENT, "JSON_OBJECT JSON_ARRAY", "RETURNING <type>")
        .with(
            Place.AFTER_ARGUMENT,
            "JSON JSON_SERIALIZE JSON_OBJECT JSON_OBJECTAGG JSON_ARRAY JSON_ARRAYAGG",
            "{VALUE|:} <expr>",
            "FORMAT JSON",
            "ENCODING <name>",
            "{NULL|ABSENT} ON NULL",
            "{WITH|WITHOUT} UNIQUE {KEYS|}",
            "RETURNING <type>")
        .with(
            Place.AFTER_ARGUMENT,
            "JSON_EXISTS JSON_QUERY JSON_VALUE JSON_TABLE",
            withJsonOptions("PASSING <expr>", "AS <name>", "RETURNING <type>", "COLUMNS <columns>"))
        .with(Place.AFTER_COLUMN, "", withJsonOptions("EXISTS", "PATH <operand>", "{NOT|} NULL"))
        .with(Place.AFTER_CALL, "", "{RESPECT|IGNORE} NULLS");
  }

  private static String[] withJsonOptions(String... patterns) {
    return Stream.concat(Stream.of(patterns), Stream.of(JSON_OPTIONS)).toArray(String[]::new);
  }
}
