package dev.sqlveil.evidence;

import dev.sqlveil.database.QueryResult;
import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** What plain JDBC returns for the caller's own text. */
record DirectAnswer(List<String> labels, List<List<Object>> rows) {
  private static final Pattern FRACTION =
      Pattern.compile("-?\\d+(\\.\\d+|(\\.\\d+)?[eE][-+]?\\d+)");

  /** The digits to which SQLite prints a double. */
  private static final MathContext PRINTED_DIGITS = new MathContext(15);

  static DirectAnswer of(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      return read(statement.executeQuery(sql));
    }
  }

  static DirectAnswer of(Connection connection, Parameterised query) throws SQLException {
    if (query.values().isEmpty()) {
      return of(connection, query.sql());
    }
    // PostgreSQL's own client leaves the type of a text parameter to the server.
    boolean untypedText = connection.getMetaData().getDatabaseProductName().equals("PostgreSQL");
    try (PreparedStatement statement = connection.prepareStatement(query.sql())) {
      for (int i = 0; i < query.values().size(); i++) {
        if (untypedText && query.values().get(i) instanceof String text) {
          statement.setObject(i + 1, text, Types.OTHER);
        } else {
          statement.setObject(i + 1, query.values().get(i));
        }
      }
      return read(statement.executeQuery());
    }
  }

  private static DirectAnswer read(ResultSet result) throws SQLException {
    List<String> labels = new ArrayList<>();
    for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
      labels.add(result.getMetaData().getColumnLabel(i));
    }
    List<List<Object>> rows = new ArrayList<>();
    while (result.next()) {
      List<Object> row = new ArrayList<>();
      for (int i = 1; i <= labels.size(); i++) {
        row.add(result.getString(i));
      }
      rows.add(row);
    }
    return new DirectAnswer(labels, rows);
  }

  /**
   * How the guarded result differs in shape or clear cells, if it does. Row order counts only when
   * {@code inOrder}, since blinding may change the plan and with it the order of ties.
   */
  Optional<String> differenceFrom(QueryResult guarded, boolean inOrder) {
    if (guarded.columns().size() != labels.size()) {
      return Optional.of(guarded.columns() + " instead of " + labels);
    }
    List<List<String>> expected = clearCells(rows, guarded.columns(), inOrder);
    List<List<String>> actual = clearCells(guarded.rows(), guarded.columns(), inOrder);
    if (!actual.equals(expected)) {
      return Optional.of("guarded " + brief(actual) + "\n    direct  " + brief(expected));
    }
    for (int i = 0; i < labels.size(); i++) {
      if (nulls(guarded.rows(), i) > nulls(rows, i)) {
        return Optional.of("column " + i + " shows a NULL that is none");
      }
    }
    return Optional.empty();
  }

  /** How the names of the guarded result's columns differ, if they do. */
  Optional<String> renaming(QueryResult guarded) {
    List<String> names = guarded.columns().stream().map(QueryResult.Column::name).toList();
    return names.equals(labels) ? Optional.empty() : Optional.of(names + " instead of " + labels);
  }

  private static long nulls(List<List<Object>> rows, int column) {
    return rows.stream().filter(row -> row.get(column) == null).count();
  }

  private static List<List<String>> clearCells(
      List<List<Object>> rows, List<QueryResult.Column> columns, boolean inOrder) {
    List<List<String>> clear = new ArrayList<>();
    for (List<Object> row : rows) {
      List<String> cells = new ArrayList<>();
      for (int i = 0; i < columns.size(); i++) {
        cells.add(columns.get(i).masked() ? "(masked)" : spell(row.get(i)));
      }
      clear.add(cells);
    }
    if (!inOrder) {
      clear.sort(Comparator.comparing(List::toString));
    }
    return clear;
  }

  private static String spell(Object cell) {
    String text = cell == null ? "(null)" : cell.toString();
    text = text.replace("Infinity", "inf").replace("NaN", "nan").replace("-nan", "nan");
    if (text.equals("true") || text.equals("false")) {
      return text.substring(0, 1);
    }
    return FRACTION.matcher(text).matches()
        ? new BigDecimal(text).round(PRINTED_DIGITS).stripTrailingZeros().toPlainString()
        : text;
  }

  private static String brief(List<List<String>> rows) {
    return rows.size() + " rows " + rows.subList(0, Math.min(8, rows.size()));
  }
}
