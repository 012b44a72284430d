package dev.sqlveil.database;

import dev.sqlveil.schema.FileFault;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLTransientConnectionException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import javax.net.ssl.SSLException;
import javax.security.auth.login.CredentialException;

/** Says why there is no connection in our own words: a driver's name the host and the user. */
final class ConnectionErrors {
  private static final int MAX_CAUSES = 16;

  private record Reason(Predicate<Throwable> shows, String message, String hint) {}

  /** The first that any cause shows is the one to tell. */
  private static final List<Reason> REASONS =
      List.of(
          new Reason(
              e -> e instanceof CredentialException,
              "The password for the database could not be obtained.",
              "The owner should check the command or file that gives it; the log has the cause."),
          new Reason(
              e -> state(e).equals("3D000") || hasCode(e, 1044, 1049),
              "The database does not exist, or this login may not use it.",
              "The owner should check the database's name in the URL."),
          new Reason(
              e -> state(e).startsWith("28") || says(e, "password"),
              "The database refused the login.",
              "The owner should check the user, the password and the server's access rules."),
          new Reason(
              e -> state(e).equals("53300") || hasCode(e, 1040, 1203, 1226),
              "The database has too many connections.",
              "Try again shortly."),
          new Reason(
              e -> says(e, "sqlite_notadb"),
              "The file is not a SQLite database.",
              "The owner should check the path."),
          new Reason(
              e -> says(e, "sqlite_cantopen") || says(e, "path to '"),
              "The SQLite file does not exist or cannot be opened.",
              "The owner should check the path and its permissions."),
          new Reason(
              e -> e instanceof UnknownHostException,
              "The database's host name is unknown.",
              "The owner should check the host in the URL."),
          new Reason(
              e ->
                  e instanceof SSLException
                      || e instanceof CertificateException
                      || says(e, " ssl")
                      || says(e, "rsa public key"),
              "A TLS connection to the database could not be set up or verified.",
              "The owner should check sslmode and the server's certificate."),
          new Reason(
              e -> e instanceof SQLFeatureNotSupportedException,
              "The data source's engine is not supported.",
              "sqlveil works with PostgreSQL, MySQL, MariaDB, SQLite and DuckDB."));

  private ConnectionErrors() {}

  static SqlveilException whileConnecting(Exception error) {
    if (error instanceof FileFault) {
      return failed("The files cannot be opened. " + error.getMessage(), "");
    }
    // A pool that has seen no failure, and still has no connection to give.
    if (error instanceof SQLTransientConnectionException
        && error.getCause() == null
        && state(error).isEmpty()) {
      return new SqlveilException(
          "busy",
          "No connection came free in time: all are in use, or the database does not answer.",
          "Try again shortly.");
    }
    return explained(error)
        .orElseGet(
            () ->
                failed(
                    "The database cannot be reached.",
                    "Try again shortly. If it lasts, the owner should check that the server runs,"
                        + " and the host and port."));
  }

  static SqlveilException whileConnected(SQLException error) {
    return explained(error)
        .orElseGet(
            () ->
                failed(
                    "The connection to the database was lost.",
                    "Try again: the next call connects anew."));
  }

  private static Optional<SqlveilException> explained(Exception error) {
    List<Throwable> causes = new ArrayList<>();
    for (Throwable e = error; e != null && causes.size() < MAX_CAUSES; e = e.getCause()) {
      causes.add(e);
    }
    return REASONS.stream()
        .filter(reason -> causes.stream().anyMatch(reason.shows()))
        .findFirst()
        .map(reason -> failed(reason.message(), reason.hint()));
  }

  private static SqlveilException failed(String message, String hint) {
    return new SqlveilException("connection_failed", message, hint);
  }

  private static String state(Throwable e) {
    return e instanceof SQLException sql && sql.getSQLState() != null ? sql.getSQLState() : "";
  }

  private static boolean hasCode(Throwable e, Integer... codes) {
    return e instanceof SQLException sql && Set.of(codes).contains(sql.getErrorCode());
  }

  private static boolean says(Throwable e, String words) {
    return String.valueOf(e.getMessage()).toLowerCase(Locale.ROOT).contains(words);
  }
}
