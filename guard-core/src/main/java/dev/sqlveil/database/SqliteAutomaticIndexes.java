package dev.sqlveil.database;

import dev.sqlveil.schema.QualifiedName;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * For a join, SQLite may build an index of every column that the query uses of a table or subquery.
 * Rows with equal join keys then come in the order of the other columns, masked ones included.
 * Without such indexes a join can take quadratic time, so they are given up only where needed.
 */
final class SqliteAutomaticIndexes {
  /** The columns of the table or index with a root page, in the order in which they are stored. */
  private static final String STORED_COLUMNS =
      """
      SELECT s.tbl_name, c.name, c.seqno FROM sqlite_schema s, pragma_index_xinfo(s.name) c
      WHERE s.rootpage = ?1 AND c.cid <> -1
      UNION ALL
      SELECT s.tbl_name, c.name, row_number() OVER (ORDER BY c.cid) - 1
      FROM sqlite_schema s, pragma_table_xinfo(s.name) c
      WHERE s.rootpage = ?1 AND c.hidden <> 2
        AND NOT EXISTS (SELECT 1 FROM pragma_index_xinfo(s.name))
      """;

  private SqliteAutomaticIndexes() {}

  /** Whether the query's program reads a masked column before it has filled such an index. */
  static boolean mayHoldMask(Session session, Query query) throws SQLException {
    for (var read : readsBeforeLastIndex(session, query).entrySet()) {
      try (PreparedStatement statement = session.prepare(STORED_COLUMNS)) {
        statement.setLong(1, read.getKey());
        try (ResultSet columns = statement.executeQuery()) {
          while (columns.next()) {
            var table = new QualifiedName("main", columns.getString(1));
            String name = columns.getString(2); // null for an expression
            if (read.getValue().contains(columns.getLong(3))
                && (name == null || query.schema().guard.maskReason(table, name).isPresent())) {
              return true;
            }
          }
        }
      }
    }
    return false;
  }

  /** Column numbers by root page. The code of a subquery stands before the code that reads it. */
  private static Map<Long, Set<Long>> readsBeforeLastIndex(Session session, Query query)
      throws SQLException {
    Map<Long, Long> pageOfCursor = new HashMap<>();
    Set<Long> indexCursors = new HashSet<>();
    List<long[]> reads = new ArrayList<>();
    int readsBefore = 0;
    try (PreparedStatement statement = session.prepare("EXPLAIN " + query.sql())) {
      session.bind(statement, query.parameters());
      try (ResultSet program = statement.executeQuery()) {
        while (program.next()) {
          long cursor = program.getLong(3);
          switch (program.getString(2)) {
            case "OpenRead", "ReopenIdx" -> pageOfCursor.put(cursor, program.getLong(4));
            case "OpenAutoindex" -> indexCursors.add(cursor);
            case "Column" -> {
              Long page = pageOfCursor.get(cursor);
              if (page != null) {
                reads.add(new long[] {page, program.getLong(4)});
              }
            }
            case "IdxInsert" ->
                readsBefore = indexCursors.contains(cursor) ? reads.size() : readsBefore;
            default -> {}
          }
        }
      }
    }
    Map<Long, Set<Long>> columns = new HashMap<>();
    for (long[] read : reads.subList(0, readsBefore)) {
      columns.computeIfAbsent(read[0], page -> new HashSet<>()).add(read[1]);
    }
    return columns;
  }
}
