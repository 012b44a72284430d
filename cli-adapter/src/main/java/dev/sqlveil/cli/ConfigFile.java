package dev.sqlveil.cli;

import dev.sqlveil.cli.jdbc.Endpoint;
import dev.sqlveil.cli.jdbc.UrlException;
import dev.sqlveil.database.audit.AuditLog;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.guard.Setting;
import dev.sqlveil.redaction.Redactor;
import dev.sqlveil.schema.NearMatches;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The file that {@code --config} names. Its relative paths start from its own folder. */
final class ConfigFile {
  private static final String NAME = "[\\p{L}\\p{N}_.-]{1,64}";

  private final Path folder;
  private final Map<String, Setting> root;
  private final References references;

  ConfigFile(Path file, Terminal terminal) {
    folder = file.toAbsolutePath().resolveSibling("");
    references = new References(folder, terminal);
    root = Setting.read(file).fields("version", "connections", "expose", "logs", "audit", "redact");
    Setting version = root.get("version");
    if (version != null && version.integer() != 1) {
      throw version.error("this release reads only `version: 1`");
    }
  }

  /** Checks every connection, but reads the secrets of only those that are exposed. */
  Settings settings(List<String> alsoExposed) {
    Map<String, Setting> declared = named("connections");
    Set<String> exposed = new LinkedHashSet<>();
    for (Setting item : items(root.get("expose"))) {
      if (!declared.containsKey(item.text())) {
        throw item.error("expose: " + unknownConnection(item.text(), declared.keySet()));
      }
      exposed.add(item.text());
    }
    for (String name : alsoExposed) {
      if (!declared.containsKey(name)) {
        throw new CommandException("--expose: " + unknownConnection(name, declared.keySet()));
      }
      exposed.add(name);
    }
    List<Settings.Connection> connections = new ArrayList<>();
    declared.forEach(
        (name, setting) -> {
          Profile profile = profile(name, setting);
          if (exposed.contains(name)) {
            connections.add(new Settings.Connection(name, resolve(profile), profile.policy()));
          }
        });
    Map<String, Path> logs = new LinkedHashMap<>();
    named("logs").forEach((name, path) -> logs.put(name, references.path(path.text())));
    return new Settings(connections, logs, auditFile(), redactionRules().build());
  }

  /** Empty if the audit is turned off. */
  Optional<Path> auditFile() {
    Map<String, Setting> audit = section("audit", "file", "enabled");
    Setting enabled = audit.get("enabled");
    Setting file = audit.get("file");
    if (enabled != null && !enabled.bool()) {
      return Optional.empty();
    }
    return Optional.of(file == null ? AuditLog.defaultFile() : references.path(file.text()));
  }

  /** The built-in rules and the file's own. */
  Redactor.Builder redactionRules() {
    Map<String, Setting> rules = section("redact", "fields", "patterns");
    Redactor.Builder builder = Redactor.builder();
    addRules(rules.get("fields"), builder::field);
    addRules(rules.get("patterns"), builder::pattern);
    return builder;
  }

  private record Profile(Setting url, @Nullable Setting password, Policy policy) {}

  private Profile profile(String name, Setting connection) {
    Map<String, Setting> fields = connection.fields("url", "password", "policy");
    Setting url = fields.get("url");
    Setting password = fields.get("password");
    if (url == null) {
      throw connection.error("the connection `" + name + "` needs a `url`");
    }
    if (password != null && !References.isReference(password)) {
      throw password.error("password must be a reference; " + References.ADVICE);
    }
    if (!References.isReference(url) && !parse(url, url.text(), null).secrets().isEmpty()) {
      throw url.error("url holds a password; take it out of the URL and " + References.ADVICE);
    }
    return new Profile(url, password, policy(fields.get("policy")));
  }

  private Policy policy(@Nullable Setting policy) {
    if (policy == null) {
      return Policy.defaults();
    }
    return policy.isText() ? Policy.read(references.path(policy.text())) : Policy.from(policy);
  }

  private Endpoint resolve(Profile profile) {
    Setting password = profile.password();
    return parse(
        profile.url(),
        references.resolve(profile.url()),
        password == null ? null : references.resolve(password));
  }

  private Endpoint parse(Setting origin, String url, @Nullable String password) {
    try {
      return Endpoint.parse(url, password, folder);
    } catch (UrlException malformed) {
      throw origin.error("url: " + malformed.getMessage());
    }
  }

  private Map<String, Setting> section(String key, String... fields) {
    Setting section = root.get(key);
    return section == null ? Map.of() : section.fields(fields);
  }

  private Map<String, Setting> named(String key) {
    Setting section = root.get(key);
    Map<String, Setting> entries = section == null ? Map.of() : section.entries();
    entries.forEach(
        (name, entry) -> {
          if (!name.matches(NAME)) {
            throw entry.error("a name under `" + key + "` is 1 to 64 letters, digits, _, . or -");
          }
        });
    return entries;
  }

  private static void addRules(@Nullable Setting rules, Consumer<String> adder) {
    for (Setting rule : items(rules)) {
      try {
        adder.accept(rule.text());
      } catch (IllegalArgumentException invalid) {
        throw rule.error(String.valueOf(invalid.getMessage()));
      }
    }
  }

  private static List<Setting> items(@Nullable Setting list) {
    if (list == null) {
      return List.of();
    }
    return list.isText() ? List.of(list) : list.items();
  }

  private static String unknownConnection(String name, Set<String> declared) {
    List<String> near = NearMatches.of(name, declared, 1);
    return "no connection has "
        + (name.matches(NAME) ? "the name `" + name + "`" : "that name")
        + (near.isEmpty() ? "" : "; did you mean `" + near.get(0) + "`?");
  }
}
