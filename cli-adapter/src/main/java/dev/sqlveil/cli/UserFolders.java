package dev.sqlveil.cli;

import java.nio.file.Path;

/** Where this user's settings are kept. */
record UserFolders(Terminal terminal) {
  static boolean onWindows() {
    return System.getProperty("os.name", "").startsWith("Windows");
  }

  Path home() {
    return variableOr(
        onWindows() ? "USERPROFILE" : "HOME", Path.of(System.getProperty("user.home")));
  }

  /** Where command-line programs keep their settings. */
  Path settings() {
    return onWindows()
        ? variableOr("APPDATA", home().resolve("AppData/Roaming"))
        : variableOr("XDG_CONFIG_HOME", home().resolve(".config"));
  }

  /** Where desktop applications keep theirs. */
  Path applications() {
    return System.getProperty("os.name", "").startsWith("Mac")
        ? home().resolve("Library/Application Support")
        : settings();
  }

  Path own() {
    return settings().resolve("sqlveil");
  }

  Path defaultConfig() {
    return own().resolve("config.yaml");
  }

  Path variableOr(String name, Path otherwise) {
    Path path = Path.of(terminal.variable(name));
    return path.isAbsolute() ? path : otherwise;
  }
}
