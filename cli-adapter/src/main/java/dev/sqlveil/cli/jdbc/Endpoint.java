package dev.sqlveil.cli.jdbc;

import dev.sqlveil.cli.files.FileDatabase;
import dev.sqlveil.database.Doctor;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.schema.Dialect;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.security.auth.login.CredentialException;
import org.jspecify.annotations.Nullable;

/**
 * Where a database is and how to log in to it.
 *
 * <pre>{@code
 * Endpoint endpoint = Endpoint.parse("postgres://app:pw@db/shop?sslmode=require", null, folder);
 * }</pre>
 *
 * <p>The user's URL never reaches a driver. It is taken apart, and only the options on each
 * engine's allow-list are passed on, because drivers have options that load classes, read files,
 * run SQL at login or allow several statements.
 */
public abstract sealed class Endpoint
    permits PostgresEndpoint, MysqlEndpoint, SqliteEndpoint, FilesEndpoint {
  // The part after `+` names a Python or Ruby driver, as in postgresql+psycopg://.
  private static final Pattern SCHEME =
      Pattern.compile("(jdbc:)?([a-z0-9]+)(?:\\+\\w+)?:", Pattern.CASE_INSENSITIVE);

  private @Nullable PasswordSource renewal;

  Endpoint() {}

  /**
   * Reads a URL, and opens nothing.
   *
   * @param password replaces the URL's own, if given
   * @param folder what relative paths start from
   * @throws UrlException if the URL is malformed or has an option that is not allowed
   */
  public static Endpoint parse(String url, @Nullable String password, Path folder) {
    String text = url.strip();
    Matcher scheme = SCHEME.matcher(text);
    if (!scheme.lookingAt()) {
      throw unknownScheme();
    }
    String rest = text.substring(scheme.end());
    boolean jdbc = scheme.group(1) != null;
    return switch (scheme.group(2).toLowerCase(Locale.ROOT)) {
      case "postgresql", "postgres" ->
          new PostgresEndpoint(ServerUrl.parse(rest, password, true), folder);
      case "mysql", "mysql2" ->
          new MysqlEndpoint(Dialect.MYSQL, ServerUrl.parse(rest, password, true), folder);
      // MariaDB's JDBC URLs are the one form in which `%` stands for itself.
      case "mariadb" ->
          new MysqlEndpoint(Dialect.MARIADB, ServerUrl.parse(rest, password, !jdbc), folder);
      case "sqlite", "sqlite3" -> SqliteEndpoint.parse(rest, folder);
      case "files", "duckdb" -> FilesEndpoint.parse(rest, folder);
      default -> throw unknownScheme();
    };
  }

  /** Whether text starts with a scheme, known or not. One letter is a Windows drive. */
  public static boolean looksLikeUrl(String text) {
    Matcher scheme = SCHEME.matcher(text.strip());
    return scheme.lookingAt() && scheme.end() > "C:".length();
  }

  /** The demo's shop, in a temporary SQLite file. */
  public static Endpoint demo() throws IOException {
    return DemoShop.create();
  }

  private static UrlException unknownScheme() {
    return new UrlException(
        "a database URL starts with postgresql://, mysql://, mariadb://, sqlite: or files:,"
            + " with or without jdbc: before it");
  }

  /** Has each new connection ask for the password. To be called before a pool is made. */
  public Endpoint renewing(PasswordSource source) {
    renewal = source;
    return this;
  }

  /** What replaces {@link #options} on a connection that may write. */
  Map<String, String> writeOptions() {
    return Map.of();
  }

  /** The {@link #options}, with the password of this moment. */
  final Properties currentOptions() throws SQLException {
    Properties current = new Properties();
    current.putAll(options());
    if (renewal != null) {
      try {
        current.setProperty("password", renewal.password());
      } catch (CredentialException unavailable) {
        throw new SQLException("No password could be obtained", unavailable);
      }
    }
    return current;
  }

  /** The engine that the URL names. */
  public abstract Dialect dialect();

  /** The passwords of this login, for the redactor. */
  public abstract List<String> secrets();

  /** The user name and address, which logs leave out. */
  public abstract List<String> identifiers();

  /**
   * Checks what can be checked without connecting.
   *
   * @throws UrlException if the database is certainly not there
   */
  public void requireReachable() {}

  /** How well the URL protects the way to a server. */
  public Doctor.Route route() {
    Properties options = options();
    String mode = options.getProperty("sslmode", options.getProperty("sslMode", ""));
    if (mode.startsWith("verify")) {
      return Doctor.Route.VERIFIED;
    }
    if (jdbcUrl().matches("jdbc:\\w+://" + ServerUrl.LOOPBACK + "/.*")) {
      return Doctor.Route.LOCAL;
    }
    return mode.matches("require|trust") ? Doctor.Route.ENCRYPTED : Doctor.Route.UNPROTECTED;
  }

  /** For local files, which need no pool, but read a masked column as text. */
  Optional<FileDatabase> files(Policy policy) {
    return Optional.empty();
  }

  /** Holds neither credentials nor options. */
  abstract String jdbcUrl();

  /** The login and the URL's allowed options, as the driver names them. */
  abstract Properties options();

  /** Opens a connection with these driver settings, which it may change. */
  abstract Connection connect(Properties settings) throws SQLException;
}
