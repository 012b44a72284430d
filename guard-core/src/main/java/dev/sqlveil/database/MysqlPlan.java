package dev.sqlveil.database;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the tabular plan of MySQL and MariaDB. */
final class MysqlPlan {
  private static final List<String> SHAPE_COLUMNS =
      List.of("id", "select_type", "table", "type", "possible_keys", "key", "Extra");
  private static final Pattern PLAIN_PHRASE = Pattern.compile("[A-Za-z /-]+");

  private MysqlPlan() {}

  static Plan of(ResultSet rows, boolean shapeOnly, Session session) throws SQLException {
    List<QueryResult.Column> columns = new ArrayList<>();
    List<Cell.Reader> readers = new ArrayList<>();
    ResultSetMetaData all = rows.getMetaData();
    for (int index = 1; index <= all.getColumnCount(); index++) {
      String name = all.getColumnLabel(index);
      if (!shapeOnly || SHAPE_COLUMNS.contains(name)) {
        columns.add(new QueryResult.Column(name, session.typeName(all, index), false));
        readers.add(
            shapeOnly && name.equals("Extra")
                ? row -> Cell.text(plainPhrases(row.getString(name)))
                : session.cells(all, index, Integer.MAX_VALUE));
      }
    }
    List<List<Cell>> steps = new ArrayList<>();
    while (rows.next()) {
      List<Cell> step = new ArrayList<>();
      for (Cell.Reader reader : readers) {
        step.add(reader.read(rows));
      }
      steps.add(step);
    }
    return new Plan(columns, steps);
  }

  /** Keeps "Using filesort" and the like, and drops what quotes a condition. */
  private static String plainPhrases(@Nullable String extra) {
    String beforeDetails = Objects.requireNonNullElse(extra, "").replaceFirst("(?s) *\\(.*", "");
    return Arrays.stream(beforeDetails.split("; "))
        .filter(PLAIN_PHRASE.asMatchPredicate())
        .collect(Collectors.joining("; "));
  }
}
