package dev.sqlveil.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sqlveil.schema.Catalog;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/**
 * Where one connection's search index is kept between runs.
 *
 * <pre>{@code
 * IndexCache cache = IndexCache.inUserFolder("shop");
 * }</pre>
 *
 * <p>The file holds only words that a search may find, can be read only by its owner, and is
 * checked against the live catalog before use. The guard never reads it.
 *
 * @param connection a name for the connection; never its URL
 */
public record IndexCache(Path folder, String connection) {

  /** Under {@code $XDG_CACHE_HOME}, {@code %LOCALAPPDATA%} or {@code ~/.cache}. */
  public static IndexCache inUserFolder(String connection) {
    for (String variable : List.of("XDG_CACHE_HOME", "LOCALAPPDATA")) {
      String folder = System.getenv(variable);
      if (folder != null && Path.of(folder).isAbsolute()) {
        return new IndexCache(Path.of(folder, "sqlveil"), connection);
      }
    }
    String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    return new IndexCache(Path.of(home, ".cache", "sqlveil"), connection);
  }

  /** The policy is no part of the name, so that a stricter one replaces the older file. */
  Path file(Catalog catalog) {
    String identity = connection + "\n" + catalog.dialect().id() + "\n" + catalog.database();
    return folder.resolve(UUID.nameUUIDFromBytes(identity.getBytes(UTF_8)) + ".index");
  }
}
