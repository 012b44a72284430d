package dev.sqlveil.database;

import dev.sqlveil.guard.CheckedWrite;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A write on SQLite. */
final class SqliteTransaction extends WriteTransaction {
  SqliteTransaction(Session session) {
    super(session);
  }

  @Override
  WriteResult run(CheckedWrite write, List<@Nullable Object> parameters) throws SQLException {
    return updateCounting("SELECT total_changes()", write, parameters);
  }
}
