package dev.sqlveil.database;

import dev.sqlveil.guard.PolicyReview;
import java.util.List;
import java.util.Optional;

/**
 * What one kind of server knows of logins: the rights of the one in use, and how to make another.
 */
interface Logins {
  /**
   * What the login in use may do.
   *
   * @param writes a few words for each right that could change something
   * @param otherRoles those that it may switch to, where their rights could not be read
   */
  record Rights(boolean superuser, List<String> writes, List<String> otherRoles) {}

  /** Empty for an engine that reads files, and has no logins. */
  static Optional<Logins> of(Inspector inspector) {
    return switch (inspector.catalog().dialect()) {
      case POSTGRESQL -> Optional.of(new PostgresqlLogins(inspector));
      case MYSQL, MARIADB -> Optional.of(new MysqlLogins(inspector));
      default -> Optional.empty();
    };
  }

  String oldestTestedVersion();

  /** Empty if the server says that this connection is not encrypted. */
  String tlsVersion();

  Rights rights();

  void writeGrants(ReadOnlyLogin login, PolicyReview review, ScriptWriter script);
}
