package dev.sqlveil.database.audit;

import java.io.IOException;

/**
 * Keeps one record per call.
 *
 * <pre>{@code
 * GuardedDatabase.builder(dataSource, policy).audit(record -> logger.info(record.json())).build();
 * }</pre>
 *
 * <p>It runs on the calling thread before the reply is released, so it must be thread-safe.
 */
@FunctionalInterface
public interface AuditListener {
  /** If this throws, the call returns no data and ends with the code {@code audit_failed}. */
  void record(AuditRecord record) throws IOException;
}
