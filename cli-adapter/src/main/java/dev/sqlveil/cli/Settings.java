package dev.sqlveil.cli;

import dev.sqlveil.cli.jdbc.Endpoint;
import dev.sqlveil.database.audit.AuditListener;
import dev.sqlveil.database.audit.AuditLog;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.redaction.Redactor;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a command works on, whether it came from options or from a config file.
 *
 * @param connections only those that are exposed
 * @param auditFile empty if the audit is turned off
 */
record Settings(
    List<Connection> connections,
    Map<String, Path> logs,
    Optional<Path> auditFile,
    Redactor redactor) {

  record Connection(String name, Endpoint endpoint, Policy policy) {}

  Settings {
    List<String> secrets =
        connections.stream().flatMap(each -> each.endpoint().secrets().stream()).toList();
    redactor = redactor.withSecrets(secrets);
  }

  static Settings of(Connection connection) {
    return new Settings(
        List.of(connection), Map.of(), Optional.of(AuditLog.defaultFile()), Redactor.defaults());
  }

  /** The same settings for other connections. */
  Settings with(List<Connection> others) {
    return new Settings(others, logs, auditFile, redactor);
  }

  /** Also keeps these texts out of every reply. */
  Settings hiding(List<String> secrets) {
    return new Settings(connections, logs, auditFile, redactor.withSecrets(secrets));
  }

  Settings auditedIn(Path file) {
    return new Settings(connections, logs, Optional.of(file), redactor);
  }

  AuditListener audit() {
    return auditFile.<AuditListener>map(AuditLog::at).orElse(record -> {});
  }
}
