package dev.sqlveil.cli;

import dev.sqlveil.guard.Setting;
import dev.sqlveil.mcp.HttpToolServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The {@code http} section of a config. It is checked when made; secrets are read when asked for.
 */
final class HttpSection {
  private static final String[] KEYS = {
    "port",
    "bind",
    "token",
    "tokens",
    "allowed_hosts",
    "allowed_origins",
    "stateless",
    "max_sessions",
    "session_idle",
    "tls"
  };

  /** A named token, and what it may use. */
  record Grant(String user, Setting token, List<String> connections, List<String> logs) {}

  private final Map<String, Setting> fields;
  private final References references;
  private final List<Grant> grants = new ArrayList<>();
  private final Map<String, Setting> tls;

  HttpSection(
      @Nullable Setting section, Set<String> connections, Set<String> logs, References references) {
    this.fields = section == null ? Map.of() : section.fields(KEYS);
    this.references = references;
    find("token").ifPresent(token -> requireReference(token, "token"));
    find("tokens")
        .map(Setting::entries)
        .orElse(Map.of())
        .forEach((user, entry) -> grants.add(grant(user, entry, connections, logs)));
    Setting secure = fields.get("tls");
    tls = secure == null ? Map.of() : secure.fields("keystore", "password");
    if (secure != null) {
      required(secure, tls, "keystore");
      requireReference(required(secure, tls, "password"), "password");
    }
  }

  private static Grant grant(
      String user, Setting entry, Set<String> connections, Set<String> logs) {
    Map<String, Setting> keys = entry.fields("token", "connections", "logs");
    Setting token = required(entry, keys, "token");
    requireReference(token, "token");
    List<String> usable = new ArrayList<>();
    for (Setting item : ConfigFile.items(required(entry, keys, "connections"))) {
      if (!connections.contains(item.text())) {
        throw item.error("connections: " + ConfigFile.unknownConnection(item.text(), connections));
      }
      usable.add(item.text());
    }
    List<String> readable = new ArrayList<>();
    for (Setting item : ConfigFile.items(keys.get("logs"))) {
      if (!logs.contains(item.text())) {
        throw item.error("logs: that name is not under the config's own `logs`");
      }
      readable.add(item.text());
    }
    return new Grant(user, token, usable, readable);
  }

  private static Setting required(Setting parent, Map<String, Setting> keys, String key) {
    Setting value = keys.get(key);
    if (value == null) {
      throw parent.error("`" + key + "` is missing here");
    }
    return value;
  }

  private static void requireReference(Setting secret, String key) {
    if (!References.isReference(secret)) {
      throw secret.error(
          "%s must be a reference; write `%1$s: ${env:NAME}` or `%1$s: ${file:PATH}`, and keep it there"
              .formatted(key));
    }
  }

  Optional<Setting> find(String key) {
    return Optional.ofNullable(fields.get(key));
  }

  List<Grant> grants() {
    return grants;
  }

  String secret(Setting reference) {
    return references.resolve(reference).strip();
  }

  /** Applies all but the address and the tokens, which options and the environment also set. */
  void applyTo(HttpToolServer.Builder server) {
    apply("stateless", value -> server.stateless(value.bool()));
    apply("max_sessions", value -> server.maxSessions(value.integer()));
    apply("session_idle", value -> server.sessionIdle(value.duration()));
    for (Setting host : ConfigFile.items(fields.get("allowed_hosts"))) {
      apply(host, value -> server.allowHost(value.text()));
    }
    for (Setting origin : ConfigFile.items(fields.get("allowed_origins"))) {
      apply(origin, value -> server.allowOrigin(value.text()));
    }
    Setting keystore = tls.get("keystore");
    Setting reference = tls.get("password");
    if (keystore != null && reference != null) {
      String password = references.resolve(reference);
      LogStream.hide(List.of(password));
      server.tls(load(keystore, password), password);
    }
  }

  private void apply(String key, Consumer<Setting> setter) {
    find(key).ifPresent(value -> apply(value, setter));
  }

  private static void apply(Setting value, Consumer<Setting> setter) {
    try {
      setter.accept(value);
    } catch (IllegalArgumentException invalid) {
      throw value.error(String.valueOf(invalid.getMessage()));
    }
  }

  private KeyStore load(Setting keystore, String password) {
    Path file = references.path(keystore.text());
    if (!Files.isRegularFile(file)) {
      throw keystore.error("keystore: no such file");
    }
    try {
      KeyStore store = KeyStore.getInstance(file.toFile(), password.toCharArray());
      for (String alias : Collections.list(store.aliases())) {
        if (store.isKeyEntry(alias)) {
          return store;
        }
      }
      throw keystore.error("keystore: it holds no private key");
    } catch (IOException unreadable) {
      throw keystore.error("keystore: " + CommandException.reason(unreadable));
    } catch (GeneralSecurityException otherFormat) {
      throw keystore.error(
          "keystore: not a PKCS12 or JKS file; convert PEM files with `openssl pkcs12 -export`");
    }
  }
}
