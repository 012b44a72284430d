package dev.sqlveil.cli.jdbc;

import dev.sqlveil.cli.jdbc.ServerUrl.Option;
import dev.sqlveil.schema.Dialect;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Properties;

/** MySQL and MariaDB, with options spelt as the mysql client or the common drivers spell them. */
final class MysqlEndpoint extends Endpoint {
  private static final String ALLOWED = "ssl-mode, ssl-ca, ssl, sslaccept, connect_timeout";

  // The driver's names for TLS modes.
  private static final String PLAIN = "disable";
  private static final String ENCRYPTED = "trust";
  private static final String VERIFIED_CA = "verify-ca";
  private static final String VERIFIED = "verify-full";

  /** Ours: the driver has no mode that takes whichever the server offers. */
  private static final String EITHER = "preferred";

  private static final int SERVER_REQUIRES_TLS = 3159;

  private final Dialect dialect;
  private final ServerUrl url;
  private final Properties properties;

  MysqlEndpoint(Dialect dialect, ServerUrl url, Path folder) {
    this.dialect = dialect;
    this.url = url;
    if (url.database().isEmpty()) {
      throw new UrlException("the URL names no database; add /DATABASE after the host");
    }
    properties = url.login();
    properties.setProperty("database", url.database());
    url.options().forEach(option -> apply(option, folder));
    // As in the mysql client, naming an authority asks for the certificate to be checked.
    properties.putIfAbsent(
        "sslMode", properties.containsKey("serverSslCert") ? VERIFIED_CA : EITHER);
  }

  private void apply(Option option, Path folder) {
    switch (option.key()) {
      case "sslmode" -> properties.setProperty("sslMode", sslMode(option));
      case "sslaccept" ->
          properties.putIfAbsent(
              "sslMode", option.value().equals("accept_invalid_certs") ? ENCRYPTED : VERIFIED);
      case "ssl", "usessl", "tls" -> properties.putIfAbsent("sslMode", sslSwitch(option));
      case "requiressl", "sslverifycert" -> {
        if (option.isTrue()) {
          properties.putIfAbsent(
              "sslMode", option.key().equals("requiressl") ? ENCRYPTED : VERIFIED_CA);
        }
      }
      case "sslverifyidentity" -> {
        if (option.isTrue()) {
          properties.setProperty("sslMode", VERIFIED);
        }
      }
      case "enabledtlsprotocols" ->
          properties.setProperty("enabledSslProtocolSuites", option.value());
      case "sslca", "serversslcert" ->
          properties.setProperty("serverSslCert", folder.resolve(option.value()).toString());
      case "connecttimeout" -> {
        boolean seconds = option.name().contains("_") || option.name().contains("-");
        properties.setProperty("connectTimeout", "" + option.number() * (seconds ? 1000 : 1));
      }
      // Settled by us, or meant for another client.
      case "allowpublickeyretrieval",
          "charset",
          "characterencoding",
          "useunicode",
          "servertimezone",
          "parsetime",
          "reconnect",
          "autoreconnect",
          "connectionlimit",
          "pooltimeout" -> {}
      default -> throw option.notAllowed(ALLOWED);
    }
  }

  private static String sslMode(Option option) {
    return switch (option.value().toLowerCase(Locale.ROOT).replace('_', '-')) {
      case "disabled", "disable" -> PLAIN;
      case "preferred", "prefer" -> EITHER;
      case "required", "require", "trust" -> ENCRYPTED;
      case "verify-ca" -> VERIFIED_CA;
      case "verify-identity", "verify-full" -> VERIFIED;
      default -> throw option.mustBe("DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY");
    };
  }

  private static String sslSwitch(Option option) {
    return switch (option.value().replace(" ", "")) {
      case "{\"rejectUnauthorized\":true}" -> VERIFIED;
      case "{\"rejectUnauthorized\":false}", "skip-verify" -> ENCRYPTED;
      default -> option.isTrue() ? VERIFIED : PLAIN;
    };
  }

  @Override
  public Dialect dialect() {
    return dialect;
  }

  @Override
  public List<String> secrets() {
    return url.secrets();
  }

  @Override
  public List<String> identifiers() {
    return url.identifiers();
  }

  @Override
  String jdbcUrl() {
    return "jdbc:mariadb://" + url.hosts() + "/";
  }

  @Override
  Properties options() {
    return properties;
  }

  @Override
  Connection connect(Properties settings) throws SQLException {
    String mode = settings.getProperty("sslMode");
    if (!mode.equals(EITHER)) {
      return connect(settings, mode);
    }
    boolean local = url.hosts().matches(ServerUrl.LOOPBACK);
    try {
      return connect(settings, local ? PLAIN : ENCRYPTED);
    } catch (SQLException refused) {
      boolean wantsTheOther =
          local
              ? refused.getErrorCode() == SERVER_REQUIRES_TLS
              : String.valueOf(refused.getMessage()).contains("ssl not enabled in the server");
      if (!wantsTheOther) {
        throw refused;
      }
      return connect(settings, local ? ENCRYPTED : PLAIN);
    }
  }

  private Connection connect(Properties settings, String sslMode) throws SQLException {
    settings.setProperty("sslMode", sslMode);
    // Without TLS, a user's first login to MySQL needs the server's public key.
    settings.setProperty("allowPublicKeyRetrieval", String.valueOf(sslMode.equals(PLAIN)));
    return new org.mariadb.jdbc.Driver().connect(jdbcUrl(), settings);
  }
}
