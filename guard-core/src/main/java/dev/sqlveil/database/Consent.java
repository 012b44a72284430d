package dev.sqlveil.database;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Asks the user whether one query's result may be sent, under the policy {@code send_rows: ask}, or
 * whether a {@link WritableDatabase} may run one statement.
 *
 * <pre>{@code
 * GuardedDatabase.builder(dataSource, policy).consent(request -> confirm(request.sql())).build();
 * }</pre>
 *
 * <p>It is asked on the calling thread, after the guard has allowed the query and before the query
 * runs. No connection is held meanwhile, and the wait does not count against the timeout.
 */
@FunctionalInterface
public interface Consent {
  /** True runs this query once. A {@link SqlveilException} ends the call with that error. */
  boolean allows(Request request);

  /**
   * The query that waits. Its text is untrusted.
   *
   * @param columns what the reply would hold; empty where the guard cannot tell
   * @param changes the tables that a write would change, its target first; empty for a query
   */
  record Request(
      String connection,
      String sql,
      List<@Nullable Object> params,
      List<QueryResult.Column> columns,
      List<String> changes) {}
}
