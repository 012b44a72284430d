package dev.sqlveil.database;

import dev.sqlveil.guard.Policy;
import dev.sqlveil.guard.PolicyReview;
import dev.sqlveil.guard.SqlGuard;
import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.Catalogs;
import dev.sqlveil.schema.Dialect;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import javax.sql.DataSource;

/** Runs the owner's commands' own queries: read-only, each under a deadline, and not audited. */
final class Inspector {
  private static final Duration CATALOG_TIMEOUT = Duration.ofMinutes(5);
  private static final Duration QUERY_TIMEOUT = Duration.ofSeconds(30);
  private static final int MYSQL_TABLE_ACCESS_DENIED = 1142;

  private final DataSource dataSource;
  private final Policy policy;
  private final Cancellation cancellation = new Cancellation();
  private final Catalog catalog;

  /** Reads the catalog. */
  Inspector(DataSource dataSource, Policy policy) {
    this.dataSource = dataSource;
    this.policy = policy;
    try (Session session =
        Session.borrow(dataSource, new Deadline(CATALOG_TIMEOUT, cancellation))) {
      try {
        session.beginInspection(null);
        catalog = Catalogs.read(session.connection, SqlGuard.systemSchemasOpenedBy(policy));
      } catch (SQLException e) {
        throw EngineErrors.whileInspecting(session, e);
      }
    }
  }

  Catalog catalog() {
    return catalog;
  }

  PolicyReview review() {
    PolicyReview whole = PolicyReview.of(catalog, policy);
    return !whole.unmatchedRules().isEmpty()
            && isPartial(catalog, dataSource, new Deadline(QUERY_TIMEOUT, cancellation))
        ? PolicyReview.ofPartial(catalog, policy)
        : whole;
  }

  /**
   * Whether the engine may have left tables out of a catalog. To a login with rights on single
   * tables only, MySQL and MariaDB deny even a table that does not exist.
   */
  static boolean isPartial(Catalog catalog, DataSource dataSource, Deadline deadline) {
    if (catalog.dialect() != Dialect.MYSQL && catalog.dialect() != Dialect.MARIADB) {
      return false;
    }
    try (Session session = Session.borrow(dataSource, deadline)) {
      session.beginInspection(catalog);
      session.execute("SELECT 1 FROM sqlveil_has_no_such_table LIMIT 0");
      return false;
    } catch (SQLException expected) {
      return expected.getErrorCode() == MYSQL_TABLE_ACCESS_DENIED;
    }
  }

  /** Every cell as text, NULL as empty text. */
  List<List<String>> rows(String sql) {
    return rows(sql, QUERY_TIMEOUT);
  }

  List<String> column(String sql) {
    return rows(sql).stream().map(row -> row.get(0)).toList();
  }

  /** Empty if the engine refused the query, or took too long over it. */
  Optional<List<List<String>>> attempt(String sql, Duration timeout) {
    try {
      return Optional.of(rows(sql, timeout));
    } catch (SqlveilException e) {
      if (Set.of(EngineErrors.DATABASE_ERROR, "timeout").contains(e.code())) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private List<List<String>> rows(String sql, Duration timeout) {
    try (Session session = Session.borrow(dataSource, new Deadline(timeout, cancellation))) {
      try {
        session.beginInspection(catalog);
        if (catalog.dialect() == Dialect.POSTGRESQL) {
          // The login may be a superuser, so no user's function may stand in for a built-in.
          session.execute("BEGIN READ ONLY; SET LOCAL search_path = pg_catalog");
        }
        try (PreparedStatement statement = session.prepare(sql);
            ResultSet found = statement.executeQuery()) {
          return cells(found);
        }
      } catch (SQLException e) {
        throw EngineErrors.whileInspecting(session, e);
      }
    }
  }

  private static List<List<String>> cells(ResultSet found) throws SQLException {
    int width = found.getMetaData().getColumnCount();
    List<List<String>> rows = new ArrayList<>();
    while (found.next()) {
      List<String> row = new ArrayList<>(width);
      for (int i = 1; i <= width; i++) {
        row.add(Objects.requireNonNullElse(found.getString(i), ""));
      }
      rows.add(row);
    }
    return rows;
  }
}
