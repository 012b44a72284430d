package dev.sqlveil.cli;

import dev.sqlveil.database.audit.AuditLog;
import dev.sqlveil.guard.Setting;
import dev.sqlveil.redaction.Redactor;
import dev.sqlveil.schema.NearMatches;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The file that {@code --config} names. Its relative paths start from its own folder. */
final class ConfigFile {
  static final String NAME_RULE = "1 to 64 letters, digits, _, . or -";

  private static final String NAME = "[\\p{L}\\p{N}_.-]{1,64}";

  private final Map<String, Setting> root;
  private final References references;
  private final Map<String, Map<String, Setting>> namedSections = new ConcurrentHashMap<>();

  /** The user's default config counts as empty until it is made. */
  ConfigFile(Path file, Terminal terminal) {
    this(
        file.equals(new UserFolders(terminal).defaultConfig()) && Files.notExists(file)
            ? null
            : Setting.read(file),
        file,
        terminal);
  }

  ConfigFile(@Nullable Setting content, Path file, Terminal terminal) {
    references = new References(file.toAbsolutePath().resolveSibling(""), terminal);
    root =
        content == null
            ? Map.of()
            : content.fields(
                "version",
                "connections",
                "expose",
                "allow_writes",
                "logs",
                "http",
                "audit",
                "redact");
    Setting version = root.get("version");
    if (version != null && version.integer() != 1) {
      throw version.error("this release reads only `version: 1`");
    }
  }

  /** Whether a new connection may have this name, which must not read as an option. */
  static boolean isNewName(String name) {
    return name.matches(NAME) && !name.startsWith("-");
  }

  /** Checks every connection, but reads the secrets of only those that are exposed. */
  Settings settings(List<String> alsoExposed) {
    return settingsOf(exposed(alsoExposed));
  }

  /** Reads the secrets of only these connections. */
  Settings settingsOf(Set<String> exposed) {
    List<Settings.Connection> connections = new ArrayList<>();
    for (String name : names()) {
      Profile profile = profile(name);
      if (exposed.contains(name)) {
        connections.add(profile.connection());
      }
    }
    return new Settings(connections, logs(), auditFile(), redactionRules().build());
  }

  /** Throws at the first mistake in the file. Reads no secret. */
  void check() {
    exposed(List.of());
    settingsOf(Set.of());
    writes();
    http();
  }

  /** By the name of the connection. */
  Map<String, WritePermit> writes() {
    return WritePermit.read(root.get("allow_writes"), names());
  }

  HttpSection http() {
    return new HttpSection(root.get("http"), names(), logs().keySet(), references);
  }

  /** Of all connections, in the file's order. */
  Set<String> names() {
    return named("connections").keySet();
  }

  Set<String> exposed(List<String> alsoExposed) {
    Set<String> declared = names();
    Set<String> exposed = new LinkedHashSet<>();
    for (Setting item : items(root.get("expose"))) {
      if (!declared.contains(item.text())) {
        throw item.error("expose: " + unknownConnection(item.text(), declared));
      }
      exposed.add(item.text());
    }
    for (String name : alsoExposed) {
      if (!declared.contains(name)) {
        throw new CommandException("--expose: " + unknownConnection(name, declared));
      }
      exposed.add(name);
    }
    return exposed;
  }

  Profile profile(String name) {
    return new Profile(name, declaration(name), references);
  }

  /** The file that holds a connection's password, even if the rest of its entry is wrong. */
  Optional<Path> passwordFile(String name) {
    return Optional.ofNullable(declaration(name).entries().get("password"))
        .filter(Setting::isText)
        .flatMap(references::file);
  }

  private Setting declaration(String name) {
    Setting declaration = named("connections").get(name);
    if (declaration == null) {
      throw new CommandException(unknownConnection(name, names()));
    }
    return declaration;
  }

  private Map<String, Path> logs() {
    Map<String, Path> logs = new LinkedHashMap<>();
    named("logs").forEach((name, path) -> logs.put(name, references.path(path.text())));
    return logs;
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

  private Map<String, Setting> section(String key, String... fields) {
    Setting section = root.get(key);
    return section == null ? Map.of() : section.fields(fields);
  }

  private Map<String, Setting> named(String key) {
    return namedSections.computeIfAbsent(key, this::readNamed);
  }

  private Map<String, Setting> readNamed(String key) {
    Setting section = root.get(key);
    Map<String, Setting> entries = section == null ? Map.of() : section.entries();
    entries.forEach(
        (name, entry) -> {
          if (!name.matches(NAME)) {
            throw entry.error("a name under `" + key + "` is " + NAME_RULE);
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

  static List<Setting> items(@Nullable Setting list) {
    if (list == null) {
      return List.of();
    }
    return list.isText() ? List.of(list) : list.items();
  }

  static String unknownConnection(String name, Set<String> declared) {
    List<String> near = NearMatches.of(name, declared, 1);
    return "no connection has "
        + (name.matches(NAME) ? "the name `" + name + "`" : "that name")
        + (near.isEmpty() ? "" : "; did you mean `" + near.get(0) + "`?");
  }
}
