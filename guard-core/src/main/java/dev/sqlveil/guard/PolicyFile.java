package dev.sqlveil.guard;

import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Maps the keys of a policy file to the builder, and the builder's complaints to their lines. */
final class PolicyFile {
  private static final String[] KEYS = {
    "version",
    "schemas",
    "deny_tables",
    "allow_functions",
    "auto_mask",
    "mask",
    "unmask",
    "lookup",
    "mask_style",
    "scan_values",
    "send_rows",
    "default_rows",
    "max_rows",
    "max_cell_chars",
    "max_response_chars",
    "timeout"
  };

  private PolicyFile() {}

  static Policy read(Setting root) {
    Policy.Builder builder = Policy.builder();
    Map<String, Setting> settings = root.fields(KEYS);
    settings.forEach((key, setting) -> apply(builder, key, setting));
    return set(settings.getOrDefault("default_rows", root), builder, Policy.Builder::build);
  }

  private static void apply(Policy.Builder builder, String key, Setting setting) {
    switch (key) {
      case "version" -> {
        if (setting.integer() != 1) {
          throw setting.error("this release reads only `version: 1`");
        }
      }
      case "schemas" -> {
        // Read as "no restriction", an emptied list would open everything.
        if (setting.items().isEmpty()) {
          throw setting.error("schemas names no schema; leave it out to open every user schema");
        }
        addAll(setting.items(), builder::schemas);
      }
      case "deny_tables" -> addAll(setting.items(), builder::denyTables);
      case "allow_functions" -> addAll(setting.items(), builder::allowFunctions);
      case "auto_mask" -> builder.autoMask(setting.bool());
      case "mask" -> addAll(setting.items(), builder::mask);
      case "unmask" -> addAll(setting.items(), builder::unmask);
      case "lookup" -> addAll(setting.items(), builder::lookup);
      case "mask_style" -> builder.maskStyle(setting.choice(Policy.MaskStyle.class));
      case "scan_values" -> builder.scanValues(setting.bool());
      case "send_rows" -> builder.sendRows(setting.choice(Policy.SendRows.class));
      case "default_rows" -> set(setting, setting.integer(), builder::defaultRows);
      case "max_rows" -> set(setting, setting.integer(), builder::maxRows);
      case "max_cell_chars" -> set(setting, setting.integer(), builder::maxCellChars);
      case "max_response_chars" -> set(setting, setting.integer(), builder::maxResponseChars);
      case "timeout" -> set(setting, setting.duration(), builder::timeout);
      default -> throw new AssertionError(key);
    }
  }

  private static void addAll(List<Setting> items, Function<String, Policy.Builder> adder) {
    for (Setting item : items) {
      set(item, item.text(), adder);
    }
  }

  private static <T, R> R set(Setting origin, T value, Function<T, R> setter) {
    try {
      return setter.apply(value);
    } catch (PolicyException rejected) {
      throw origin.error(String.valueOf(rejected.getMessage()));
    }
  }
}
