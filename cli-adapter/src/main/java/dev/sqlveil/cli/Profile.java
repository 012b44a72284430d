package dev.sqlveil.cli;

import dev.sqlveil.cli.jdbc.Endpoint;
import dev.sqlveil.cli.jdbc.UrlException;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.guard.Setting;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One entry under a config's {@code connections}, checked but with its secrets unread. */
final class Profile {
  private final String name;
  private final References references;
  private final Setting url;
  private final @Nullable Setting password;
  private final Policy policy;

  Profile(String name, Setting entry, References references) {
    this.name = name;
    this.references = references;
    Map<String, Setting> fields = entry.fields("url", "password", "policy");
    Setting written = fields.get("url");
    if (written == null) {
      throw entry.error("the connection `" + name + "` needs a `url`");
    }
    url = written;
    password = fields.get("password");
    if (password != null && !References.isReference(password)) {
      throw password.error("password must be a reference; " + References.ADVICE);
    }
    if (!References.isReference(url)) {
      if (url.text().contains("${")) {
        throw url.error(
            "url is a whole URL or one reference, with none inside it; " + References.ADVICE);
      }
      if (!parse(url.text(), null).secrets().isEmpty()) {
        throw url.error("url holds a password; take it out of the URL and " + References.ADVICE);
      }
    }
    Setting rules = fields.get("policy");
    policy =
        rules == null
            ? Policy.defaults()
            : rules.isText() ? Policy.read(references.path(rules.text())) : Policy.from(rules);
  }

  Policy policy() {
    return policy;
  }

  /** As written, but for a command line, which may hold a secret. */
  String shownUrl() {
    return url.text().startsWith("${command:") ? "${command:...}" : url.text().strip();
  }

  /** Reads the secrets. */
  Settings.Connection connection() {
    String address = references.resolve(url);
    Endpoint endpoint =
        password == null
            ? parse(address, null)
            : parse(address, references.resolveUnlessCommand(password))
                .renewing(references.source(password));
    return new Settings.Connection(name, endpoint, policy);
  }

  private Endpoint parse(String address, @Nullable String secret) {
    try {
      return Endpoint.parse(address, secret, references.folder());
    } catch (UrlException malformed) {
      throw url.error("url: " + malformed.getMessage());
    }
  }
}
