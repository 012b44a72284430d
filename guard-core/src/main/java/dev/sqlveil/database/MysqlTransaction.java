package dev.sqlveil.database;

import dev.sqlveil.guard.CheckedWrite;
import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.ForeignKey;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A write on MySQL or MariaDB. No counter of theirs sees what a foreign key changes, so the
 * references are counted before and after, in one snapshot.
 */
final class MysqlTransaction extends WriteTransaction {
  private static final String CAN_ROLL_BACK =
      """
      SELECT 1 FROM information_schema.TABLES t
      JOIN information_schema.ENGINES e ON e.ENGINE = t.ENGINE
      WHERE t.TABLE_SCHEMA = ? AND t.TABLE_NAME = ? AND e.TRANSACTIONS = 'YES'
      """;

  private final Catalog catalog;

  MysqlTransaction(Session session, Catalog catalog) {
    super(session);
    this.catalog = catalog;
  }

  @Override
  WriteResult run(CheckedWrite write, List<@Nullable Object> parameters) throws SQLException {
    requireRollback(write.target());
    // A changed key leaves every count as it was.
    if (!write.cascades().isEmpty() && !write.verb().equals("DELETE")) {
      throw uncountable();
    }
    session.execute("ROLLBACK AND NO CHAIN NO RELEASE");
    if (write.cascades().isEmpty()) {
      return new WriteResult(update(write, parameters), 0);
    }
    session.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
    long before = references(write);
    long direct = update(write, parameters);
    return new WriteResult(direct, before - references(write));
  }

  private void requireRollback(QualifiedName table) throws SQLException {
    try (PreparedStatement statement = session.prepare(CAN_ROLL_BACK)) {
      statement.setString(1, table.schema());
      statement.setString(2, table.name());
      try (ResultSet rows = statement.executeQuery()) {
        if (!rows.next()) {
          throw new SqlveilException(
              "write_not_allowed",
              "This table's storage engine cannot roll a change back.",
              "Ask the user to make this change, or to move the table to InnoDB.");
        }
      }
    }
  }

  /**
   * How many keys refer to the tables that the write reaches. Each row that is deleted or set to
   * NULL loses one or more, so the difference is never too low.
   */
  private long references(CheckedWrite write) throws SQLException {
    long count = 0;
    for (Relation table : catalog.relations()) {
      for (ForeignKey key : table.foreignKeys()) {
        if (key.cascades()
            && (key.target().equals(write.target()) || write.cascades().contains(key.target()))) {
          String column = catalog.dialect().quote(key.columns().get(0));
          String from = table.name().toSql(catalog.dialect());
          count += number(session.row("SELECT COUNT(" + column + ") FROM " + from).get(0));
        }
      }
    }
    return count;
  }

  @Override
  void commit() throws SQLException {
    session.execute("COMMIT AND NO CHAIN NO RELEASE");
  }
}
