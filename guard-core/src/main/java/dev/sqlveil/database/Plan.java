package dev.sqlveil.database;

import java.util.List;

/** A query's plan as a table. */
record Plan(List<QueryResult.Column> columns, List<List<Cell>> rows) {
  static final int MAX_STEPS = 1000;
  static final List<QueryResult.Column> ONE_COLUMN =
      List.of(new QueryResult.Column("plan", "text", false));

  static Plan ofLines(List<String> lines) {
    return new Plan(ONE_COLUMN, lines.stream().map(line -> List.of(Cell.text(line))).toList());
  }
}
