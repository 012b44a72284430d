package dev.sqlveil.cli.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sqlveil.cli.jdbc.ServerUrl.Option;
import dev.sqlveil.schema.Dialect;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.regex.Pattern;

/** PostgreSQL, with options spelt as libpq, pgjdbc or Prisma spell them. */
final class PostgresEndpoint extends Endpoint {
  private static final String ALLOWED =
      "sslmode, sslrootcert, sslcert, sslkey, sslpassword, sslnegotiation, channel_binding,"
          + " connect_timeout, application_name, target_session_attrs, currentSchema,"
          + " options";

  /** What hosted services route by, and the search path. Any other server setting is refused. */
  private static final Pattern STARTUP_OPTIONS =
      Pattern.compile(
          "(\\s*+((--)?(endpoint|project|cluster|reference)|(-c ?|--)search_path)=[\\w.,$\"-]++)*+\\s*");

  private static final String JVM_TRUST_STORE = "org.postgresql.ssl.DefaultJavaSSLFactory";

  private final ServerUrl url;
  private final Properties properties;

  PostgresEndpoint(ServerUrl url, Path folder) {
    this.url = url;
    properties = url.login();
    url.options().forEach(option -> apply(option, folder));
    chooseTrust();
  }

  private void apply(Option option, Path folder) {
    String value = option.value();
    switch (option.key()) {
      case "sslmode" -> properties.setProperty("sslmode", sslMode(option));
      case "ssl" ->
          properties.putIfAbsent(
              "sslmode",
              value.equals("require") ? value : option.isTrue() ? "verify-full" : "disable");
      case "sslrootcert", "sslcert", "sslkey" ->
          properties.setProperty(
              option.key(), value.equals("system") ? value : folder.resolve(value).toString());
      case "sslpassword" -> properties.setProperty("sslpassword", value);
      case "sslnegotiation" -> properties.setProperty("sslNegotiation", value);
      case "channelbinding" -> properties.setProperty("channelBinding", value);
      case "connecttimeout" -> {
        properties.setProperty("connectTimeout", "" + option.number());
        properties.setProperty("loginTimeout", "" + option.number());
      }
      case "applicationname" -> properties.setProperty("ApplicationName", value);
      case "currentschema", "schema" -> properties.setProperty("currentSchema", value);
      case "targetsessionattrs", "targetservertype" ->
          properties.setProperty("targetServerType", serverType(option));
      case "options" -> {
        if (!STARTUP_OPTIONS.matcher(value).matches()) {
          throw option.mustBe(
              "only endpoint=, project=, --cluster=, reference= or -c search_path=");
        }
        properties.setProperty("options", value);
      }
      // Settled by us, meant for another client's pool, or a console's own tag.
      case "pgbouncer", "preparethreshold", "connectionlimit", "pooltimeout", "supa" -> {}
      default -> throw option.notAllowed(ALLOWED);
    }
  }

  private static String sslMode(Option option) {
    String mode = option.value().toLowerCase(Locale.ROOT);
    return switch (mode) {
      case "disable", "allow", "prefer", "require", "verify-ca", "verify-full" -> mode;
      case "no-verify" -> "require";
      default -> throw option.mustBe("disable, allow, prefer, require, verify-ca or verify-full");
    };
  }

  private static String serverType(Option option) {
    return switch (option.value()) {
      case "any", "primary", "secondary", "preferPrimary", "preferSecondary" -> option.value();
      case "read-write" -> "primary";
      case "read-only", "standby" -> "secondary";
      case "prefer-standby" -> "preferSecondary";
      default ->
          throw option.mustBe("any, primary, standby, read-write, read-only or prefer-standby");
    };
  }

  /** Hosted services have public certificates, which the JVM's trust store can verify. */
  private void chooseTrust() {
    if (properties.remove("sslrootcert", "system")) {
      properties.putIfAbsent("sslmode", "verify-full");
      properties.setProperty("sslfactory", JVM_TRUST_STORE);
    } else if (properties.getProperty("sslmode", "").equals("verify-full")
        && !properties.containsKey("sslrootcert")
        && !properties.containsKey("sslcert")
        && !Files.exists(Path.of(System.getProperty("user.home"), ".postgresql", "root.crt"))) {
      properties.setProperty("sslfactory", JVM_TRUST_STORE);
    }
  }

  @Override
  public Dialect dialect() {
    return Dialect.POSTGRESQL;
  }

  @Override
  public List<String> secrets() {
    List<String> secrets = new ArrayList<>(url.secrets());
    String keyPassword = properties.getProperty("sslpassword", "");
    if (!keyPassword.isEmpty()) {
      secrets.add(keyPassword);
    }
    return secrets;
  }

  @Override
  public List<String> identifiers() {
    return url.identifiers();
  }

  @Override
  String jdbcUrl() {
    return "jdbc:postgresql://" + url.hosts() + "/" + URLEncoder.encode(url.database(), UTF_8);
  }

  @Override
  Properties options() {
    return properties;
  }

  @Override
  Connection connect(Properties settings) throws SQLException {
    return new org.postgresql.Driver().connect(jdbcUrl(), settings);
  }
}
