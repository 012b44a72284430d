package dev.sqlveil.database;

import dev.sqlveil.database.audit.AuditListener;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.redaction.Redactor;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link GuardedDatabase} was built with.
 *
 * @param pseudonyms null unless the policy asks for tokens
 */
record Settings(
    DataSource dataSource,
    boolean exclusivePool,
    Policy policy,
    String name,
    Redactor redactor,
    @Nullable AuditListener audit,
    @Nullable Pseudonyms pseudonyms,
    @Nullable Consent consent,
    @Nullable IndexCache indexCache) {

  ResultWriter writer(List<QueryResult.Column> columns, int rowLimit) {
    return new ResultWriter(policy, redactor, columns, rowLimit);
  }

  /** A data source can print its URL. */
  @Override
  public String toString() {
    return name;
  }
}
