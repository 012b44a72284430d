package dev.sqlveil.guard.syntax;

import java.util.ArrayList;
import java.util.List;

/**
 * Parses the plain forms of INSERT, UPDATE and DELETE, which change one table and return nothing.
 */
final class WriteParser {
  private final Parser parser;
  private final Cursor in;
  private final List<Token> columns = new ArrayList<>();

  WriteParser(Parser parser, Cursor in) {
    this.parser = parser;
    this.in = in;
  }

  Write write() {
    if (in.accept("INSERT", "INTO")) {
      From.Table target = parser.from.target(false);
      if (in.at("(") && !in.atQuery(1)) {
        columns.addAll(in.inParentheses(in::name));
      }
      return ended(
          Write.Verb.INSERT,
          target,
          in.accept("DEFAULT", "VALUES") ? reading(List.of(), List.of()) : parser.queries.query());
    }
    if (in.accept("UPDATE")) {
      From.Table target = parser.from.target(true);
      if (!in.accept("SET")) {
        throw in.refuse(
            Code.WRITE_NOT_ALLOWED,
            "UPDATE takes one table, then SET.",
            "Reach other tables through subqueries in WHERE.");
      }
      return filtered(Write.Verb.UPDATE, target, in.commaSeparated(this::assignment), "FROM");
    }
    if (in.accept("DELETE", "FROM")) {
      return filtered(Write.Verb.DELETE, parser.from.target(true), new ArrayList<>(), "USING");
    }
    throw in.refuse(
        Code.WRITE_NOT_ALLOWED,
        "Only a plain INSERT INTO, UPDATE or DELETE FROM runs here.",
        "Start with one of those, and put any WITH inside a subquery. For a query, use run_select. The schema cannot be changed.");
  }

  private Expr assignment() {
    if (in.at("(")) {
      throw in.refuse(
          Code.UNSUPPORTED_SYNTAX,
          "SET cannot assign a list of columns.",
          "Write `a = .., b = ..`.");
    }
    // Where writes can join, `a.b` would be a field of the column a.
    columns.add(parser.has(Grammar.Feature.JOINED_WRITES) ? in.name() : in.dottedName().last());
    in.expect("=");
    return parser.expressions.expression();
  }

  private Write filtered(Write.Verb verb, From.Table target, List<Expr> read, String joinWord) {
    List<From> from = new ArrayList<>(List.of(target));
    if (parser.has(Grammar.Feature.JOINED_WRITES) && in.accept(joinWord)) {
      from.addAll(parser.from.clause());
    }
    if (!in.accept("WHERE")) {
      throw in.refuse(
          Code.WRITE_NOT_ALLOWED,
          verb + " needs a WHERE clause at this point.",
          "Say which rows to change. Reach other tables through subqueries.");
    }
    read.add(parser.expressions.expression());
    return ended(verb, target, reading(from, read));
  }

  /** A query with no output that uses these expressions to decide rows. */
  private Query reading(List<From> from, List<Expr> read) {
    Span all = in.since(0);
    Expr where = new Expr.Operation(all, Expr.Operation.Shape.PLAIN, read, List.of());
    Query.Select select =
        new Query.Select(
            false, List.of(), List.of(), from, where, List.of(), false, null, null, List.of(),
            false);
    return new Query(all, false, List.of(), select, List.of(), List.of());
  }

  private Write ended(Write.Verb verb, From.Table target, Query query) {
    if (in.at("RETURNING")) {
      throw in.refuse(
          Code.UNSUPPORTED_SYNTAX,
          "A write returns no rows.",
          "Remove RETURNING, and read the rows with run_select.");
    }
    if (in.at("ORDER") || in.at("LIMIT")) {
      throw in.refuse(
          Code.UNSUPPORTED_SYNTAX,
          "A write takes no ORDER BY or LIMIT.",
          "Select the keys of the rows in a subquery in WHERE.");
    }
    if (in.at("ON")) {
      throw in.refuse(
          Code.UNSUPPORTED_SYNTAX,
          "Upserts are not supported.",
          "Run an UPDATE, then an INSERT for the rows that are missing.");
    }
    return new Write(verb, target, columns, parser.ended(query));
  }
}
