package dev.sqlveil.cli;

import dev.sqlveil.database.WritableDatabase;
import dev.sqlveil.guard.Setting;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One connection's entry under {@code allow_writes}. */
record WritePermit(boolean unattended, int maxAffectedRows) {
  private static final WritePermit DEFAULT =
      new WritePermit(false, WritableDatabase.DEFAULT_MAX_AFFECTED_ROWS);

  /** Reads a list of names, or a mapping from names to their settings. */
  static Map<String, WritePermit> read(@Nullable Setting section, Set<String> declared) {
    Map<String, WritePermit> permits = new LinkedHashMap<>();
    if (section != null && section.isMapping()) {
      section
          .entries()
          .forEach((name, entry) -> permits.put(known(name, entry, declared), of(entry)));
    } else {
      for (Setting item : ConfigFile.items(section)) {
        if (!item.isText()) {
          throw item.error(
              "for settings, write allow_writes as a mapping: {NAME: {unattended: true}}");
        }
        permits.put(known(item.text(), item, declared), DEFAULT);
      }
    }
    return permits;
  }

  private static String known(String name, Setting place, Set<String> declared) {
    if (!declared.contains(name)) {
      throw place.error("allow_writes: " + ConfigFile.unknownConnection(name, declared));
    }
    return name;
  }

  private static WritePermit of(Setting entry) {
    Map<String, Setting> fields = entry.fields("unattended", "max_affected_rows");
    Setting unattended = fields.get("unattended");
    Setting rows = fields.get("max_affected_rows");
    if (rows != null && rows.integer() < 1) {
      throw rows.error("max_affected_rows must be at least 1");
    }
    return new WritePermit(
        unattended != null && unattended.bool(),
        rows == null ? DEFAULT.maxAffectedRows() : rows.integer());
  }
}
