package dev.sqlveil.database;

import dev.sqlveil.database.audit.AuditListener;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.redaction.Redactor;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** What a {@link WritableDatabase} was built with. */
record WriteSettings(
    DataSource dataSource,
    Policy policy,
    String name,
    Redactor redactor,
    @Nullable AuditListener audit,
    @Nullable Consent consent,
    boolean unattended,
    int maxAffectedRows) {

  /** A data source can print its URL. */
  @Override
  public String toString() {
    return name;
  }
}
