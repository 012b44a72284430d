package dev.sqlveil.cli.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The parts of {@code //user:password@host:port,host:port/database?name=value}.
 *
 * <p>{@link java.net.URI} will not do: it refuses lists of hosts, underscores in host names and
 * unescaped characters in passwords, and it quotes the URL in its errors.
 */
final class ServerUrl {
  static final String LOOPBACK = "(localhost|127(\\.\\d+){3}|\\[::1])(:\\d+)?";

  private static final Pattern HOST =
      Pattern.compile("([\\w.-]+|\\[[0-9a-fA-F:.]+])(?::(\\d{1,5}))?");
  private static final Pattern OPTION = Pattern.compile("([A-Za-z_][\\w-]{0,63})=(.*)");
  private static final String ESCAPE_ADVICE =
      "; in a password, write ? as %3F, & as %26 and % as %25";

  /** An option as written. Its key is the same for sslmode, sslMode, ssl-mode and ssl_mode. */
  record Option(String name, String value) {
    String key() {
      return name.toLowerCase(Locale.ROOT).replace("-", "").replace("_", "");
    }

    UrlException notAllowed(String allowed) {
      return new UrlException(
          "the URL option `" + name + "` is not allowed; remove it. Allowed: " + allowed);
    }

    UrlException mustBe(String values) {
      return new UrlException("the URL option `" + name + "` must be " + values);
    }

    boolean isTrue() {
      return switch (value.toLowerCase(Locale.ROOT)) {
        case "true", "1", "" -> true;
        case "false", "0" -> false;
        default -> throw mustBe("true or false");
      };
    }

    int number() {
      if (!value.matches("\\d{1,6}")) {
        throw mustBe("a whole number of at most 6 digits");
      }
      return Integer.parseInt(value);
    }

    @Override
    public String toString() {
      return name;
    }
  }

  private final boolean escaped;
  private final Map<String, Option> options = new LinkedHashMap<>();
  private final String user;
  private final String password;
  private final String hosts;
  private final String database;

  /** Reads what follows the scheme; {@code escaped} says whether percent-escapes are decoded. */
  static ServerUrl parse(String text, @Nullable String password, boolean escaped) {
    if (!text.startsWith("//")) {
      throw new UrlException("write the URL as SCHEME://USER:PASSWORD@HOST:PORT/DATABASE");
    }
    return new ServerUrl(text.substring(2), password, escaped);
  }

  private ServerUrl(String text, @Nullable String givenPassword, boolean escaped) {
    this.escaped = escaped;
    String[] addressAndQuery = splitOnce(text, '?');
    readOptions(addressAndQuery[1]);
    // The last `@`, because people paste passwords that hold `@` or `/` unescaped.
    int at = addressAndQuery[0].lastIndexOf('@');
    String[] login = splitOnce(addressAndQuery[0].substring(0, Math.max(at, 0)), ':');
    String[] place = splitOnce(addressAndQuery[0].substring(at + 1), '/');
    user = take("user", take("username", decode(login[0])));
    String ownPassword = take("password", decode(login[1]));
    password = givenPassword == null ? ownPassword : givenPassword;
    database = take("dbname", decode(place[1]));
    hosts = checkHosts(take("host", decode(place[0])), take("port", ""));
  }

  /** Comma-separated, each with its port if one was given. */
  String hosts() {
    return hosts;
  }

  /** Empty if the URL names none. */
  String database() {
    return database;
  }

  /** The options that are not part of the address or the login. */
  Iterable<Option> options() {
    return options.values();
  }

  /** The user and password, as drivers take them. */
  Properties login() {
    Properties login = new Properties();
    if (!user.isEmpty()) {
      login.setProperty("user", user);
    }
    if (!password.isEmpty()) {
      login.setProperty("password", password);
    }
    return login;
  }

  List<String> secrets() {
    return password.isEmpty() ? List.of() : List.of(password);
  }

  List<String> identifiers() {
    List<String> identifiers =
        new ArrayList<>(List.of(hosts.replaceAll(":\\d+(?=,|$)", "").split(",", -1)));
    if (!user.isEmpty()) {
      identifiers.add(user);
    }
    return identifiers;
  }

  private void readOptions(String query) {
    for (String pair : query.split("&", -1)) {
      Matcher matcher = OPTION.matcher(pair);
      if (matcher.matches()) {
        Option option = new Option(matcher.group(1), decode(matcher.group(2)));
        options.put(option.key(), option);
      } else if (!pair.isEmpty()) {
        throw new UrlException("after its `?`, a URL holds NAME=VALUE options" + ESCAPE_ADVICE);
      }
    }
  }

  private String take(String key, String otherwise) {
    Option option = options.remove(key);
    return option == null ? otherwise : option.value();
  }

  private static String checkHosts(String list, String defaultPort) {
    if (list.startsWith("/")) {
      throw new UrlException("Unix sockets are not supported; use the host localhost");
    }
    List<String> hosts = new ArrayList<>();
    for (String written : list.split(",", -1)) {
      String host = written.isEmpty() || written.startsWith(":") ? "localhost" + written : written;
      if (!defaultPort.isEmpty() && !host.matches(".*:\\d+")) {
        host += ":" + defaultPort;
      }
      Matcher matcher = HOST.matcher(host);
      if (!matcher.matches()
          || (matcher.group(2) != null && Integer.parseInt(matcher.group(2)) > 65535)) {
        throw new UrlException("the URL's HOST:PORT cannot be read" + ESCAPE_ADVICE);
      }
      hosts.add(host);
    }
    return String.join(",", hosts);
  }

  private String decode(String text) {
    return escaped ? percentDecode(text) : text;
  }

  static String percentDecode(String text) {
    try {
      // A plus sign is a space only in web forms.
      return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException malformed) {
      throw new UrlException("the URL has a `%` that starts no escape" + ESCAPE_ADVICE);
    }
  }

  private static String[] splitOnce(String text, char separator) {
    int at = text.indexOf(separator);
    return at < 0
        ? new String[] {text, ""}
        : new String[] {text.substring(0, at), text.substring(at + 1)};
  }
}
