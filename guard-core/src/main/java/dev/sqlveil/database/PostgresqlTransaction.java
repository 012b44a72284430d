package dev.sqlveil.database;

import dev.sqlveil.guard.CheckedWrite;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A write on PostgreSQL. */
final class PostgresqlTransaction extends WriteTransaction {
  private static final String ROWS_CHANGED =
      "SELECT pg_catalog.sum(n_tup_ins + n_tup_upd + n_tup_del)"
          + " FROM pg_catalog.pg_stat_xact_user_tables";

  PostgresqlTransaction(Session session) {
    super(session);
  }

  @Override
  WriteResult run(CheckedWrite write, List<@Nullable Object> parameters) throws SQLException {
    // A deferred constraint then fails with the statement, not after the audit record.
    session.execute("SET CONSTRAINTS ALL IMMEDIATE");
    return updateCounting(ROWS_CHANGED, write, parameters);
  }
}
