package dev.sqlveil.cli.jdbc;

import java.nio.file.Path;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A URL fit to be written to a file: without its password, and valid from any folder. */
public final class SavedUrl {
  private static final Pattern FILE =
      Pattern.compile("(?is)((?:jdbc:)?(?:sqlite3?|files|duckdb)(?:\\+\\w+)?:(?:file:)?)(.*)");
  private static final Pattern FILE_OPTION =
      Pattern.compile("(?i)(ssl[-_]?(?:root[-_]?cert|cert|key|ca)|serverSslCert)=(?!system$)(.+)");

  private final String text;
  private final String password;
  private final boolean hasLogin;

  private SavedUrl(String text, String password, boolean hasLogin) {
    this.text = text;
    this.password = password;
    this.hasLogin = hasLogin;
  }

  /**
   * Splits a URL whose relative paths start from the current folder.
   *
   * @throws UrlException if it is malformed, or holds a secret other than the login's password
   */
  public static SavedUrl of(String url) {
    Path here = Path.of("").toAbsolutePath();
    Endpoint endpoint = Endpoint.parse(url, null, here);
    endpoint.requireReachable();
    Matcher file = FILE.matcher(url.strip());
    if (file.matches()) {
      String path = file.group(2);
      return new SavedUrl(
          file.group(1) + (path.startsWith("/") ? path : here.resolve(path)), "", false);
    }
    String[] parts = url.strip().split("\\?", 2);
    StringJoiner options = new StringJoiner("&", "?", "").setEmptyValue("");
    for (String option : parts.length == 1 ? new String[0] : parts[1].split("&", -1)) {
      Matcher path = FILE_OPTION.matcher(option);
      if (path.matches() && !Path.of(ServerUrl.percentDecode(path.group(2))).isAbsolute()) {
        options.add(path.group(1) + "=" + here.toUri().getRawPath() + path.group(2));
      } else if (!option.toLowerCase(Locale.ROOT).startsWith("password=")) {
        options.add(option);
      }
    }
    String text = parts[0].replaceFirst("(?s)(//[^:]*):.*@", "$1@") + options;
    if (!Endpoint.parse(text, null, here).secrets().isEmpty()) {
      throw new UrlException(
          "the URL holds a key's password, which cannot be saved; keep the whole URL in a file,"
              + " and write `url: ${file:PATH}` in the config");
    }
    return new SavedUrl(text, endpoint.options().getProperty("password", ""), true);
  }

  public String text() {
    return text;
  }

  /** Empty if the URL held none. */
  public String password() {
    return password;
  }

  /** Whether the engine asks for a user and a password. */
  public boolean hasLogin() {
    return hasLogin;
  }
}
